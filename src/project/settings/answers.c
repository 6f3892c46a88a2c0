/* The questions of a settings file. Each is an override that waits for a yes:
 *
 *     - kind: destination
 *       path: reports
 *       proposal: {select-as: table, destination: "mart.{name}"}
 *       answer: view
 *
 * An answer is laid over the proposal. It is `yes`, more settings, or a word that stands for some.
 */
#include "project/settings/answers.h"

#include "project/options/option_text.h"
#include "project/settings/settings_keys.h"

static bool is_among_choices(Str word, StrVec choices) {
    for (uint32_t i = 0; i < choices.count; i++) {
        if (str_equal_fold(word, choices.items[i])) return true;
    }
    return false;
}

static const char *listed_answers(Arena *arena, const StoredQuestion *stored) {
    Str words = str_list(arena, stored->choices, UINT32_MAX);
    bool lacks_table = stored->question.kind == QUESTION_DESTINATION &&
                       !is_among_choices(STR("replace"), stored->choices);
    if (!lacks_table) return str_format(arena, "one of %s", words.ptr).ptr;
    return str_format(arena, "%s, or {select-as: MODE, destination: \"DATASET.{name}\"}", words.ptr)
        .ptr;
}

const char *other_answers(Arena *arena, const StoredQuestion *stored) {
    if (stored->choices.count) return listed_answers(arena, stored);

    switch (stored->question.kind) {
    case QUESTION_PLACEHOLDER: return "variable or text";
    case QUESTION_SCHEDULE:
        return "the true cron, or {schedule: CRON, timezone: NAME, clock: NAME}";
    case QUESTION_DESTINATION: return "one of replace, append, partition, view, check, none";
    case QUESTION_ORDER: return "reverse, or the list in its true order";
    case QUESTION_REPEAT: return "once or always";
    case QUESTION_PROJECT: return "the true project";
    case QUESTION_DATASET: return "the true dataset";
    case QUESTION_CONVERSION: return "no";
    case QUESTION_ALTERNATIVE: return "another of its paths, or all";
    default: return "{params: {NAME: SQL}}";
    }
}

static bool names_a_table(const Options *options) {
    return options->select_target.len || options->destination.len;
}

static const char *usual_words(const StoredQuestion *stored) {
    switch (stored->question.kind) {
    case QUESTION_PLACEHOLDER: return "variable text";
    case QUESTION_DESTINATION:
        return names_a_table(&stored->settings.options) ? "replace append partition view check none"
                                                        : "check none";
    case QUESTION_ORDER: return "reverse";
    case QUESTION_REPEAT: return "once always";
    case QUESTION_CONVERSION: return "no";
    case QUESTION_ALTERNATIVE: return "all";
    default: return "";
    }
}

StrVec answer_words(Arena *arena, const StoredQuestion *stored) {
    if (stored->choices.count) return stored->choices;

    StrVec words = {0};
    if (stored->question.kind == QUESTION_ALTERNATIVE) {
        words = stored->settings.globs;
        VEC_MOVE(arena, &words);
    }
    for (Str rest = str_from(usual_words(stored)); rest.len;)
        VEC_PUSH(arena, &words, str_cut(&rest, ' '));
    return words;
}

static void set_option(SettingsReader *reader, SettingsNode node, Options *options, OptionId id,
                       Str value) {
    const OptionRow *row = option_row(id);
    Str problem = option_set(options, row, value, reader->arena);
    if (problem.len)
        reject(reader, node, "the answer is yes, or a %s, which %s", row->name, problem.ptr);
}

/* Each of these is false if the word is no answer of its kind. */

static bool answer_destination(SettingsReader *reader, SettingsNode node, Str word,
                               Options *options) {
    static const struct {
        const char *words, *select_as;
    } modes[] = {{"replace table", "table"},
                 {"append", "append"},
                 {"partition replace-partition", "partition"},
                 {"view", "view"},
                 {"check", "check"},
                 {"none", "operations"}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (!str_is_among(word, modes[i].words)) continue;

        bool needs_table = !str_is_among(word, "check none");
        if (needs_table && !names_a_table(options))
            reject(reader, node,
                   "the proposal names no table, so write {select-as: %s, destination: "
                   "\"DATASET.{name}\"}",
                   modes[i].select_as);

        /* The word holds for every query, whether or not it takes a run date. */
        set_option(reader, node, options, OPT_DATED_QUERIES, STR("convert"));
        set_option(reader, node, options, OPT_SELECT_AS, str_from(modes[i].select_as));
        return true;
    }
    return false;
}

static bool answer_placeholder(Arena *arena, Str word, Options *options) {
    Syntaxes in_question = syntaxes_united(arena, options->placeholders, options->plain_text);
    options->placeholders = (Syntaxes){0};
    options->plain_text = (Syntaxes){0};

    if (str_is_among(word, "variable")) options->placeholders = in_question;
    else if (str_is_among(word, "text")) options->plain_text = in_question;
    else return false;
    return true;
}

static bool answer_repeat(Str word, Override *settings) {
    if (str_is_among(word, "once")) settings->inclusion = LEAVE_IT_OUT;
    else if (str_is_among(word, "always")) settings->inclusion = READ_IT;
    else return false;
    return true;
}

static bool answer_order(Str word, StrVec list) {
    if (!str_is_among(word, "reverse")) return false;

    for (uint32_t i = 0; i < list.count / 2; i++) {
        Str first = list.items[i];
        list.items[i] = list.items[list.count - 1 - i];
        list.items[list.count - 1 - i] = first;
    }
    return true;
}

static bool answer_alternative(Str word, StoredQuestion *stored) {
    StrVec globs = stored->settings.globs;
    for (uint32_t i = 0; i < globs.count; i++) {
        if (!str_equal(word, globs.items[i])) continue;
        stored->kept = word;
        return true;
    }

    stored->kept = STR("");
    return str_is_among(word, "all");
}

static bool answer_with_word(SettingsReader *reader, SettingsNode node, Str word,
                             StoredQuestion *stored) {
    if (str_is_among(word, "yes y true")) return true;
    if (str_is_among(word, "no n false")) {
        /* Of any other kind, it says that the proposal is wrong, and not what is right. */
        stored->is_declined = stored->question.kind == QUESTION_CONVERSION;
        return stored->is_declined;
    }
    if (stored->choices.count && !is_among_choices(word, stored->choices)) return false;

    Options *options = &stored->settings.options;
    switch (stored->question.kind) {
    case QUESTION_DESTINATION: return answer_destination(reader, node, word, options);
    case QUESTION_PLACEHOLDER: return answer_placeholder(reader->arena, word, options);
    case QUESTION_REPEAT: return answer_repeat(word, &stored->settings);
    case QUESTION_ALTERNATIVE: return answer_alternative(word, stored);
    case QUESTION_ORDER: return answer_order(word, stored->settings.in_order);
    case QUESTION_SCHEDULE: set_option(reader, node, options, OPT_SCHEDULE, word); return true;
    case QUESTION_PROJECT:
        set_option(reader, node, options, OPT_DEFAULT_PROJECT, word);
        return true;
    case QUESTION_DATASET:
        set_option(reader, node, options, OPT_DEFAULT_DATASET, word);
        return true;
    default: return false;
    }
}

static void read_kept(SettingsReader *reader, SettingsNode node, StoredQuestion *stored) {
    Str word = text_of(reader, node, "keep");
    if (!answer_alternative(word, stored))
        reject(reader, node, "'%s' is none of this question's paths", word.ptr);
}

static void lay_settings_over(SettingsReader *reader, SettingsNode node, const char *what,
                              StoredQuestion *stored) {
    /* An answer may replace a key of the proposal, which must not count as setting it twice. */
    Override *settings = &stored->settings;
    OptionMask given_before = settings->options.given;
    settings->options.given = (OptionMask){0};

    SettingVec members = members_of(reader, node, what);
    for (uint32_t i = 0; i < members.count; i++) {
        Setting member = members.items[i];
        if (stored->question.kind == QUESTION_ALTERNATIVE && str_is_among(member.key, "keep"))
            read_kept(reader, member.value, stored);
        else read_override_key(reader, member, settings, settings->globs.count > 0);
    }
    settings->options.given = option_mask_union(settings->options.given, given_before);
}

static void read_answer(SettingsReader *reader, SettingsNode node, StoredQuestion *stored) {
    QuestionKind kind = stored->question.kind;
    if (node->type == YAML_MAPPING_NODE) {
        lay_settings_over(reader, node, "an answer", stored);
    } else if (node->type == YAML_SEQUENCE_NODE && kind == QUESTION_ORDER) {
        stored->settings.in_order = paths_of(reader, node, "answer");
    } else {
        Str word = text_of(reader, node, "answer");
        if (!answer_with_word(reader, node, word, stored))
            reject(reader, node, "'%s' does not answer this question; write yes, or %s", word.ptr,
                   other_answers(reader->arena, stored));
    }
}

/* Quoted where it would not be one value if it were copied into an answer. */
static Str summary_of_scalar(SettingsReader *reader, SettingsNode node) {
    Str text = text_of(reader, node, "a proposal");
    return strpbrk(text.ptr, "{}[],*#") ? str_format(reader->arena, "\"%s\"", text.ptr) : text;
}

/* On one line, for people. A list is cut short, since the file has it whole. */
static Str summary_of(SettingsReader *reader, SettingsNode node) {
    enum { MOST_ITEMS = 6 };
    if (node->type == YAML_SCALAR_NODE) return summary_of_scalar(reader, node);

    StrVec parts = {0};
    if (node->type == YAML_SEQUENCE_NODE) {
        SettingsNodeVec items = items_of(reader, node);
        for (uint32_t i = 0; i < items.count; i++) {
            if (items.items[i]->type == YAML_SCALAR_NODE)
                VEC_PUSH(reader->arena, &parts, summary_of_scalar(reader, items.items[i]));
        }
        return str_format(reader->arena, "[%s]", str_list(reader->arena, parts, MOST_ITEMS).ptr);
    }

    SettingVec members = members_of(reader, node, "a proposal");
    for (uint32_t i = 0; i < members.count; i++) {
        Setting member = members.items[i];
        Str value = summary_of(reader, member.value);
        VEC_PUSH(reader->arena, &parts,
                 str_format(reader->arena, "%s: %s", member.key.ptr, value.ptr));
    }
    return str_format(reader->arena, "{%s}", str_list(reader->arena, parts, MOST_ITEMS).ptr);
}

static void read_kind(SettingsReader *reader, SettingsNode node, Question *question) {
    unsigned kind = 0;
    Str problem = parse_choice(reader->arena, QUESTION_KINDS, text_of(reader, node, "kind"), &kind);
    if (problem.len) reject(reader, node, "kind %s", problem.ptr);
    question->kind = kind;
}

/* Any but the proposal and the answer, which are read last. */
static void read_question_key(SettingsReader *reader, Setting member, StoredQuestion *stored) {
    Question *question = &stored->question;
    if (str_is_among(member.key, "kind")) read_kind(reader, member.value, question);
    else if (str_is_among(member.key, "ask")) question->ask = text_of(reader, member.value, "ask");
    else if (str_is_among(member.key, "evidence"))
        question->evidence = text_of(reader, member.value, "evidence");
    else if (str_is_among(member.key, "path paths"))
        stored->settings.globs = paths_of(reader, member.value, "path");
    else if (str_is_among(member.key, "choices"))
        stored->choices = texts_of(reader, member.value, "choices");
    else if (same_key(member.key, STR("must-hold")))
        stored->must_hold = texts_of(reader, member.value, "must-hold");
    else
        reject_key(reader, member, "kind ask evidence must-hold path proposal choices answer",
                   false);
}

static void read_question(SettingsReader *reader, SettingsNode node) {
    StoredQuestion stored = {.settings.line = line_of(node), .question.kind = QUESTION_KIND_COUNT};
    Question *question = &stored.question;
    SettingsNode proposal = NULL;
    Setting answer = {0};

    SettingVec members = members_of(reader, node, "a question");
    for (uint32_t i = 0; i < members.count; i++) {
        Setting member = members.items[i];
        if (str_is_among(member.key, "proposal")) proposal = member.value;
        else if (str_is_among(member.key, "answer")) answer = member;
        else read_question_key(reader, member, &stored);
    }

    bool has_kind = question->kind != QUESTION_KIND_COUNT;
    if (!has_kind || !question->ask.len || !proposal || !answer.value) {
        reject(reader, node, "a question needs `kind`, `ask`, `proposal` and `answer`");
        return;
    }

    lay_settings_over(reader, proposal, "a proposal", &stored);
    /* Only what has been read as settings is sure not to hold itself, by way of an alias. */
    if (reader->problem.len) return;
    question->proposal = summary_of(reader, proposal);
    question->proposed = stored.settings.options.params;

    stored.answer_line = line_of(answer.key_node);
    stored.is_open = is_null(answer.value);
    if (!stored.is_open) read_answer(reader, answer.value, &stored);
    question->how_to_answer =
        str_format(reader->arena, "At %s:%u, write yes, or %s.", reader->settings->path.ptr,
                   stored.answer_line, other_answers(reader->arena, &stored));
    VEC_PUSH(reader->arena, &reader->settings->questions, stored);
}

void read_questions(SettingsReader *reader, SettingsNode node) {
    if (is_null(node)) return;
    SettingsNodeVec items = items_of(reader, node);
    for (uint32_t i = 0; i < items.count; i++) read_question(reader, items.items[i]);
}
