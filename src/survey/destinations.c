/* Turns the layouts that explain the estate's reads into overrides, a folder at a time. */
#include "base/files.h"
#include "base/tally.h"
#include "model/path_pattern.h"
#include "survey/layouts.h"

enum {
    /* A rule also covers the queries that nothing reads, so it needs this share of them read. */
    LEAST_READ_PERCENT = 10,
    /* And this share of those must agree on the dataset, or each subfolder is taken apart. */
    AGREEMENT_PERCENT = 90,
    MOST_LAYOUTS = 12,
};

typedef struct {
    Survey *survey;
    Evidence evidence;
    Layout layout;
    bool *is_placed; /* for each file */
    VEC(Override) rules;
    Override checks;
} Placer;

typedef struct {
    const Fit *first, *end;
} Fits;

static const InputFile *file_of(const Placer *placer, const Fit *fit) {
    return &placer->survey->project.files.items[fit->file];
}

/* Of the parts that the path does not give. */
typedef struct {
    NameParts parts;
    uint32_t fits, read, agreeing;
} Verdict;

static bool is_directly_in(const Placer *placer, const Fit *fit, Str folder) {
    return str_equal(path_folder(file_of(placer, fit)->source.path), folder);
}

static Verdict vote(const Placer *placer, Fits fits, const Str *only_in) {
    Tally datasets = tally_new(placer->survey->arena), projects = datasets;
    Verdict verdict = {0};
    for (const Fit *fit = fits.first; fit < fits.end; fit++) {
        if (only_in && !is_directly_in(placer, fit, *only_in)) continue;
        verdict.fits++;
        verdict.read += fit->is_read;
        if (fit->is_read)
            tally_add(&datasets,
                      fit->captured.dataset.len ? STR("{dataset}") : fit->spelling.dataset, 1);
    }
    Vote dataset = tally_winner(&datasets);
    for (const Fit *fit = fits.first; fit < fits.end; fit++) {
        bool agrees = fit->is_read &&
                      (fit->captured.dataset.len || str_equal(fit->spelling.dataset, dataset.key));
        if (agrees && (!only_in || is_directly_in(placer, fit, *only_in)))
            tally_add(&projects,
                      fit->captured.project.len ? STR("{project}") : fit->spelling.project, 1);
    }
    verdict.agreeing = dataset.votes;
    verdict.parts = (NameParts){tally_winner(&projects).key, dataset.key, STR("{name}")};
    return verdict;
}

static bool has_word(Str path, const char *words) {
    for (size_t start = 0, end = 0; end <= path.len; end++) {
        if (end < path.len && is_word_char(path.ptr[end]) && path.ptr[end] != '_') continue;
        if (str_is_among(str_slice(path, start, end), words)) return true;
        start = end + 1;
    }
    return false;
}

/* Nothing reads it, and it raises errors or lies where tests do. */
static bool looks_like_check(const InputFile *file, const Fit *fit, Str folder) {
    Str below = str_after(path_folder(file->source.path), folder.len);
    if (fit->is_read || fit->captured.dataset.len) return false;
    return file->actions.items[0]->calls_error ||
           has_word(
               below,
               "test tests check checks qa verify validate validation assertions adhoc scratch");
}

static void place(Placer *placer, const Fit *fit, Str destination, Str folder) {
    Survey *survey = placer->survey;
    const InputFile *file = file_of(placer, fit);
    placer->is_placed[fit->file] = true;
    if (looks_like_check(file, fit, folder)) {
        VEC_PUSH(survey->arena, &placer->checks.globs,
                 exact_glob(survey->arena, file->source.path));
        return;
    }
    NameParts table =
        name_parts_split(destination_path(survey->arena, destination, fit->captured), OBJECT_TABLE);
    VEC_PUSH(survey->arena, &survey->destinations, table);
    explain_reads(&placer->evidence, table);
}

static void add_rule(Placer *placer, Fits fits, Str folder, bool has_subfolders, Verdict verdict) {
    const Survey *survey = placer->survey;
    Arena *arena = survey->arena;
    Str destination = template_display(arena, name_parts_text(arena, verdict.parts));
    if (verdict.agreeing * 100 < verdict.fits * LEAST_READ_PERCENT || !verdict.agreeing ||
        destination_flaw(arena, destination))
        return;
    Override rule = {.reason =
                         str_format(arena, "Other files read the tables of %u of these %u queries.",
                                    verdict.agreeing, verdict.fits)};
    Str top =
        exact_glob(arena, str_format(arena, "%.*s%s", STR_ARG(folder), folder.len ? "/" : ""));
    VEC_PUSH(arena, &rule.globs,
             str_format(arena, "%s%s%.*s", has_subfolders && !folder.len ? "" : top.ptr,
                        has_subfolders ? "**/" : "", STR_ARG(placer->layout.file_glob)));
    bool are_views = str_is_among(path_stem(placer->layout.file_glob), "view") ||
                     str_is_among(path_name(folder), "view views");
    propose(survey, &rule.options, "select-as", are_views ? STR("view") : STR("table"));
    propose(survey, &rule.options, "select-target", placer->layout.pattern);
    propose(survey, &rule.options, "destination", destination);
    VEC_PUSH(arena, &placer->rules, rule);
    for (const Fit *fit = fits.first; fit < fits.end; fit++) {
        if (has_subfolders || is_directly_in(placer, fit, folder))
            place(placer, fit, destination, folder);
    }
}

/* The folder just below `folder` that holds the file, or `folder` if that holds it itself. */
static Str subfolder_of(Str path, Str folder) {
    size_t start = folder.len + (folder.len > 0),
           slash = start + str_find(str_after(path, start), STR("/"));
    return slash < path.len ? str_slice(path, 0, slash) : folder;
}

/* It recurses once for each level of folders. */
static void place_under(Placer *placer, Fits fits, Str folder) {
    Verdict verdict = vote(placer, fits, NULL);
    if (!verdict.read) return;
    bool is_agreed = verdict.agreeing * 100 >= verdict.read * AGREEMENT_PERCENT &&
                     verdict.agreeing * 100 >= verdict.fits * LEAST_READ_PERCENT;
    if (is_agreed) {
        add_rule(placer, fits, folder, true, verdict);
        return;
    }
    add_rule(placer, fits, folder, false, vote(placer, fits, &folder));
    for (Fits run = {fits.first, fits.first}; run.first < fits.end; run.first = run.end) {
        Str subfolder = subfolder_of(file_of(placer, run.first)->source.path, folder);
        while (run.end < fits.end &&
               str_equal(subfolder_of(file_of(placer, run.end)->source.path, folder), subfolder))
            run.end++;
        if (subfolder.len > folder.len) place_under(placer, run, subfolder);
    }
}

static void forget_placed_queries(Placer *placer) {
    IndexVec *queries = &placer->evidence.queries;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < queries->count; i++) {
        if (!placer->is_placed[queries->items[i]]) queries->items[kept++] = queries->items[i];
    }
    queries->count = kept;
}

void survey_destinations(Survey *survey) {
    Arena *arena = survey->arena;
    Placer placer = {.survey = survey,
                     .evidence = gather_evidence(survey),
                     .is_placed = ARENA_ARRAY(arena, bool, survey->project.files.count)};
    survey->queries = placer.evidence.queries.count;
    Map tried = {.arena = arena};
    while (!survey->settings.options.select_as && tried.count < MOST_LAYOUTS &&
           (placer.layout = best_layout(&placer.evidence, &tried)).score) {
        map_count(&tried, placer.layout.pattern);
        place_under(
            &placer,
            (Fits){placer.layout.fits.items, placer.layout.fits.items + placer.layout.fits.count},
            STR(""));
        forget_placed_queries(&placer);
    }
    /* The last override to match a file wins, and the first rule found has the best evidence. */
    while (placer.rules.count)
        VEC_PUSH(arena, &survey->settings.overrides, placer.rules.items[--placer.rules.count]);
    placer.checks.reason =
        STR("Nothing reads these, and they look like checks. Should they be assertions?");
    propose(survey, &placer.checks.options, "select-as", STR("operations"));
    if (placer.checks.globs.count) VEC_PUSH(arena, &survey->settings.overrides, placer.checks);
}
