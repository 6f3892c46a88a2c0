#include "survey/layouts.h"

#include "base/files.h"
#include "base/tally.h"
#include "input/glob.h"
#include "model/path_pattern.h"

/* A layout that takes more from the path is preferred, if it explains this share of the best. */
enum { GOOD_ENOUGH_PERCENT = 70, MOST_SHARED_NAMES = 20 };

static Str path_of(const Evidence *evidence, uint32_t file) {
    return evidence->survey->project.files.items[file].source.path;
}

static Str key_without_project(Arena *arena, NameParts parts) {
    return object_name_make(arena, OBJECT_TABLE, (NameParts){{0}, parts.dataset, parts.name}).key;
}

Evidence gather_evidence(const Survey *survey) {
    Arena *arena = survey->arena;
    Evidence evidence = {.survey = survey, .first_read = {.arena = arena}};
    for (uint32_t i = 0; i < survey->project.files.count; i++) {
        if (survey->project.files.items[i].is_one_query) VEC_PUSH(arena, &evidence.queries, i);
    }
    TableUseVec uses = table_uses(survey);
    Map written = {.arena = arena};
    for (uint32_t i = 0; i < uses.count; i++) {
        const Mention *mention = uses.items[i].mention;
        if (mention->use & (USE_CREATE | USE_LOAD))
            map_count(&written, key_without_project(arena, mention_written_parts(mention)));
    }
    for (uint32_t i = 0; i < uses.count; i++) {
        NameParts parts = mention_written_parts(uses.items[i].mention);
        if (uses.items[i].mention->use != USE_READ ||
            map_has(&written, key_without_project(arena, parts)))
            continue;
        uint32_t *first = map_slot(&evidence.first_read, parts.name);
        VEC_PUSH(arena, &evidence.reads, (OpenRead){uses.items[i].file, parts, *first, false});
        *first = evidence.reads.count - 1;
    }
    return evidence;
}

/* A part that either leaves out could be anything. */
static bool may_agree(Str a, Str b) { return !a.len || !b.len || str_equal(a, b); }

static bool reads_table(const OpenRead *read, NameParts table) {
    return (!table.dataset.len || str_equal(read->parts.dataset, table.dataset)) &&
           may_agree(read->parts.project, table.project);
}

void explain_reads(Evidence *evidence, NameParts table) {
    for (uint32_t at = map_get(&evidence->first_read, table.name); at != NO_INDEX;
         at = evidence->reads.items[at].next) {
        evidence->reads.items[at].is_explained |= reads_table(&evidence->reads.items[at], table);
    }
}

/* A file named orders.sql that reads raw.orders does not build it, whoever else reads it. */
static Fit fit_of(const Evidence *evidence, uint32_t file, NameParts captured) {
    Arena *arena = evidence->survey->arena;
    Map own = {.arena = arena};
    Tally spellings = tally_new(arena);
    uint32_t first = map_get(&evidence->first_read, captured.name);
    for (uint32_t at = first; at != NO_INDEX; at = evidence->reads.items[at].next) {
        if (evidence->reads.items[at].file == file)
            map_count(&own, evidence->reads.items[at].parts.dataset);
    }
    for (uint32_t at = first; at != NO_INDEX; at = evidence->reads.items[at].next) {
        const OpenRead *read = &evidence->reads.items[at];
        if (!read->is_explained && reads_table(read, captured) &&
            !map_has(&own, read->parts.dataset))
            tally_add(&spellings, name_parts_text(arena, read->parts), 1);
    }
    Vote winner = tally_winner(&spellings);
    return (Fit){file, captured, winner.votes > 0, name_parts_split(winner.key, OBJECT_TABLE)};
}

static Layout try_layout(const Evidence *evidence, Str pattern, Str file_glob) {
    Arena *arena = evidence->survey->arena;
    Layout layout = {.pattern = pattern, .file_glob = file_glob};
    bool needs_project = str_contains(pattern, STR("{project}")), has_project = false;
    for (uint32_t i = 0; i < evidence->queries.count; i++) {
        Str path = path_of(evidence, evidence->queries.items[i]);
        NameParts captured;
        if (!path_pattern_match(pattern, path, &captured) ||
            !glob_matches_end(arena, file_glob, path))
            continue;
        Fit fit = fit_of(evidence, evidence->queries.items[i], captured);
        VEC_PUSH(arena, &layout.fits, fit);
        layout.score += fit.is_read;
        has_project |= fit.spelling.project.len > 0;
    }
    /* Any folder would pass for the project of reads that name none. */
    if (needs_project && !has_project) layout.score = 0;
    return layout;
}

/* In pairs of pattern and file glob, those that take the most from the path first. */
static PairVec list_layouts(const Evidence *evidence) {
    static const char *const by_folder[] = {"{project}/{dataset}/{name}/", "{dataset}/{name}/",
                                            "{name}/"};
    static const char *const by_stem[][2] = {{"{project}/{dataset}/{name}", "*"},
                                             {"{project}.{dataset}.{name}", "*"},
                                             {"{dataset}/{name}", "*"},
                                             {"{dataset}.{name}", "*"},
                                             {"{dataset}/*_{name}", "[0-9]*_*"},
                                             {"{dataset}/*-{name}", "[0-9]*-*"},
                                             {"{name}", "*"},
                                             {"*_{name}", "[0-9]*_*"},
                                             {"*-{name}", "[0-9]*-*"}};
    Arena *arena = evidence->survey->arena;
    Tally names = tally_new(arena), extensions = tally_new(arena);
    for (uint32_t i = 0; i < evidence->queries.count; i++) {
        Str name = path_name(path_of(evidence, evidence->queries.items[i]));
        if (!str_has_any(name, "{}*?[\\")) tally_add(&names, name, 1);
        tally_add(&extensions, str_after(name, path_stem(name).len), 1);
    }
    PairVec layouts = {0};
    for (Vote shared; layouts.count < MOST_SHARED_NAMES * COUNT_OF(by_folder) &&
                      (shared = tally_winner(&names)).votes;) {
        for (size_t i = 0; i < COUNT_OF(by_folder); i++)
            VEC_PUSH(
                arena, &layouts,
                (Pair){str_format(arena, "%s%.*s", by_folder[i], STR_ARG(shared.key)), shared.key});
        names.votes.items[map_get(&names.places, shared.key)].votes = 0;
    }
    Str extension = tally_winner(&extensions).key;
    for (size_t i = 0; i < COUNT_OF(by_stem); i++) {
        VEC_PUSH(arena, &layouts,
                 (Pair){str_format(arena, "%s%.*s", by_stem[i][0], STR_ARG(extension)),
                        str_format(arena, "%s%.*s", by_stem[i][1], STR_ARG(extension))});
    }
    return layouts;
}

Layout best_layout(const Evidence *evidence, const Map *tried) {
    PairVec patterns = list_layouts(evidence);
    Layout *layouts = ARENA_ARRAY(evidence->survey->arena, Layout, patterns.count);
    uint32_t best = 0;
    for (uint32_t i = 0; i < patterns.count; i++) {
        if (!map_has(tried, patterns.items[i].key))
            layouts[i] = try_layout(evidence, patterns.items[i].key, patterns.items[i].value);
        if (layouts[i].score > best) best = layouts[i].score;
    }
    for (uint32_t i = 0; i < patterns.count; i++) {
        if (layouts[i].score && layouts[i].score * 100 >= best * GOOD_ENOUGH_PERCENT)
            return layouts[i];
    }
    return (Layout){0};
}
