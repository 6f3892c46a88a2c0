/* The likely default project and dataset. The best evidence is a name that is spelt both with and
 * without that part; failing that, it is where the estate writes most. */
#include "base/tally.h"
#include "survey/survey.h"

enum { VOTES_FOR_A_MATCH = 20 };

typedef struct {
    NameParts parts;
    bool is_written;
} Name;

typedef VEC(Name) NameVec;

static NameVec distinct_names(const Survey *survey) {
    NameVec names = {0};
    TableUseVec uses = table_uses(survey);
    Map read = {.arena = survey->arena}, written = read;
    for (uint32_t i = 0; i < uses.count; i++) {
        const Mention *mention = uses.items[i].mention;
        bool is_written = uses_write(mention->use);
        if (map_count(is_written ? &written : &read, mention->name.key) == 1)
            VEC_PUSH(survey->arena, &names, (Name){mention_written_parts(mention), is_written});
    }
    for (uint32_t i = 0; i < survey->destinations.count; i++)
        VEC_PUSH(survey->arena, &names, (Name){survey->destinations.items[i], true});
    return names;
}

static Str part_of(NameParts parts, bool is_project) {
    return is_project ? parts.project : parts.dataset;
}

/* The spelling without that part. */
static Str shorter(const Survey *survey, NameParts parts, bool is_project) {
    return name_parts_text(survey->arena,
                           (NameParts){{0}, is_project ? parts.dataset : STR(""), parts.name});
}

static Str likeliest(const Survey *survey, NameVec names, bool is_project) {
    Str project = survey->settings.options.defaults.project;
    Map without_part = {.arena = survey->arena};
    Tally tally = tally_new(survey->arena);
    for (uint32_t i = 0; i < names.count; i++) {
        NameParts parts = names.items[i].parts;
        if (!part_of(parts, is_project).len)
            map_count(&without_part, shorter(survey, parts, is_project));
    }
    for (uint32_t i = 0; i < names.count; i++) {
        NameParts parts = names.items[i].parts;
        Str part = part_of(parts, is_project);
        if (!part.len || template_has_marks(part) ||
            (!is_project && parts.project.len && !str_equal(parts.project, project)))
            continue;
        tally_add(&tally, part,
                  names.items[i].is_written +
                      (map_has(&without_part, shorter(survey, parts, is_project))
                           ? (uint32_t)VOTES_FOR_A_MATCH
                           : 0));
    }
    return tally_winner(&tally).key;
}

void survey_defaults(Survey *survey) {
    NameVec names = distinct_names(survey);
    Options *options = &survey->settings.options;
    Str project = likeliest(survey, names, true);
    if (project.len) propose(survey, options, "default-project", project);
    Str dataset = likeliest(survey, names, false);
    if (dataset.len) propose(survey, options, "default-dataset", dataset);
}
