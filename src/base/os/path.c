#include "base/os/path.h"

#include "base/buf.h"
#include "base/utf8.h"

Str path_from_user(Arena *arena, Str path) {
    Str copy = str_copy(arena, path);
    use_forward_slashes((char *)copy.ptr);
    return copy;
}

/* The Finder writes each accent apart from its letter, and Git on macOS commits them joined. Its
 * disks find a file by either spelling. */
Str path_from_system(Arena *arena, Str path) {
#ifdef __APPLE__
    return utf8_composed(arena, path);
#else
    (void)arena;
    return path;
#endif
}

Str path_folder(Str path) {
    size_t slash = str_find_last(path, '/');
    if (slash == path.len) return STR("");

    size_t root = root_length_of(path.ptr, path.len);
    return str_slice(path, 0, slash < root ? root : slash);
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
    Buf path = {.arena = arena};
    buf_reserve(&path, folder.len + 1 + name.len);
    buf_add(&path, folder);
    if (needs_slash) buf_add_char(&path, '/');
    buf_add(&path, name);
    return buf_str(&path);
}

Str path_with_small_extension(Arena *arena, Str path) {
    size_t extension = path.len - path_name(path).len + path_stem(path).len;
    size_t capital = extension;
    while (capital < path.len && path.ptr[capital] == to_lower(path.ptr[capital])) capital++;
    if (capital == path.len) return path;

    char *copy = (char *)str_copy(arena, path).ptr;
    for (size_t i = capital; i < path.len; i++) copy[i] = to_lower(copy[i]);
    return (Str){copy, path.len};
}

bool path_is_within(Str path, Str folder) {
    if (!folder.len || !str_starts_with(path, folder)) return false;
    return path.len == folder.len || path.ptr[folder.len] == '/' || str_ends_with(folder, STR("/"));
}

Str path_below(Str path, Str folder) {
    Str rest = str_after(path, folder.len);
    return str_starts_with(rest, STR("/")) ? str_after(rest, 1) : rest;
}

Str path_resolved(Arena *arena, Str folder, Str relative) {
    Buf path = {.arena = arena};
    buf_add(&path, folder);

    while (relative.len) {
        Str part = str_cut(&relative, '/');
        if (str_equal(part, STR(".."))) {
            path.len = path_folder(buf_str(&path)).len;
        } else if (part.len && !str_equal(part, STR("."))) {
            if (!str_ends_with(buf_str(&path), STR("/"))) buf_add_char(&path, '/');
            buf_add(&path, part);
        }
    }
    return buf_str(&path);
}

Str path_relative(Arena *arena, Str folder, Str absolute) {
    Buf path = {.arena = arena};
    for (; !path_is_within(absolute, folder); folder = path_folder(folder)) {
        if (path_is_top(folder)) return absolute;
        buf_add_text(&path, "../");
    }
    if (!path.len) buf_add_text(&path, "./");

    buf_add(&path, path_below(absolute, folder));
    return buf_str(&path);
}
