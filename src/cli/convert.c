/* sql2sqlx [convert] INPUT */
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_folder(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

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

static int check(const sql2sqlx *conversion, sql2sqlx_status status) {
    return status ? report_error("%s", sql2sqlx_error(conversion)) : 0;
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
    bool has_several = sql2sqlx_file_at(conversion, 1);
    const sql2sqlx_file *file;
    for (size_t i = 0; (file = sql2sqlx_file_at(conversion, i)); i++) {
        if (has_several) printf("%s-- ===== %s =====\n", i ? "\n" : "", file->path);
        fwrite(file->content, 1, file->length, stdout);
    }
}

static int convert(sql2sqlx *conversion, const Arguments *arguments) {
    if (!arguments->input) return report_error("INPUT is required; see sql2sqlx --help");
    bool has_folder = strcmp(arguments->input, "-") != 0 && is_folder(arguments->input);
    if (has_folder && !arguments->output && !arguments->is_dry_run) {
        return report_error("--output is required when converting a directory (or pass --dry-run)");
    }
    if (add_input(conversion, arguments->input) || check(conversion, sql2sqlx_convert(conversion)))
        return EXIT_ERROR;
    if (!arguments->output && !arguments->is_dry_run) print_files(conversion);
    if (arguments->output && !arguments->is_dry_run &&
        check(conversion, sql2sqlx_write(conversion, arguments->output)))
        return EXIT_ERROR;
    if (arguments->report &&
        check(conversion, sql2sqlx_write_report(conversion, arguments->report)))
        return EXIT_ERROR;
    print_summary(conversion, arguments);
    return sql2sqlx_failure_at(conversion, 0) ? EXIT_SOME_FAILED : EXIT_CONVERTED;
}

int run_convert(int argc, char **argv) {
    sql2sqlx *conversion = sql2sqlx_new();
    if (!conversion) return report_error("out of memory");
    Arguments arguments = {0};
    int status = EXIT_CONVERTED;
    if (!parse_arguments(argc, argv, &arguments, conversion)) status = EXIT_ERROR;
    else if (arguments.wants_help) print_help();
    else if (arguments.wants_version) printf("sql2sqlx %s\n", sql2sqlx_version());
    else status = convert(conversion, &arguments);
    sql2sqlx_free(conversion);
    return status;
}
