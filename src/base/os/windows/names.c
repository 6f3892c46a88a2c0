#include "base/os/windows/names.h"

#include "base/os/path_style.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

#define LONG_PREFIX L"\\\\?\\"

/* A colon would name a stream within a file. */
#define NEVER_IN_A_NAME L"\\/:*?\"<>|"

char *utf8_of(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = size > 0 ? malloc((size_t)size) : NULL;
    if (bytes) WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

static int widen(const char *text, wchar_t **wide) {
    *wide = NULL;
    int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    if (size <= 0) return BAD_NAME;

    *wide = malloc((size_t)size * sizeof(wchar_t));
    if (!*wide) return ENOMEM;
    MultiByteToWideChar(CP_UTF8, 0, text, -1, *wide, size);
    return 0;
}

int system_name(const char *name, wchar_t **wide) {
    int error = widen(strcmp(name, ".") != 0 ? name : "", wide);
    if (error) return error;
    if (!wcspbrk(*wide, NEVER_IN_A_NAME) && strcmp(name, "..") != 0) return 0;

    free(*wide);
    *wide = NULL;
    return BAD_NAME;
}

static bool is_device(const wchar_t *name, size_t length) {
    static const wchar_t *const plain[] = {L"CON", L"PRN", L"AUX", L"NUL"};
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++) {
        if (length == 3 && !_wcsnicmp(name, plain[i], 3)) return true;
    }

    bool is_numbered = length == 4 && name[3] >= L'1' && name[3] <= L'9';
    return is_numbered && (!_wcsnicmp(name, L"COM", 3) || !_wcsnicmp(name, L"LPT", 3));
}

bool ends_in_reserved_name(const wchar_t *path) {
    const wchar_t *slash = wcsrchr(path, L'\\');
    const wchar_t *name = slash ? slash + 1 : path;
    size_t length = wcslen(name);
    if (length && (name[length - 1] == L'.' || name[length - 1] == L' ')) return true;

    /* No extension makes a device's name ordinary. */
    return is_device(name, wcscspn(name, L"."));
}

/* ---- Whole paths ---- */

/* Only the start of a path goes through GetFullPathNameW, which would drop a final dot from a name,
 * and take aux.sql for a device. It has room for `spare` more characters, and ends in no slash. */
static wchar_t *whole_start(const wchar_t *start, size_t spare) {
    DWORD size = GetFullPathNameW(start, 0, NULL, NULL);
    size_t prefix_room = wcslen(LONG_PREFIX L"UNC");
    wchar_t *whole = calloc(prefix_room + size + spare + 2, sizeof(wchar_t));
    if (!whole) return NULL;

    wchar_t *full = whole + prefix_room;
    GetFullPathNameW(start, size, full, NULL);
    const wchar_t *prefix = LONG_PREFIX;
    if (!wcsncmp(full, LONG_PREFIX, 4) || !wcsncmp(full, L"\\\\.\\", 4)) {
        full += wcslen(LONG_PREFIX);
    } else if (full[0] == L'\\') {
        prefix = LONG_PREFIX L"UNC";
        full++;
    }

    wmemmove(whole + wcslen(prefix), full, wcslen(full) + 1);
    wmemcpy(whole, prefix, wcslen(prefix));
    size_t length = wcslen(whole);
    if (whole[length - 1] == L'\\') whole[length - 1] = L'\0';
    return whole;
}

/* Of \\?\C: or \\?\UNC\server\share. */
static size_t volume_length(const wchar_t *whole) {
    size_t length = wcslen(LONG_PREFIX);
    int more_parts = _wcsnicmp(whole + length, L"UNC\\", 4) == 0 ? 2 : 0;
    length += wcscspn(whole + length, L"\\");
    for (; more_parts && whole[length]; more_parts--)
        length += 1 + wcscspn(whole + length + 1, L"\\");
    return length;
}

static int add_parts(wchar_t *whole, const wchar_t *rest) {
    size_t volume = volume_length(whole);
    size_t length = wcslen(whole);
    while (*rest) {
        size_t part = wcscspn(rest, L"/");
        if (wcscspn(rest, NEVER_IN_A_NAME) < part) return BAD_NAME;

        if (part == 2 && !wcsncmp(rest, L"..", 2)) {
            if (length > volume) length = (size_t)(wcsrchr(whole, L'\\') - whole);
        } else if (part > 1 || (part == 1 && rest[0] != L'.')) {
            whole[length++] = L'\\';
            wmemcpy(whole + length, rest, part);
            length += part;
        }
        whole[length] = L'\0';
        rest += rest[part] ? part + 1 : part;
    }

    /* Without it, the name would be that of the volume, and not of its top folder. */
    if (length == volume) wmemcpy(whole + length, L"\\", 2);
    return 0;
}

static int join_whole(char *path, wchar_t **whole) {
    size_t root = root_length_of(path, strlen(path));
    /* C:a starts at the working folder of that drive. */
    if (!root && path[1] == ':') root = strlen("C:");

    wchar_t *start = NULL;
    wchar_t *rest = NULL;
    int error = widen(path + root, &rest);
    path[root] = '\0';
    if (!error) error = widen(root ? path : ".", &start);
    if (!error) {
        *whole = whole_start(start, wcslen(rest) + 1);
        error = *whole ? add_parts(*whole, rest) : ENOMEM;
    }

    free(start);
    free(rest);
    return error;
}

int system_path(const char *path, wchar_t **whole) {
    *whole = NULL;
    if (!*path) return ENOENT;
    if (strchr(path, '"')) return QUOTE_IN_PATH;
    if (_stricmp(path, "NUL") == 0) return widen("\\\\?\\NUL", whole);

    char *copy = _strdup(path);
    if (!copy) return ENOMEM;
    use_forward_slashes(copy);
    int error = join_whole(copy, whole);
    free(copy);

    if (error) {
        free(*whole);
        *whole = NULL;
    }
    return error;
}
