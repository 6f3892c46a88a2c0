#include "emit/emit.h"

#include "emit/config.h"
#include "emit/escape.h"

typedef struct {
    SqlWriter sql;
    const Action *action;
    uint32_t next_comment, next_edit;
    bool in_line_comment; /* the line so far ends in one */
} Body;

static void end_line(Body *body) {
    buf_add_char(body->sql.out, '\n');
    body->in_line_comment = false;
}

static bool has_comment_before(const Body *body, uint32_t offset) {
    return body->next_comment < body->action->comments.count &&
           body->action->comments.items[body->next_comment].start < offset;
}

static Str text_of(const Body *body, Span span) {
    return source_template(body->sql.out->arena, body->action->source, span);
}

static void write_next_comment(Body *body) {
    Str comment = text_of(body, body->action->comments.items[body->next_comment++]);
    write_sql(&body->sql, comment);
    body->in_line_comment = comment.ptr[0] != '/';
}

static void write_comment_lines_before(Body *body, uint32_t offset) {
    while (has_comment_before(body, offset)) {
        write_next_comment(body);
        end_line(body);
    }
}

static void write_provenance(Body *body, const char *version) {
    const Action *action = body->action;
    Buf line = {.arena = body->sql.out->arena};
    buf_reserve(&line, action->source->path.len + 96);
    buf_add_text(&line, "-- source: ");
    buf_add(&line, action->source->path);
    buf_add_char(&line, ':');
    buf_add_number(&line, source_line(action->source, action->offset));
    buf_add_text(&line, " (");
    buf_add(&line, action->label);
    buf_add_text(&line, " converted by sql2sqlx v");
    buf_add_text(&line, version);
    buf_add_char(&line, ')');
    write_sql(&body->sql, buf_str(&line));
    end_line(body);
}

static void copy_source(Body *body, Span span) {
    write_sql(&body->sql, text_of(body, span));
    while (has_comment_before(body, span.end)) body->next_comment++;
}

static void write_edit(Body *body, const Edit *edit) {
    if (edit->kind == EDIT_SQL) write_sql(&body->sql, edit->sql);
    else if (edit->kind == EDIT_REF) write_ref(body->sql.out, edit->target);
    else buf_add_text(body->sql.out, "${self()}");
    /* A path may have comments between its parts. */
    while (has_comment_before(body, edit->span.end)) {
        buf_add_char(body->sql.out, ' ');
        write_next_comment(body);
        if (body->in_line_comment) end_line(body);
    }
}

static void write_edited(Body *body, Span span) {
    for (; body->next_edit < body->action->edits.count; body->next_edit++) {
        const Edit *edit = &body->action->edits.items[body->next_edit];
        if (edit->span.end > span.end) break;
        copy_source(body, (Span){span.start, edit->span.start});
        write_edit(body, edit);
        span.start = edit->span.end;
    }
    copy_source(body, span);
}

/* Each stays on the line before it if it was there, with the blanks that it had. */
static void write_trailing_comments(Body *body, uint32_t end) {
    const Source *source = body->action->source;
    while (has_comment_before(body, UINT32_MAX)) {
        Span comment = body->action->comments.items[body->next_comment];
        Str gap = source_text(source, (Span){end, comment.start});
        if (!str_trim(gap).len) buf_add(body->sql.out, gap);
        else if (str_has_any(gap, "\r\n")) end_line(body);
        else buf_add_char(body->sql.out, ' ');
        write_next_comment(body);
        end = comment.end;
    }
}

static void write_prelude(Body *body, Span prelude) {
    size_t start = body->sql.out->len;
    write_comment_lines_before(body, prelude.start);
    write_edited(body, prelude);
    /* The CLI adds a semicolon of its own where it mistakes the last line's `--` for a comment. */
    buf_add_text(body->sql.out, ends_unsafely(&body->sql, start) ? "\n;\n" : ";\n");
}

/* Not indented, as that would change a string that spans lines. */
static void write_pre_operations(Body *body, const Candidate *typed) {
    Buf *out = body->sql.out;
    if (!typed->prelude.end && !typed->replaced_rows.len) return;
    buf_add_text(out, "pre_operations {\n");
    if (typed->prelude.end) write_prelude(body, typed->prelude);
    if (typed->replaced_rows.len) {
        buf_add_text(out, "${when(incremental(), ");
        write_js_template(out, "DELETE FROM ${self()} WHERE ",
                          str_format(out->arena, "%.*s;", STR_ARG(typed->replaced_rows)));
        buf_add_text(out, ")}\n");
    }
    buf_add_text(out, "}\n\n");
}

void emit_action(Buf *out, const Action *action, const char *version) {
    write_config(out, action);
    Body body = {.sql = {.out = out}, .action = action};
    if (action_type(action) == ACTION_DECLARATION) {
        if (action->comments.count) end_line(&body);
        write_comment_lines_before(&body, UINT32_MAX);
        return;
    }
    end_line(&body);
    if (action->typed) write_pre_operations(&body, action->typed);
    size_t start = out->len;
    Span span = action->typed ? action->typed->body : action->body;
    if (!action->options->no_annotate) write_provenance(&body, version);
    write_comment_lines_before(&body, span.start);
    write_edited(&body, span);
    write_trailing_comments(&body, span.end);
    if (action->typed && ends_unsafely(&body.sql, start)) buf_add_text(out, "\n/**/");
    end_line(&body);
}
