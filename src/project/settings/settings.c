/* Reads the settings file: options at the top, and then `questions` and `overrides`. */
#include "project/settings/settings.h"

#include "project/settings/answers.h"
#include "project/settings/settings_keys.h"
#include "sql/text/decode.h"

/* `override` has its line, and its globs if they were the key of a mapping. */
static void read_override(SettingsReader *reader, SettingsNode node, Override override) {
    SettingVec members = members_of(reader, node, "an override");
    for (uint32_t i = 0; i < members.count; i++) {
        Setting member = members.items[i];
        if (str_is_among(member.key, "path paths"))
            override.globs = paths_of(reader, member.value, "path");
        else read_override_key(reader, member, &override, true);
    }

    bool is_only_a_list = override.in_order.count && members.count == 1;
    if (!override.globs.count && !is_only_a_list)
        reject(reader, node, "an override needs a `path`");
    VEC_PUSH(reader->arena, &reader->settings->overrides, override);
}

/* A list whose items each have a `path`, or a mapping from paths. */
static void read_overrides(SettingsReader *reader, SettingsNode node) {
    if (node->type == YAML_SEQUENCE_NODE) {
        SettingsNodeVec items = items_of(reader, node);
        for (uint32_t i = 0; i < items.count; i++)
            read_override(reader, items.items[i], (Override){.line = line_of(items.items[i])});
        return;
    }

    SettingVec members = members_of(reader, node, "overrides");
    for (uint32_t i = 0; i < members.count; i++) {
        Setting member = members.items[i];
        Override override = {.globs = paths_of(reader, member.key_node, "path"),
                             .line = line_of(member.key_node)};
        read_override(reader, member.value, override);
    }
}

static void read_format(SettingsReader *reader, SettingsNode node) {
    Str known = str_format(reader->arena, "%d", SETTINGS_FORMAT);
    if (!str_equal(text_of(reader, node, "format"), known))
        reject(reader, node, "this version reads format %d only", SETTINGS_FORMAT);
}

static void read_root(void *context) {
    SettingsReader *reader = context;
    SettingsNode root = yaml_document_get_root_node(&reader->document);
    if (!root) return;

    SettingVec members = members_of(reader, root, "a settings file");
    for (uint32_t i = 0; i < members.count; i++) {
        Setting member = members.items[i];
        const OptionRow *row = option_find(member.key);
        if (row) read_option_key(reader, member, row, &reader->settings->options);
        else if (str_equal(member.key, STR("overrides"))) read_overrides(reader, member.value);
        else if (str_equal(member.key, STR("questions"))) read_questions(reader, member.value);
        else if (str_equal(member.key, STR("format"))) read_format(reader, member.value);
        else if (!str_equal(member.key, STR("$schema")))
            reject_key(reader, member, "format overrides questions vars params", true);
    }
}

Str settings_parse(Settings *settings, Str path, Str text, Arena *arena) {
    *settings = (Settings){.path = str_copy(arena, path), .text = text};
    SettingsReader reader = {.path = settings->path, .settings = settings, .arena = arena};
    return read_document(&reader, text, read_root, &reader);
}

Str settings_read(Settings *settings, Str path, Arena *arena) {
    Source source = {0};
    path = str_copy(arena, path);
    Str failure = source_read_text(&source, path.ptr, STR("utf-8"), arena);
    if (failure.len)
        return str_format(arena, "cannot read the settings file %s: %s", path.ptr, failure.ptr);
    return settings_parse(settings, path, source.text, arena);
}
