#include "project/settings/settings_keys.h"

#include "base/os/files.h"
#include "project/options/option_text.h"
#include "sql/text/decode.h"

/* `problem` is as option_set gives it, and may be empty. */
static void reject_if_wrong(SettingsReader *reader, SettingsNode node, Str key, Str problem) {
    if (problem.len) reject(reader, node, "%s %s", key.ptr, problem.ptr);
}

/* `uniqueKey` is a list of columns, and `uniqueKeys` a list of such lists. */
static void read_unique_keys(SettingsReader *reader, Setting member, Assertions *assertions) {
    if (same_key(member.key, STR("uniqueKeys")) && member.value->type == YAML_SEQUENCE_NODE) {
        SettingsNodeVec keys = items_of(reader, member.value);
        for (uint32_t i = 0; i < keys.count; i++) {
            StrVec columns = texts_of(reader, keys.items[i], "uniqueKeys");
            VEC_PUSH(reader->arena, &assertions->unique_keys, columns);
        }
    } else {
        StrVec columns = texts_of(reader, member.value, "uniqueKey");
        VEC_PUSH(reader->arena, &assertions->unique_keys, columns);
    }
}

static void read_assertions(SettingsReader *reader, SettingsNode node, Assertions *assertions) {
    SettingVec members = members_of(reader, node, "assertions");
    for (uint32_t i = 0; i < members.count; i++) {
        Setting member = members.items[i];
        if (same_key(member.key, STR("nonNull"))) {
            assertions->non_null = texts_of(reader, member.value, "nonNull");
        } else if (same_key(member.key, STR("rowConditions"))) {
            assertions->row_conditions = texts_of(reader, member.value, "rowConditions");
        } else if (same_key(member.key, STR("uniqueKey")) ||
                   same_key(member.key, STR("uniqueKeys"))) {
            read_unique_keys(reader, member, assertions);
        } else {
            reject_key(reader, member, "uniqueKey uniqueKeys nonNull rowConditions", false);
        }

        if (assertions->unique_keys.count && !VEC_LAST(&assertions->unique_keys).count)
            reject(reader, member.value, "a unique key needs a column");
    }
}

/* A name with no value waits for one. A variable exists even so, and a parameter does not. */
static void read_pairs(SettingsReader *reader, Setting member, const OptionRow *row,
                       Options *options) {
    bool are_params = row->id == OPT_PARAM;
    SettingVec pairs = members_of(reader, member.value, member.key.ptr);
    for (uint32_t i = 0; i < pairs.count; i++) {
        Setting pair = pairs.items[i];
        Variable variable = {.name = pair.key};
        if (is_null(pair.value)) {
            QuestionKind kind = are_params ? QUESTION_PARAMETER : QUESTION_VARIABLE;
            Blank blank = {kind, pair.key, line_of(pair.key_node)};
            VEC_PUSH(reader->arena, &reader->settings->blanks, blank);
            if (are_params) continue;
        } else {
            variable.value = text_of(reader, pair.value, pair.key.ptr);
        }

        Str problem = option_set_pair(options, row, variable, reader->arena);
        reject_if_wrong(reader, pair.key_node, member.key, problem);
    }
}

/* A relative path starts at the folder of the settings file. */
static Str path_of_setting(SettingsReader *reader, Setting member) {
    Str path = path_from_user(reader->arena, text_of(reader, member.value, member.key.ptr));
    if (str_starts_with(path, STR("~")))
        reject(reader, member.value,
               "%s starts with ~, which only a shell expands; give the whole path, or one from "
               "this file's folder",
               member.key.ptr);

    if (!path.len || path_is_absolute(path)) return path;
    return path_join(reader->arena, path_folder(reader->settings->path), path);
}

/* The value as a flag would give it. */
static Str flag_text_of(SettingsReader *reader, Setting member, OptionKind kind) {
    switch (kind) {
    case OPTION_PATH: return path_of_setting(reader, member);
    case OPTION_SYNTAXES:
    case OPTION_LIST:
    case OPTION_CODES:
        return str_list(reader->arena, texts_of(reader, member.value, member.key.ptr), UINT32_MAX);
    default: return text_of(reader, member.value, member.key.ptr);
    }
}

static void read_as_flag(SettingsReader *reader, Setting member, const OptionRow *row,
                         Options *options) {
    Str text = flag_text_of(reader, member, row->kind);
    Str problem = option_set(options, row, text, reader->arena);
    reject_if_wrong(reader, member.value, member.key, problem);

    if (row->id == OPT_ENCODING && !encoding_lookup(reader->arena, text).len)
        reject(reader, member.value, "unknown encoding '%s'", text.ptr);
}

void read_option_key(SettingsReader *reader, Setting member, const OptionRow *row,
                     Options *options) {
    if (is_null(member.value)) return;
    if (row->kind != OPTION_PAIRS && option_is_given(options, row->id))
        reject(reader, member.key_node, "'%s' is set twice", row->name);

    if (row->kind == OPTION_PAIRS) {
        read_pairs(reader, member, row, options);
    } else if (row->kind == OPTION_ASSERTIONS) {
        read_assertions(reader, member.value, &options->assertions);
    } else if (row->kind == OPTION_LIST && member.value->type == YAML_SEQUENCE_NODE) {
        /* Not by way of a flag's text, so that an item can hold a comma. */
        StrVec *items = option_field(options, row);
        if (row->id == OPT_EXCLUDE) *items = paths_of(reader, member.value, row->name);
        else *items = texts_of(reader, member.value, row->name);
    } else {
        read_as_flag(reader, member, row, options);
    }
    option_mask_add(&options->given, row->id);
}

/* In an override these two take true or false, where at the top they take globs. */
static void read_inclusion(SettingsReader *reader, Setting member, Override *override) {
    bool is_true = false;
    Str problem =
        parse_flag(reader->arena, text_of(reader, member.value, member.key.ptr), &is_true);
    reject_if_wrong(reader, member.value, member.key, problem);

    bool is_included = same_key(member.key, STR("include")) ? is_true : !is_true;
    override->inclusion = is_included ? READ_IT : LEAVE_IT_OUT;
}

void read_override_key(SettingsReader *reader, Setting member, Override *override, bool has_paths) {
    const OptionRow *row = option_find(member.key);
    if (str_is_among(member.key, "include exclude")) {
        read_inclusion(reader, member, override);
    } else if (same_key(member.key, STR("in-order"))) {
        override->in_order = paths_of(reader, member.value, "in-order");
    } else if (!row) {
        reject_key(reader, member, "path in-order", true);
    } else if (row->scope == SCOPE_PROJECT && has_paths) {
        reject(reader, member.key_node,
               "'%s' holds for the whole project, so an override cannot set it", member.key.ptr);
    } else {
        read_option_key(reader, member, row, &override->options);
    }
}
