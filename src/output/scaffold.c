#include "output/scaffold.h"

#include "base/buf.h"
#include "base/files.h"
#include "output/json.h"

/* The tests compile our output with this version. */
#define DATAFORM_CORE_VERSION "3.0.62"

Str scaffold_path(Arena *arena, Str folder) {
    while (folder.len > 1 && (str_ends_with(folder, STR("/")) || str_ends_with(folder, STR("/."))))
        folder.len--;
    if (str_equal(path_name(folder), STR("definitions"))) folder = path_folder(folder);
    return path_join(arena, folder, STR("workflow_settings.yaml"));
}

/* A JSON string is also a YAML one. */
static void add_setting(Buf *out, const char *key, Str value) {
    Str quoted = json_to_text(out->arena, json_from_str(value));
    buf_add_format(out, "%s: %s", key, quoted.ptr);
}

Str scaffold_text(Arena *arena, const Options *options) {
    NameParts defaults = options_project_defaults(options);
    Buf out = {.arena = arena};
    add_setting(&out, "defaultProject", defaults.project);
    add_setting(&out, "defaultLocation", options->default_location);
    add_setting(&out, "defaultDataset", defaults.dataset);
    add_setting(&out, "defaultAssertionDataset", STR("dataform_assertions"));
    add_setting(&out, "dataformCoreVersion", STR(DATAFORM_CORE_VERSION));
    return buf_str(&out);
}
