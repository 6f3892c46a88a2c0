#include "sql/text/encoding.h"

#include "base/buf.h"

#include <errno.h>
#include <iconv.h>

/* What Python's users type, and iconv lacks. */
static const struct {
    const char *iconv_name, *spellings;
} ALIASES[] = {
    {ENCODING_UTF8, "utf8 utf-8-sig"},
    /* With no byte order mark, each system's iconv would choose an order of its own. */
    {"UTF-16LE", "utf-16 utf16 utf-16-le utf16le"},
    {"UTF-16BE", "utf-16-be utf16be"},
    {"UTF-32LE", "utf-32 utf32 utf-32-le"},
    {"UTF-32BE", "utf-32-be"},
    {"ISO-8859-1", "latin-1"},
    {"MACINTOSH", "mac-roman"},
    /* iconv's own Shift JIS would turn each backslash into a yen sign. */
    {"CP932", "shift-jis shiftjis sjis"},
};

/* False if iconv does not know the encoding. */
static bool open_converter(Arena *arena, Str encoding, iconv_t *converter) {
    *converter = iconv_open(ENCODING_UTF8, encoding.ptr);
    if ((intptr_t)*converter != -1) return true;
    if (errno == ENOMEM) arena_exhausted(arena);
    return false;
}

static Str iconv_spelling(Arena *arena, Str name) {
    Buf out = {.arena = arena};
    for (size_t i = 0; i < name.len; i++) {
        if (name.ptr[i] == '_') buf_add_char(&out, '-');
        else buf_add_char(&out, to_upper(name.ptr[i]));
    }

    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        if (str_is_among(buf_str(&out), ALIASES[i].spellings))
            return str_from(ALIASES[i].iconv_name);
    }
    return buf_str(&out);
}

Str encoding_lookup(Arena *arena, Str name) {
    /* With no name iconv asks the locale, and with a suffix such as //IGNORE it drops bytes. */
    if (!name.len || !is_word_char(name.ptr[0]) || str_has_any(name, "/")) return STR("");

    Str encoding = iconv_spelling(arena, name);
    if (str_equal(encoding, STR(ENCODING_UTF8))) return encoding;

    iconv_t converter;
    if (!open_converter(arena, encoding, &converter)) return STR("");
    iconv_close(converter);
    return encoding;
}

Str encoding_of(Str bytes, Str named) {
    if (str_starts_with(bytes, STR("\xef\xbb\xbf"))) return STR(ENCODING_UTF8);
    if (str_starts_with(bytes, STR("\xff\xfe\0\0"))) return STR("UTF-32LE");
    if (str_starts_with(bytes, STR("\0\0\xfe\xff"))) return STR("UTF-32BE");
    if (str_starts_with(bytes, STR("\xff\xfe"))) return STR("UTF-16LE");
    if (str_starts_with(bytes, STR("\xfe\xff"))) return STR("UTF-16BE");
    return named;
}

bool encoding_to_utf8(Arena *arena, Str bytes, Str encoding, Str *text) {
    *text = bytes;
    if (str_equal(encoding, STR(ENCODING_UTF8))) return true;

    size_t capacity = bytes.len * 4;
    char *start = arena_alloc(arena, capacity + 1);
    iconv_t converter;
    if (!open_converter(arena, encoding, &converter)) arena_exhausted(arena);

    char *in = (char *)bytes.ptr;
    char *out = start;
    size_t unread = bytes.len;
    size_t room = capacity;
    /* It gives the number of characters for which it put another. */
    bool is_whole = iconv(converter, &in, &unread, &out, &room) == 0;
    /* An encoding with combining marks may hold its last character back. */
    if (is_whole) is_whole = iconv(converter, NULL, NULL, &out, &room) == 0;
    iconv_close(converter);

    *out = '\0';
    *text = (Str){start, capacity - room};
    return is_whole;
}
