#include "base/os/folders.h"

#include "base/os/folder_calls.h"

#include <errno.h>
#include <stdio.h>

/* In bytes, on any common file system. */
enum { LONGEST_NAME = 1023 };

int folder_create(Arena *scratch, Str path) {
    if (!path.len) return 0;
    const char *name = str_copy(scratch, path).ptr;
    int error = create_one_folder(name);
    if (error != ENOENT || path_is_top(path)) return error;

    error = folder_create(scratch, path_folder(path));
    if (error) return error;
    return create_one_folder(name);
}

/* ---- Opening ---- */

static int open_child(Descriptor parent, Str name, bool creates, Descriptor *folder) {
    *folder = NO_DESCRIPTOR;
    if (name.len > LONGEST_NAME) return ENAMETOOLONG;
    char text[LONGEST_NAME + 1];
    snprintf(text, sizeof text, "%.*s", STR_ARG(name));
    return open_child_folder(parent, text, creates, folder);
}

int folder_open_below(Descriptor top, Str path, bool creates, Descriptor *folder) {
    if (!path.len) path = STR(".");
    int error = open_child(top, str_cut(&path, '/'), creates, folder);
    while (!error && path.len) {
        Descriptor parent = *folder;
        error = open_child(parent, str_cut(&path, '/'), creates, folder);
        folder_close(parent);
    }
    return error;
}

/* ---- Listing ---- */

int folder_list(Arena *arena, const char *path, Listing *listing) {
    *listing = (Listing){0};
    ListedName *entries = NULL;
    int error = read_folder(arena, path, &listing->status, &entries);
    if (error == ENOMEM) arena_exhausted(arena);

    for (; entries; entries = entries->next) {
        Str name = path_from_system(arena, str_from(entries->name));
        VEC_PUSH(arena, &listing->entries, (FolderEntry){name, entries->kind});
    }
    VEC_SORT(&listing->entries, str_compare_items);
    return error;
}

/* ---- Searching ---- */

static void add_pending(FileSearch *search, Str folder) {
    Listing listing;
    folder_list(search->arena, path_join(search->arena, search->root, folder).ptr, &listing);
    for (uint32_t i = 0; i < listing.entries.count; i++)
        VEC_PUSH(search->arena, &search->pending,
                 path_join(search->arena, folder, listing.entries.items[i].name));
}

FileSearch file_search(Arena *arena, Str root) {
    FileSearch search = {.arena = arena, .root = root};
    add_pending(&search, STR(""));
    return search;
}

Str file_search_next(FileSearch *search) {
    while (search->pending.count) {
        Str path = VEC_LAST(&search->pending);
        search->pending.count--;

        Str location = path_join(search->arena, search->root, path);
        if (symlink_status(location.ptr).kind != ENTRY_FOLDER) return path;
        add_pending(search, path);
    }
    return STR("");
}
