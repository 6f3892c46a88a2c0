/* The command line program. It uses the library through the public header only. */
#ifndef SQL2SQLX_CLI_CLI_H
#define SQL2SQLX_CLI_CLI_H

#include "sql2sqlx.h"

#include <stdbool.h>

enum { EXIT_CONVERTED = 0, EXIT_SOME_FAILED = 1, EXIT_ERROR = 2 };

/* Prints an error, and gives EXIT_ERROR. */
int report_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same for a call that failed; 0 for one that did not. */
int check(const sql2sqlx *conversion, sql2sqlx_status status);

/* ---- arguments.c ---- */

/* The flags that are the program's own. All others are options of the library. */
typedef struct {
    const char *input, *config;
    bool wants_help, wants_version;
} Arguments;

/* False once it has printed an error. */
bool parse_arguments(int argc, char **argv, Arguments *arguments, sql2sqlx *conversion);
bool set_input(Arguments *arguments, const char *input);
void print_help(void);
void print_flag_help(const sql2sqlx_option *flag);
/* An option of the conversion, from a flag or the settings; NULL if it has no value. */
const char *option_text(sql2sqlx *conversion, const char *name);
bool is_on(sql2sqlx *conversion, const char *name);
bool is_folder(const char *path);
/* To be freed; NULL if memory ran out. */
char *settings_path_in(const char *folder);

/* ---- summary.c ---- */
void print_summary(sql2sqlx *conversion, bool was_written);

/* ---- A file per command. Each gives the exit status. ---- */
typedef int (*Command)(sql2sqlx *conversion, const Arguments *arguments);
int run_convert(sql2sqlx *conversion, const Arguments *arguments);
int run_init(sql2sqlx *conversion, const Arguments *arguments);
/* It has flags of its own. */
int run_compile(int argc, char **argv);

#endif
