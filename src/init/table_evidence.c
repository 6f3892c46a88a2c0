#include "init/table_evidence.h"

#include "init/file_groups.h"
#include "init/object_uses.h"

static void index_add(TableIndex *index, uint32_t file, NameParts parts) {
    uint32_t *first = map_slot(&index->first, parts.name);
    VEC_PUSH(index->first.arena, &index->notes, (TableNote){file, parts, *first});
    *first = index->notes.count - 1;
}

static const TableNote *note_at(const TableIndex *index, uint32_t at) {
    return at == NO_INDEX ? NULL : &index->notes.items[at];
}

const TableNote *first_note(const TableIndex *index, Str name) {
    return note_at(index, map_get(&index->first, name));
}

const TableNote *next_note(const TableIndex *index, const TableNote *note) {
    return note_at(index, note->next);
}

void add_maker(TableEvidence *evidence, uint32_t file, NameParts table) {
    index_add(&evidence->makers, file, table);
}

typedef struct {
    Str path;
    uint32_t file;
} FileByPath;

/* So that each folder's files are together, wherever their numbers have moved them. */
static void sort_by_path(const Survey *survey, IndexVec files) {
    FileByPath *sorted = ARENA_ARRAY(survey->arena, FileByPath, files.count);
    for (uint32_t i = 0; i < files.count; i++)
        sorted[i] = (FileByPath){file_at(survey, files.items[i])->source.path, files.items[i]};
    stable_sort(sorted, files.count, sizeof *sorted, str_compare_items);
    for (uint32_t i = 0; i < files.count; i++) files.items[i] = sorted[i].file;
}

static bool may_be_read(const TableEvidence *evidence, NameParts table) {
    const TableIndex *reads = &evidence->reads;
    for (const TableNote *read = first_note(reads, table.name); read;
         read = next_note(reads, read)) {
        Str dataset = read->parts.dataset;
        if (!dataset.len || template_has_marks(dataset) || str_equal(dataset, table.dataset))
            return true;
    }
    return false;
}

/* Where SQL reads a table, that tells more: whether it is a source of the query with its name. */
static void list_unread_tables(TableEvidence *evidence) {
    const Catalog *catalog = evidence->survey->catalog;
    for (uint32_t i = 0; i < catalog->tables.count; i++) {
        NameParts name = catalog->tables.items[i].name;
        if (evidence->catalog.tables[i].kind != LISTED_OTHERWISE && !may_be_read(evidence, name))
            index_add(&evidence->unread, i, name);
    }
}

TableEvidence gather_table_evidence(const Survey *survey) {
    TableIndex empty = {.first.arena = survey->arena};
    TableEvidence evidence = {.survey = survey,
                              .reads = empty,
                              .makers = empty,
                              .catalog = list_tables(survey),
                              .unread = empty};
    for (uint32_t i = 0; i < survey->project.files.count; i++) {
        if (file_at(survey, i)->is_one_query) VEC_PUSH(survey->arena, &evidence.queries, i);
    }
    sort_by_path(survey, evidence.queries);

    ObjectUseVec uses = object_uses(survey);
    for (uint32_t i = 0; i < uses.count; i++) {
        const Mention *mention = uses.items[i].mention;
        if (object_name_kind(mention->name) != OBJECT_TABLE) continue;
        TableIndex *index = uses_write(mention->use) ? &evidence.makers : &evidence.reads;
        index_add(index, uses.items[i].file, mention_written_parts(mention));
    }

    list_unread_tables(&evidence);
    return evidence;
}

bool may_read_table(NameParts read, NameParts table) {
    bool is_same_project =
        !read.project.len || !table.project.len || str_equal(read.project, table.project);
    return is_same_project && (!table.dataset.len || str_equal(read.dataset, table.dataset));
}

bool has_maker(const TableEvidence *evidence, NameParts read) {
    const TableIndex *makers = &evidence->makers;
    for (const TableNote *maker = first_note(makers, read.name); maker;
         maker = next_note(makers, maker)) {
        /* To write t is not enough to explain a read of d.t. */
        if (read.dataset.len && !maker->parts.dataset.len) continue;
        if (may_read_table(read, maker->parts)) return true;
    }
    return false;
}

uint32_t count_open_tables(const TableEvidence *evidence, const TableIndex *tables, Str dataset) {
    Map names = {.arena = evidence->survey->arena};
    for (uint32_t i = 0; i < tables->notes.count; i++) {
        const TableNote *read = &tables->notes.items[i];
        if (str_equal(read->parts.dataset, dataset) && !has_maker(evidence, read->parts))
            map_count(&names, read->parts.name);
    }
    return names.count;
}
