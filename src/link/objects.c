/* Numbers every object that the project names. */
#include "link/linker.h"

Object *find_object(const Linker *linker, ObjectKind kind, NameParts parts) {
    uint32_t number =
        map_get(&linker->object_numbers, object_name_make(linker->scratch, kind, parts).key);
    return number == NO_INDEX ? NULL : &linker->objects.items[number];
}

static uint32_t intern(Linker *linker, ObjectName name) {
    uint32_t *number = map_slot(&linker->object_numbers, name.key);
    if (*number == NO_INDEX) {
        *number = linker->objects.count;
        VEC_PUSH(linker->scratch, &linker->objects,
                 (Object){.name = name, .dataset = NO_INDEX, .owner_write = NO_INDEX});
    }
    return *number;
}

static void intern_sure_mentions(Linker *linker, uint32_t number) {
    const MentionVec *mentions = &linker->actions[number]->mentions;
    Site *sites = linker->sites[number] = ARENA_ARRAY(linker->scratch, Site, mentions->count);
    for (uint32_t i = 0; i < mentions->count; i++) {
        const Mention *mention = &mentions->items[i];
        bool is_sure = !mention_is(mention, MENTION_DOUBTFUL | MENTION_WILDCARD | MENTION_METADATA);
        sites[i] = (Site){mention, is_sure ? intern(linker, mention->name) : NO_INDEX, NO_INDEX};
    }
}

static void record_site(Linker *linker, Site *sites, Site *site) {
    const Mention *mention = site->mention;
    bool is_pattern = mention_is(mention, MENTION_WILDCARD | MENTION_METADATA);
    if (site->object == NO_INDEX && !is_pattern)
        site->object = map_get(&linker->object_numbers, mention->name.key);
    if (site->object != NO_INDEX) {
        linker->objects.items[site->object].write_count += uses_write(mention->use);
        linker->objects.items[site->object].raises |= mention_is(mention, MENTION_RAISES);
    }
    uint32_t container = mention->inside == NO_INDEX ? NO_INDEX : sites[mention->inside].object;
    if (container != NO_INDEX && (site->object != NO_INDEX || is_pattern))
        VEC_PUSH(linker->scratch, &linker->objects.items[container].body, site);
}

/* A view that many files define alike must not cost each of its readers that many steps. */
static void remove_repeated_reads(Linker *linker) {
    uint32_t *read_by = ARENA_ARRAY(linker->scratch, uint32_t, linker->objects.count);
    for (uint32_t number = 0; number < linker->objects.count; number++) {
        Object *object = &linker->objects.items[number];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < object->body.count; i++) {
            const Site *site = object->body.items[i];
            bool is_read = site->object != NO_INDEX && site->mention->use == USE_READ;
            if (is_read && read_by[site->object] == number + 1) continue;
            if (is_read) read_by[site->object] = number + 1;
            object->body.items[kept++] = site;
        }
        object->body.count = kept;
    }
}

static void find_datasets(Linker *linker) {
    bool has_datasets = false;
    for (uint32_t i = 0; i < linker->objects.count; i++)
        has_datasets |= object_name_kind(linker->objects.items[i].name) == OBJECT_DATASET;
    for (uint32_t i = 0; has_datasets && i < linker->objects.count; i++) {
        Object *object = &linker->objects.items[i];
        NameParts parts = object_name_parts(object->name);
        const Object *dataset =
            find_object(linker, OBJECT_DATASET, (NameParts){parts.project, parts.dataset, {0}});
        if (dataset && dataset != object && dataset->write_count)
            object->dataset = (uint32_t)(dataset - linker->objects.items);
    }
}

void collect_objects(Linker *linker) {
    linker->sites = ARENA_ARRAY(linker->scratch, Site *, linker->action_count);
    for (uint32_t i = 0; i < linker->action_count; i++) intern_sure_mentions(linker, i);
    for (uint32_t i = 0; i < linker->action_count; i++) {
        for (uint32_t m = 0; m < linker->actions[i]->mentions.count; m++)
            record_site(linker, linker->sites[i], &linker->sites[i][m]);
    }
    remove_repeated_reads(linker);
    find_datasets(linker);
}
