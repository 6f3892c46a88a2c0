/* Windows knows zones by other names, so the build brings the rules. */
#include "base/os/zone_rule.h"

/* A line for each zone: its name, a space and its rule. */
extern const unsigned char ZONE_RULES[];

Str zone_rule(Arena *arena, Str name) {
    (void)arena;
    Str lines = str_from((const char *)ZONE_RULES);
    while (lines.len) {
        Str line = str_cut(&lines, '\n');
        Str listed = str_cut(&line, ' ');
        if (str_equal(listed, name)) return line;
    }
    return STR("");
}
