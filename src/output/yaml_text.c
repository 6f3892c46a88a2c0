#include "output/yaml_text.h"

#include "output/json.h"

/* A JSON string is also a YAML one. */
Str yaml_quoted(Arena *arena, Str text) {
    return str_copy(arena, str_trim(json_to_text(arena, json_from_str(text))));
}

Str yaml_scalar(Arena *arena, Str text) {
    bool is_plain = text.len && is_word_start(text.ptr[0]) &&
                    !str_is_among(text, "true false yes no on off y n null");
    for (size_t i = 0; i < text.len; i++)
        is_plain &= is_word_char(text.ptr[i]) || text.ptr[i] == '-';
    return is_plain ? str_copy(arena, text) : yaml_quoted(arena, text);
}
