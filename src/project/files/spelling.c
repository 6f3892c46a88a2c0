#include "project/files/spelling.h"

#include "base/os/folders.h"

#include <errno.h>

Spellings spellings_start(Arena *arena) {
    return (Spellings){arena, {.arena = arena}, {.arena = arena}};
}

static void list_once(Spellings *spellings, Str folder) {
    if (map_count(&spellings->folders, folder) > 1) return;

    Listing listing;
    folder_list(spellings->arena, folder.ptr, &listing);
    for (uint32_t i = 0; i < listing.entries.count; i++) {
        Str name = listing.entries.items[i].name;
        map_count(&spellings->entries, path_join(spellings->arena, folder, name));
    }
}

FileStatus status_as_spelt(Spellings *spellings, Str folder, Str path) {
    Str location = str_copy(spellings->arena, folder);
    while (path.len) {
        Str name = str_cut(&path, '/');
        if (!name.len || str_equal(name, STR("."))) continue;

        list_once(spellings, location);
        location = path_join(spellings->arena, location, name);
        if (!map_has(&spellings->entries, location)) return (FileStatus){.error = ENOENT};
    }
    return file_status(location.ptr);
}
