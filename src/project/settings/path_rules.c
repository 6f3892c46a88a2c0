#include "project/settings/path_rules.h"

#include "base/os/path.h"
#include "base/suggest.h"
#include "project/files/spelling.h"

static void add_rule(PathRules *rules, Override *override, StoredQuestion *question, Arena *arena) {
    if (question && !override->globs.count && !override->in_order.count)
        VEC_PUSH(arena, &rules->general, rules->list.count);
    VEC_PUSH(arena, &rules->list, (PathRule){.override = override, .question = question});
}

/* Gives where they start in `all`. */
static uint32_t add_globs(PathRules *rules, StrVec *all, StrVec globs, uint32_t rule,
                          Arena *arena) {
    uint32_t first = all->count;
    for (uint32_t i = 0; i < globs.count; i++) {
        VEC_PUSH(arena, all, globs.items[i]);
        VEC_PUSH(arena, &rules->rule_of_glob, rule);
    }
    return first;
}

PathRules path_rules_new(Settings *settings, StrVec exclusions, Arena *arena) {
    PathRules rules = {.settings_path = settings->path, .exclusions = exclusions};
    for (uint32_t i = 0; i < settings->questions.count; i++) {
        StoredQuestion *question = &settings->questions.items[i];
        add_rule(&rules, &question->settings, question, arena);
    }
    for (uint32_t i = 0; i < settings->overrides.count; i++)
        add_rule(&rules, &settings->overrides.items[i], NULL, arena);

    StrVec globs = {0};
    add_globs(&rules, &globs, exclusions, NO_INDEX, arena);
    for (uint32_t i = 0; i < rules.list.count; i++) {
        PathRule *rule = &rules.list.items[i];
        rule->first_step = add_globs(&rules, &globs, rule->override->in_order, i, arena);
        rule->first_path = add_globs(&rules, &globs, rule->override->globs, i, arena);
    }
    rules.matcher = glob_matcher_new(arena, globs);
    return rules;
}

/* ---- The rules about a file ---- */

/* Rules come in their order, so one that is there already is the last. */
static RuleMatch *match_for(RuleMatches *matches, uint32_t rule, Arena *scratch) {
    uint32_t count = matches->list.count;
    if (!count || matches->list.items[count - 1].rule != rule)
        VEC_PUSH(scratch, &matches->list, (RuleMatch){rule, NO_INDEX, NO_INDEX});
    return &matches->list.items[matches->list.count - 1];
}

static void note_glob(RuleMatch *match, const PathRule *rule, uint32_t glob) {
    if (glob < rule->first_path) {
        if (match->step == NO_INDEX) match->step = glob - rule->first_step;
    } else if (match->path == NO_INDEX) {
        match->path = glob - rule->first_path;
    }
}

RuleMatches path_rules_match(PathRules *rules, Str name, Arena *scratch) {
    RuleMatches matches = {0};
    IndexVec globs = glob_matcher_find(&rules->matcher, name, scratch);
    IndexVec general = rules->general;
    uint32_t next = 0;

    for (uint32_t i = 0; i < globs.count; i++) {
        uint32_t rule = rules->rule_of_glob.items[globs.items[i]];
        if (rule == NO_INDEX) {
            matches.is_excluded = true;
            continue;
        }

        for (; next < general.count && general.items[next] < rule; next++)
            match_for(&matches, general.items[next], scratch);
        note_glob(match_for(&matches, rule, scratch), &rules->list.items[rule], globs.items[i]);
    }

    for (; next < general.count; next++) match_for(&matches, general.items[next], scratch);
    return matches;
}

/* ---- Globs that match nothing ---- */

/* Among the files, their folders and their last parts. */
static Str nearest_path(StrVec names, Str glob) {
    while (str_ends_with(glob, STR("*")) || str_ends_with(glob, STR("/"))) glob.len--;

    /* The usual slip is a path that starts above the input folder. */
    for (Str tail = glob; tail.len; str_cut(&tail, '/')) {
        for (uint32_t i = 0; i < names.count; i++) {
            for (Str path = names.items[i]; !path_is_top(path); path = path_folder(path)) {
                if (str_equal_fold(path, tail)) return path;
            }
        }
    }

    Suggestion nearest = {.given = glob};
    for (uint32_t i = 0; i < names.count; i++) {
        for (Str path = names.items[i]; !path_is_top(path); path = path_folder(path))
            suggestion_offer(&nearest, path);
    }
    return nearest.best;
}

static Str first_unmatched(StrVec globs, const bool *has_matched) {
    for (uint32_t i = 0; i < globs.count; i++) {
        if (!has_matched[i]) return globs.items[i];
    }
    return (Str){0};
}

static bool has_any_match(StrVec globs, const bool *has_matched) {
    for (uint32_t i = 0; i < globs.count; i++) {
        if (has_matched[i]) return true;
    }
    return false;
}

/* It may name something that holds no source, or that the walk passes over. */
static bool names_an_entry(const Project *project, Str glob, Spellings *spellings) {
    if (str_contains(glob, STR(".."))) return false;

    for (uint32_t i = 0; i < project->folders.count; i++) {
        if (!status_as_spelt(spellings, project->folders.items[i], glob).error) return true;
    }
    return false;
}

static Str check_exclusions(const Project *project, StrVec globs, const bool *has_matched,
                            Str place, StrVec names, Spellings *spellings, Arena *arena) {
    for (uint32_t i = 0; i < globs.count; i++) {
        Str glob = globs.items[i];
        if (has_matched[i] || names_an_entry(project, glob, spellings)) continue;
        return str_format(arena,
                          "%s'%s' matches no file, so what it was to leave out would run; paths "
                          "start at the input folder, and the nearest is '%.*s'",
                          place.ptr, glob.ptr, STR_ARG(nearest_path(names, glob)));
    }
    return STR("");
}

static Str check_rule(const PathRules *rules, const PathRule *rule, Project *project, StrVec names,
                      Spellings *spellings, Arena *arena) {
    const Override *override = rule->override;
    Str place = str_format(arena, "%s:%u: ", rules->settings_path.ptr, override->line);
    Str unlisted =
        first_unmatched(override->in_order, rules->matcher.has_matched + rule->first_step);
    if (unlisted.ptr)
        return str_format(arena, "%s'%s' in this order matches no file; the nearest is '%.*s'",
                          place.ptr, unlisted.ptr, STR_ARG(nearest_path(names, unlisted)));

    const bool *has_matched = rules->matcher.has_matched + rule->first_path;
    bool keeps_from_running = override->inclusion == LEAVE_IT_OUT || override->options.disabled;
    if (keeps_from_running)
        return check_exclusions(project, override->globs, has_matched, place, names, spellings,
                                arena);

    if (override->globs.count && !has_any_match(override->globs, has_matched)) {
        Str message = str_format(arena, "The %s at line %u of the settings matches no file.",
                                 rule->question ? "question" : "override", override->line);
        VEC_PUSH(arena, &project->warnings,
                 (Diagnostic){.code = DIAG_UNUSED_SETTING,
                              .message = message,
                              .other_file = rules->settings_path,
                              .other_line = override->line});
    }
    return STR("");
}

Str path_rules_check(const PathRules *rules, Project *project, StrVec names, Arena *arena) {
    Spellings spellings = spellings_start(arena);
    Str problem = check_exclusions(project, rules->exclusions, rules->matcher.has_matched,
                                   STR("the exclusion "), names, &spellings, arena);
    for (uint32_t i = 0; i < rules->list.count && !problem.len; i++)
        problem = check_rule(rules, &rules->list.items[i], project, names, &spellings, arena);
    return problem;
}
