/* The command line program. It uses the library through the public header only. */
#ifndef SQL2SQLX_CLI_CLI_H
#define SQL2SQLX_CLI_CLI_H

#include "sql2sqlx.h"

#include <stdbool.h>

enum { EXIT_CONVERTED = 0, EXIT_SOME_FAILED = 1, EXIT_ERROR = 2 };

/* Prints an error, and gives EXIT_ERROR. */
int report_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- arguments.c ---- */

/* The flags that are the program's own. All others are options of the library. */
typedef struct {
    const char *input, *output, *report;
    bool is_dry_run, is_quiet, is_verbose, wants_help, wants_version;
} Arguments;

/* False once it has printed an error. */
bool parse_arguments(int argc, char **argv, Arguments *arguments, sql2sqlx *conversion);
void print_help(void);

/* ---- summary.c ---- */
void print_summary(const sql2sqlx *conversion, const Arguments *arguments);

/* ---- One per command; argv[0] is the command's name ---- */
int run_convert(int argc, char **argv);

#endif
