/* sql2sqlx [convert] INPUT */
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NULL on an error, which errno names. */
static char *read_standard_input(size_t *length) {
    char *bytes = NULL;
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        char *larger = realloc(bytes, capacity);
        if (!larger) break;
        bytes = larger;
        *length += fread(bytes + *length, 1, capacity - *length, stdin);
        if (ferror(stdin)) break;
        if (*length < capacity) return bytes;
    }
    free(bytes);
    return NULL;
}

static int add_input(sql2sqlx *conversion, const char *input) {
    if (strcmp(input, "-") != 0) return check(conversion, sql2sqlx_add_path(conversion, input));
    size_t length = 0;
    char *bytes = read_standard_input(&length);
    if (!bytes) return report_error("cannot read standard input: %s", strerror(errno));
    sql2sqlx_status status = sql2sqlx_add_source(conversion, "input.sql", bytes, length);
    free(bytes);
    return check(conversion, status);
}

static void print_files(const sql2sqlx *conversion) {
    bool has_several = sql2sqlx_file_at(conversion, 1) || sql2sqlx_include_at(conversion, 0);
    const sql2sqlx_file *file;
    for (size_t i = 0; (file = sql2sqlx_file_at(conversion, i)); i++) {
        if (has_several) printf("%s-- ===== %s =====\n", i ? "\n" : "", file->path);
        fwrite(file->content, 1, file->length, stdout);
    }
    const sql2sqlx_include *include;
    for (size_t i = 0; (include = sql2sqlx_include_at(conversion, i)); i++)
        printf("\n-- ===== %s =====\n%s", include->path, include->content);
}

static int read_settings(sql2sqlx *conversion, const Arguments *arguments) {
    if (arguments->config)
        return check(conversion, sql2sqlx_read_settings(conversion, arguments->config));
    if (!is_folder(arguments->input)) return 0;
    char *path = settings_path_in(arguments->input);
    int status = !path                ? report_error("out of memory")
                 : access(path, F_OK) ? 0
                                      : check(conversion, sql2sqlx_read_settings(conversion, path));
    free(path);
    return status;
}

int run_convert(sql2sqlx *conversion, const Arguments *arguments) {
    if (read_settings(conversion, arguments)) return EXIT_ERROR;
    const char *output = option_text(conversion, "output"),
               *report = option_text(conversion, "report");
    bool is_dry_run = is_on(conversion, "dry-run");
    if (is_folder(arguments->input) && !output && !is_dry_run) {
        return report_error("--output is required when converting a directory (or pass --dry-run)");
    }
    if (add_input(conversion, arguments->input) || check(conversion, sql2sqlx_convert(conversion)))
        return EXIT_ERROR;
    if (!output && !is_dry_run) print_files(conversion);
    if (output && !is_dry_run && check(conversion, sql2sqlx_write(conversion, output)))
        return EXIT_ERROR;
    if (report && check(conversion, sql2sqlx_write_report(conversion, report))) return EXIT_ERROR;
    print_summary(conversion, output && !is_dry_run);
    return sql2sqlx_failure_at(conversion, 0) ? EXIT_SOME_FAILED : EXIT_CONVERTED;
}
