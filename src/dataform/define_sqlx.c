/* From a SQLX file to a new action. */
#include "base/files.h"
#include "dataform/compiler.h"
#include "dataform/sqlx.h"

/* What outlives the scratch arena of a section. */
typedef struct {
    SectionKind kind;
    uint32_t statements;
    Value labels;
} Outline;

typedef VEC(Outline) OutlineVec;

static OutlineVec outline(Compiler *c, const Sqlx *sqlx) {
    OutlineVec outlines = {0};
    for (uint32_t i = 0; i < sqlx->sections.count; i++) {
        const Section *section = &sqlx->sections.items[i];
        Outline item = {.kind = section->kind, .statements = section->statements};
        if (section->kind == SECTION_WHERE && section->script.text.len == strlen("``"))
            item.statements = 0;
        for (Str rest = section->labels; rest.len;) {
            Str label = str_trim(str_cut(&rest, ','));
            value_push(c->arena, &item.labels,
                       text_value(str_copy(c->arena, str_slice(label, 1, label.len - 1))));
        }
        VEC_PUSH(c->arena, &outlines, item);
    }
    return outlines;
}

static bool attach_section(Compiler *c, Compiled *action, Outline section, Value code) {
    static const struct {
        const char *name, *owner;
        unsigned kinds;
    } blocks[] = {
        [SECTION_WHERE] = {"incremental_where", "an incremental table", KIND_INCREMENTAL},
        [SECTION_PRE] = {"pre_operations", "a table or view", KINDS_BUILT},
        [SECTION_POST] = {"post_operations", "a table or view", KINDS_BUILT},
        [SECTION_INPUT] = {"input", "a test", KIND_TEST},
    };
    if (!section.statements) return true;
    if (section.kind == SECTION_BODY && section.statements > 1 && action->kind != KIND_OPERATION)
        report(c, c->place, action, "only operations can have several statements, parted by ---");
    if (section.kind != SECTION_BODY && !(action->kind & blocks[section.kind].kinds))
        report(c, c->place, action, "only %s can have %s", blocks[section.kind].owner,
               blocks[section.kind].name);
    Dependency input = {0};
    switch (section.kind) {
    case SECTION_BODY: action->body = code; break;
    case SECTION_WHERE: action->where = code; break;
    case SECTION_PRE: value_push(c->arena, &action->pre, code); break;
    case SECTION_POST: value_push(c->arena, &action->post, code); break;
    case SECTION_INPUT:
        if (!read_reference(c, section.labels, &input)) return false;
        value_put(c->arena, &action->inputs, target_key(c->arena, input.target), code);
    }
    return true;
}

static bool is_replaced(OutlineVec sections, uint32_t index) {
    SectionKind kind = sections.items[index].kind;
    for (uint32_t i = index + 1; kind != SECTION_INPUT && i < sections.count; i++) {
        if (sections.items[i].kind == kind) return true;
    }
    return false;
}

static Compiled *define_from(Compiler *c, Value given) {
    Value config = EMPTY_RECORD;
    value_set(c->arena, &config, "name", text_value(path_stem(path_name(c->place.file))));
    value_set(c->arena, &config, "type", text_value(STR("operations")));
    for (uint32_t i = 0; i < value_count(given); i++)
        value_put(c->arena, &config, value_key_at(given, i), value_at(given, i));
    Value type = value_get(config, "type");
    Kind kind = kind_named(type);
    if (!kind) {
        refuse_step(c,
                    "the type \"%.*s\" is not supported; use table, view, incremental, operations, "
                    "assertion, declaration or test",
                    STR_ARG(value_text(type)));
        return NULL;
    }
    if (kind != KIND_TEST) return define_action(c, kind, config, c->place);
    Compiled *test = define_test(c, value_get(config, "name"), c->place);
    return test && call_method(c, test, "config", config) ? test : NULL;
}

bool load_sqlx(Compiler *c, Str path) {
    Str source;
    if (str_has_any(path_name(path), "\"\r\n"))
        return refuse_step(
            c, "Dataform cannot compile a file with a quote or a line break in its name");
    if (!project_read(c, c->scratch, path, &source)) return false;
    Sqlx sqlx = sqlx_read(c->scratch, source);
    c->place =
        (Place){path, line_number_at(source, sqlx.problem ? sqlx.problem_at : sqlx.config_at)};
    if (sqlx.problem) return refuse_step(c, "%s", sqlx.problem);
    OutlineVec sections = outline(c, &sqlx);
    Script program = sqlx_program(c->scratch, &sqlx);
    Value parts;
    if (!engine_run(c, path, buf_str(&program.text), &parts)) return false;
    Compiled *action = define_from(c, value_at(parts, 0));
    Value code = value_at(parts, 1);
    for (uint32_t i = 0; action && i < sections.count; i++) {
        code.section = i + 1;
        if (!is_replaced(sections, i) && !attach_section(c, action, sections.items[i], code))
            return false;
    }
    return action != NULL;
}
