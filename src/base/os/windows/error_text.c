#include "base/os/files.h"

#include "base/os/windows/names.h"

Str error_text(Arena *arena, int error) {
    /* The C library's words for these would mislead. */
    if (error == BAD_NAME) return STR("Windows allows no such name");
    /* PowerShell completes a folder as '.\my sql\', and its version 5 passes on .\my sql". */
    if (error == QUOTE_IN_PATH)
        return STR("Windows allows no quote in a name; if you typed a backslash before a closing "
                   "quote, leave it out");
    if (error == EBUSY) return STR("Another program has it open");
    if (error == ELOOP) return STR("A link is in the way");
    return str_copy(arena, str_from(strerror(error)));
}
