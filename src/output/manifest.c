#include "output/manifest.h"

#include "output/json.h"

#include <inttypes.h>

enum { MANIFEST_FORMAT = 1 };

Str manifest_hash(Arena *arena, Str content) {
    return str_format(arena, "fnv1a64:%016" PRIx64, str_fingerprint(content));
}

Str manifest_to_text(Arena *arena, Manifest manifest) {
    json_t *files = json_object();
    for (uint32_t i = 0; i < manifest.count; i++) {
        const ManifestEntry *entry = &manifest.items[i];
        json_t *file = json_with_member(json_object(), "source", json_from_str(entry->source));
        files = json_with_member(files, entry->path.ptr,
                                 json_with_member(file, "hash", json_from_str(entry->hash)));
    }
    json_t *root = json_with_member(json_object(), "format", json_integer(MANIFEST_FORMAT));
    return json_to_text(arena, json_with_member(root, "files", files));
}

static bool stays_inside(Str path) {
    if (!path.len || path.ptr[0] == '/') return false;
    while (path.len) {
        if (str_equal(str_cut(&path, '/'), STR(".."))) return false;
    }
    return true;
}

/* Copies into `room`, which the whole text would fit. */
static Str keep(char **room, const char *text) {
    Str copy = {*room, strlen(text)};
    memcpy(*room, text, copy.len + 1);
    *room += copy.len + 1;
    return copy;
}

static const char *read_entries(json_t *files, char *room, Manifest *manifest) {
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *path = json_object_iter_key(at);
        const char *source =
            json_string_value(json_object_get(json_object_iter_value(at), "source"));
        const char *hash = json_string_value(json_object_get(json_object_iter_value(at), "hash"));
        if (!source || !hash) return "an entry lacks its source or hash";
        if (!stays_inside(str_from(path))) return "an entry points outside the folder";
        ManifestEntry *entry = &manifest->items[manifest->count++];
        entry->path = keep(&room, path);
        entry->source = keep(&room, source);
        entry->hash = keep(&room, hash);
    }
    return NULL;
}

Str manifest_parse(Arena *arena, Str text, Manifest *manifest) {
    char *room = arena_alloc(arena, text.len);
    json_error_t error;
    json_t *root = json_loadb(text.ptr, text.len, 0, &error);
    json_t *files = json_object_get(root, "files");
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    uint32_t count = (uint32_t)json_object_size(files);
    *manifest = (Manifest){arena_try_alloc(arena, count * sizeof(ManifestEntry)), 0, count};
    const char *problem = !root                      ? "it is not valid JSON"
                          : format > MANIFEST_FORMAT ? "a newer sql2sqlx wrote it"
                          : format < 1 || !json_is_object(files)
                              ? "it lacks a format number or a list of files"
                          : manifest->items ? read_entries(files, room, manifest)
                                            : NULL;
    json_decref(root);
    if (!manifest->items) arena_exhausted(arena);
    return str_from(problem);
}
