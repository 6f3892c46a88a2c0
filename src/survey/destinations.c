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
    /* Where the path does not name the dataset, a name or two in common with a dataset of sources
     * is chance. The rule must explain this share of its tables. */
    LEAST_EXPLAINED_PERCENT = 25,
    MOST_LAYOUTS = 12,
};

typedef struct {
    Survey *survey;
    Evidence evidence;
    Layout layout;
    bool *is_placed; /* for each file */
    VEC(Override) rules;
    Override checks, views;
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
    uint32_t fits, read, agreeing, with_project;
} Verdict;

static bool is_directly_in(const Placer *placer, const Fit *fit, Str folder) {
    return str_equal(path_folder(file_of(placer, fit)->source.path), folder);
}

static bool may_be_in(Str part, Str captured, Str winner) {
    return captured.len || !part.len || str_equal(part, winner);
}

static Verdict vote(const Placer *placer, Fits fits, const Str *only_in) {
    Arena *arena = placer->survey->arena;
    Tally datasets = tally_new(arena), projects = datasets;
    VEC(const Fit *) voters = {0};
    Verdict verdict = {0};
    for (const Fit *fit = fits.first; fit < fits.end; fit++) {
        if (only_in && !is_directly_in(placer, fit, *only_in)) continue;
        verdict.fits++;
        /* A rule for another folder may have explained the read by now. */
        if (!fit->is_read || has_maker(&placer->evidence, fit->spelling)) continue;
        VEC_PUSH(arena, &voters, fit);
        tally_add(&datasets, fit->captured.dataset.len ? STR("{dataset}") : fit->spelling.dataset,
                  1);
        if (fit->captured.project.len || fit->spelling.project.len)
            tally_add(&projects,
                      fit->captured.project.len ? STR("{project}") : fit->spelling.project, 1);
    }
    verdict.parts =
        (NameParts){tally_winner(&projects).key, tally_winner(&datasets).key, STR("{name}")};
    verdict.read = voters.count;
    for (uint32_t i = 0; i < voters.count; i++) {
        const Fit *fit = voters.items[i];
        verdict.agreeing +=
            may_be_in(fit->spelling.project, fit->captured.project, verdict.parts.project) &&
            may_be_in(fit->spelling.dataset, fit->captured.dataset, verdict.parts.dataset);
        verdict.with_project += fit->spelling.project.len > 0;
    }
    /* A project that few reads spell out is not that of the rest. */
    if (!str_equal(verdict.parts.project, STR("{project}")) &&
        verdict.with_project * 2 <= verdict.read) {
        verdict.agreeing -= verdict.with_project < verdict.agreeing ? verdict.with_project : 0;
        verdict.parts.project = STR("");
    }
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
    static const char words[] =
        "test tests check checks qa verify validate validation assertions adhoc scratch";
    bool is_among_tests =
        fit->captured.dataset.len
            ? str_is_among(fit->captured.dataset, words)
            : has_word(str_after(path_folder(file->source.path), folder.len), words);
    return !fit->is_read && (is_among_tests || file->actions.items[0]->calls_error);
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
    add_maker(&placer->evidence, fit->file, table);
    Str own_folder = path_folder(file->source.path);
    if (!str_is_among(path_name(own_folder), "view views") &&
        !str_is_among(path_stem(file->source.path), "view"))
        return;
    VEC_PUSH(survey->arena, &placer->views.globs, exact_glob(survey->arena, file->source.path));
}

static bool is_convincing(const Placer *placer, Verdict verdict) {
    if (!verdict.agreeing || verdict.agreeing * 100 < verdict.fits * LEAST_READ_PERCENT)
        return false;
    return verdict.agreeing * 100 >=
           count_open_tables(&placer->evidence, verdict.parts.dataset) * LEAST_EXPLAINED_PERCENT;
}

static void add_rule(Placer *placer, Fits fits, Str folder, bool has_subfolders, Verdict verdict) {
    const Survey *survey = placer->survey;
    Arena *arena = survey->arena;
    Str destination = template_display(arena, name_parts_text(arena, verdict.parts));
    if (!is_convincing(placer, verdict) || destination_flaw(arena, destination)) return;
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
    uint32_t known_views = placer->views.globs.count;
    propose(survey, &rule.options, "select-target", placer->layout.pattern);
    propose(survey, &rule.options, "destination", destination);
    VEC_PUSH(arena, &placer->rules, rule);
    for (const Fit *fit = fits.first; fit < fits.end; fit++) {
        if (has_subfolders || is_directly_in(placer, fit, folder))
            place(placer, fit, destination, folder);
    }
    if (are_views) placer->views.globs.count = known_views;
}

/* The folder just below `folder` that holds the file, or `folder` if that holds it itself. */
static Str subfolder_of(Str path, Str folder) {
    size_t start = folder.len + (folder.len > 0),
           slash = start + str_find(str_after(path, start), STR("/"));
    return slash < path.len ? str_slice(path, 0, slash) : folder;
}

/* That staging/ fills one dataset says nothing of where marts/ goes. */
static bool is_one_folders_word(const Placer *placer, Fits fits, Str folder) {
    if (fits.first->captured.dataset.len || !str_has_any(placer->layout.file_glob, "*"))
        return false;
    Str only = {0};

    for (const Fit *fit = fits.first; fit < fits.end; fit++) {
        Str subfolder = subfolder_of(file_of(placer, fit)->source.path, folder);
        if (fit->is_read &&
            (subfolder.len == folder.len || (only.len && !str_equal(only, subfolder))))
            return false;
        if (fit->is_read) only = subfolder;
    }
    return true;
}

/* It recurses once for each level of folders. */
static void place_under(Placer *placer, Fits fits, Str folder) {
    Verdict verdict = vote(placer, fits, NULL);
    if (!verdict.read) return;
    bool is_agreed = verdict.agreeing * 100 >= verdict.read * AGREEMENT_PERCENT &&
                     is_convincing(placer, verdict) && !is_one_folders_word(placer, fits, folder);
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

static void add_exceptions(Survey *survey, Override files, Str type, Str reason) {
    files.reason = reason;
    propose(survey, &files.options, "select-as", type);
    if (files.globs.count) VEC_PUSH(survey->arena, &survey->settings.overrides, files);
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
    add_exceptions(survey, placer.views, STR("view"), STR("Their paths say that these are views."));
    add_exceptions(
        survey, placer.checks, STR("operations"),
        STR("Nothing reads these, and they look like checks. Should they be assertions?"));
}
