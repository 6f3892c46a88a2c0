#include "output/scaffold.h"

#include "base/buf.h"
#include "base/files.h"
#include "output/yaml_text.h"

/* The tests compile our output with this version. */
#define DATAFORM_CORE_VERSION "3.0.62"

Str project_root(Str folder) {
    while (folder.len > 1 && (str_ends_with(folder, STR("/")) || str_ends_with(folder, STR("/."))))
        folder.len--;
    return str_equal(path_name(folder), STR("definitions")) ? path_folder(folder) : folder;
}

static void add_setting(Buf *out, const char *key, Str value) {
    buf_add_format(out, "%s: %s\n", key, yaml_quoted(out->arena, value).ptr);
}

Str scaffold_text(Arena *arena, const Options *options, VariableVec variables) {
    NameParts defaults = options_project_defaults(options);
    Buf out = {.arena = arena};
    add_setting(&out, "defaultProject", defaults.project);
    add_setting(&out, "defaultLocation", options->default_location);
    add_setting(&out, "defaultDataset", defaults.dataset);
    add_setting(&out, "defaultAssertionDataset", STR("dataform_assertions"));
    add_setting(&out, "dataformCoreVersion", STR(DATAFORM_CORE_VERSION));
    if (variables.count) buf_add_text(&out, "vars:\n");
    for (uint32_t i = 0; i < variables.count; i++) {
        buf_add_text(&out, "  ");
        add_setting(&out, yaml_scalar(arena, variables.items[i].name).ptr,
                    variable_default(arena, variables.items[i]));
    }
    return buf_str(&out);
}
