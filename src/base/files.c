#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

Str path_folder(Str path) {
    size_t slash = str_find_last(path, '/');
    return slash == path.len ? STR("") : str_slice(path, 0, slash ? slash : 1);
}

Str path_name(Str path) {
    size_t slash = str_find_last(path, '/');
    return slash == path.len ? path : str_after(path, slash + 1);
}

Str path_stem(Str path) {
    Str name = path_name(path);
    size_t dot = str_find_last(name, '.');
    return dot ? str_slice(name, 0, dot) : name;
}

Str path_join(Arena *arena, Str folder, Str name) {
    bool needs_slash = folder.len && name.len && !str_ends_with(folder, STR("/"));
    return str_format(arena, "%.*s%s%.*s", STR_ARG(folder), needs_slash ? "/" : "", STR_ARG(name));
}

/* The size is only a first guess: a pipe has none, and a file may grow. */
static int read_to_end(Arena *arena, int descriptor, size_t capacity, Str *content) {
    char *bytes = arena_try_alloc(arena, capacity);
    for (size_t length = 0; bytes;) {
        ssize_t count = read(descriptor, bytes + length, capacity - length);
        if (count < 0 && errno != EINTR) return errno;
        if (count == 0) {
            bytes[length] = '\0';
            *content = (Str){bytes, length};
            return 0;
        }
        if (count > 0) length += (size_t)count;
        if (length < capacity) continue;
        char *larger = arena_try_alloc(arena, capacity *= 2);
        bytes = larger ? memcpy(larger, bytes, length) : NULL;
    }
    return ENOMEM;
}

int file_read(Arena *arena, const char *path, Str *content) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    struct stat status;
    int error = fstat(descriptor, &status)
                    ? errno
                    : read_to_end(arena, descriptor, (size_t)status.st_size + 1, content);
    close(descriptor);
    if (error == ENOMEM) arena_exhausted(arena);
    return error;
}

static int write_with_flags(const char *path, Str content, int flags) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | flags, 0666);
    if (descriptor < 0) return errno;
    int error = 0;
    while (content.len && !error) {
        ssize_t count = write(descriptor, content.ptr, content.len);
        if (count >= 0) content = str_after(content, (size_t)count);
        else if (errno != EINTR) error = errno;
    }
    return close(descriptor) && !error ? errno : error;
}

int file_write(const char *path, Str content) { return write_with_flags(path, content, 0); }

int file_replace(Arena *scratch, const char *path, Str content) {
    Str draft = str_format(scratch, "%s.%ld.tmp", path, (long)getpid());
    int error = write_with_flags(draft.ptr, content, O_NOFOLLOW);
    if (!error && rename(draft.ptr, path)) error = errno;
    if (error) unlink(draft.ptr);
    return error;
}

int folder_create(Arena *scratch, Str path) {
    if (!path.len) return 0;
    const char *name = str_copy(scratch, path).ptr;
    if (!mkdir(name, 0777) || errno == EEXIST) return 0;
    if (errno != ENOENT) return errno;
    int error = folder_create(scratch, path_folder(path));
    if (error) return error;
    return !mkdir(name, 0777) || errno == EEXIST ? 0 : errno;
}

typedef struct Entry {
    struct Entry *next;
    char name[];
} Entry;

static int read_entries(Arena *arena, DIR *folder, Entry **entries) {
    for (;;) {
        errno = 0;
        const struct dirent *found = readdir(folder);
        if (!found) return errno;
        if (!strcmp(found->d_name, ".") || !strcmp(found->d_name, "..")) continue;
        size_t size = strlen(found->d_name) + 1;
        Entry *entry = arena_try_alloc(arena, sizeof *entry + size);
        if (!entry) return ENOMEM;
        memcpy(entry->name, found->d_name, size);
        entry->next = *entries;
        *entries = entry;
    }
}

int folder_list(Arena *arena, const char *path, StrVec *names) {
    DIR *folder = opendir(path);
    if (!folder) return errno;
    Entry *entries = NULL;
    int error = read_entries(arena, folder, &entries);
    closedir(folder);
    if (error == ENOMEM) arena_exhausted(arena);
    for (; entries; entries = entries->next) VEC_PUSH(arena, names, str_from(entries->name));
    VEC_SORT(names, str_compare_items);
    return error;
}

Str error_text(Arena *arena, int error) {
    char text[128];
    if (strerror_r(error, text, sizeof text)) return str_format(arena, "error %d", error);
    return str_copy(arena, str_from(text));
}
