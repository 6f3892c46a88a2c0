#include "base/utf8.h"

#include "base/bytes.h"

#include <assert.h>
#include <utf8proc.h>

size_t utf8_decode(Str text, uint32_t *code_point) {
    if (!text.len) return 0;

    utf8proc_int32_t decoded;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, &decoded);
    if (length < 0) return 0;

    *code_point = (uint32_t)decoded;
    return (size_t)length;
}

void utf8_append(Buf *buf, uint32_t code_point) {
    assert(utf8proc_codepoint_valid((utf8proc_int32_t)code_point));

    utf8proc_uint8_t bytes[4];
    utf8proc_ssize_t length = utf8proc_encode_char((utf8proc_int32_t)code_point, bytes);
    buf_add(buf, (Str){(const char *)bytes, (size_t)length});
}

ALWAYS_INLINE Bytes lanes_past_ascii(Bytes block, Str unused) {
    (void)unused;
    return block < 0;
}

bool utf8_is_letter(uint32_t code_point) {
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)code_point);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool utf8_is_digit(uint32_t code_point) {
    return utf8proc_category((utf8proc_int32_t)code_point) == UTF8PROC_CATEGORY_ND;
}

bool utf8_is_blank(uint32_t code_point) {
    enum { NEXT_LINE = 0x85 };
    if (code_point == NEXT_LINE || (code_point >= '\t' && code_point <= '\r')) return true;

    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)code_point);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

size_t utf8_ascii_length(Str text) { return find_byte(text, lanes_past_ascii, STR("")); }

size_t utf8_valid_length(Str text) {
    size_t at = 0;
    for (;;) {
        at += utf8_ascii_length(str_after(text, at));

        uint32_t code_point;
        size_t length = utf8_decode(str_after(text, at), &code_point);
        if (!length) return at;
        at += length;
    }
}

size_t utf8_count(Str text) {
    size_t count = utf8_ascii_length(text);
    for (size_t i = count; i < text.len; i++) {
        if (!utf8_is_continuation(text.ptr[i])) count++;
    }
    return count;
}

size_t utf8_width(Str text) {
    size_t width = 0;
    for (;;) {
        uint32_t code_point;
        size_t length = utf8_decode(text, &code_point);
        if (!length) return width;

        width += (size_t)utf8proc_charwidth((utf8proc_int32_t)code_point);
        text = str_after(text, length);
    }
}

/* It could move a terminal's cursor, end the line, or turn the rest of it round. */
static bool is_unprintable(uint32_t code_point) {
    const utf8proc_property_t *property = utf8proc_get_property((utf8proc_int32_t)code_point);
    switch (property->category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return true;
    default: break;
    }

    switch (property->bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDI: return true;
    default: return false;
    }
}

Str utf8_printable(Arena *arena, Str text) {
    Buf out = {.arena = arena};
    buf_reserve(&out, text.len);
    for (;;) {
        size_t plain = str_plain_length(text, STR(""));
        buf_add(&out, str_slice(text, 0, plain));
        text = str_after(text, plain);
        if (!text.len) return buf_str(&out);

        uint32_t code_point;
        size_t length = utf8_decode(text, &code_point);
        if (length && !is_unprintable(code_point)) buf_add(&out, str_slice(text, 0, length));
        else buf_add_char(&out, '?');
        text = str_after(text, length ? length : 1);
    }
}

/* ASCII stays as it is. `ptr` is NULL if the text is not well formed. */
static Str normalized(Arena *arena, Str text, utf8proc_option_t options) {
    if (utf8_ascii_length(text) == text.len) return text;

    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.ptr;
    utf8proc_ssize_t size = (utf8proc_ssize_t)text.len;
    utf8proc_ssize_t count = utf8proc_decompose(bytes, size, NULL, 0, options);
    if (count < 0) return (Str){0};

    utf8proc_int32_t *points = ARENA_ARRAY(arena, utf8proc_int32_t, (size_t)count + 1);
    utf8proc_decompose(bytes, size, points, count, options);
    utf8proc_ssize_t length = utf8proc_reencode(points, count, options);
    return (Str){(const char *)points, (size_t)length};
}

Str utf8_composed(Arena *arena, Str text) {
    Str composed = normalized(arena, text, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    return composed.ptr ? composed : text;
}

Str utf8_caseless(Arena *arena, Str text) {
    Str key = normalized(arena, text, UTF8PROC_STABLE | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    return key.ptr ? key : text;
}
