#include "base/os/zone_rule.h"

#include "base/os/files.h"

/* The rule is the last line of the zone's file. */
Str zone_rule(Arena *arena, Str name) {
    Str bytes;
    int error = file_read(arena, path_join(arena, STR("/usr/share/zoneinfo"), name).ptr, &bytes);
    if (error || !str_starts_with(bytes, STR("TZif")) || !str_ends_with(bytes, STR("\n")))
        return STR("");

    bytes.len--;
    return str_after(bytes, str_find_last(bytes, '\n') + 1);
}
