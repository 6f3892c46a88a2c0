#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A word with no function is reserved, so that a folder of that name never changes its meaning. */
static const struct {
    const char *name;
    Command run;
} COMMANDS[] = {
    {"convert", run_convert}, {"init", run_init}, {"import", NULL},  {"plan", NULL},
    {"verify", NULL},         {"graph", NULL},    {"explain", NULL},
};

int report_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("sql2sqlx: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_ERROR;
}

int check(const sql2sqlx *conversion, sql2sqlx_status status) {
    return status ? report_error("%s", sql2sqlx_error(conversion)) : 0;
}

static int run_with_flags(Command command, int argc, char **argv) {
    sql2sqlx *conversion = sql2sqlx_new();
    if (!conversion) return report_error("out of memory");
    Arguments arguments = {0};
    int status = EXIT_CONVERTED;
    if (!parse_arguments(argc, argv, &arguments, conversion)) status = EXIT_ERROR;
    else if (arguments.wants_help) print_help();
    else if (arguments.wants_version) printf("sql2sqlx %s\n", sql2sqlx_version());
    else if (!arguments.input) status = report_error("INPUT is required; see sql2sqlx --help");
    else status = command(conversion, &arguments);
    sql2sqlx_free(conversion);
    return status;
}

static int run_command(int argc, char **argv) {
    if (argc > 1 && !strcmp(argv[1], "compile")) return run_compile(argc - 1, argv + 1);
    for (size_t i = 0; argc > 1 && i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        if (strcmp(argv[1], COMMANDS[i].name) != 0) continue;
        if (COMMANDS[i].run) return run_with_flags(COMMANDS[i].run, argc - 1, argv + 1);
        return report_error("'%s' is reserved as a command, which version %s does not have; for a "
                            "folder of that name, write ./%s",
                            argv[1], sql2sqlx_version(), argv[1]);
    }
    return run_with_flags(run_convert, argc, argv);
}

int main(int argc, char **argv) {
    /* Past a limit on file size, a write should fail and be reported rather than kill us. */
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    int status = run_command(argc, argv);
    if (fflush(stdout) || ferror(stdout))
        return report_error("cannot write to standard output: %s", strerror(errno));
    return status;
}
