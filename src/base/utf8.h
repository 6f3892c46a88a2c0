/* UTF-8 text, through utf8proc. */
#ifndef SQL2SQLX_BASE_UTF8_H
#define SQL2SQLX_BASE_UTF8_H

#include "base/buf.h"

/* The length of the well-formed sequence that starts `text`. If there is none it gives 0, and
 * leaves `code_point` alone. */
size_t utf8_decode(Str text, uint32_t *code_point);
/* `code_point` must be a Unicode scalar value. */
void utf8_append(Buf *buf, uint32_t code_point);

static inline bool utf8_is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/* A letter, a decimal digit, or white space, of any script. */
bool utf8_is_letter(uint32_t code_point);
bool utf8_is_digit(uint32_t code_point);
bool utf8_is_blank(uint32_t code_point);

/* How many leading bytes are ASCII, and how many well formed. */
size_t utf8_ascii_length(Str text);
size_t utf8_valid_length(Str text);

/* For well-formed text: its characters, and the cells that a terminal gives them. */
size_t utf8_count(Str text);
size_t utf8_width(Str text);

/* In NFC, with each accent joined to its letter. Text that is not well formed stays as it is. */
Str utf8_composed(Arena *arena, Str text);

/* For a map that ignores case: the same key for all the names that Windows or macOS takes for one.
 * Text that is ASCII, or not well formed, is its own key. */
Str utf8_caseless(Arena *arena, Str text);

/* A copy that is safe on one line: control characters and stray bytes become '?'. */
Str utf8_printable(Arena *arena, Str text);

#endif
