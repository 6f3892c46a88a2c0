/* Flags and --help, both made from the library's table of options and the program's own. */
#include "cli/cli.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef enum {
    OWN_CONFIG,
    OWN_DATABASE,
    OWN_SCHEMA,
    OWN_VARS,
    OWN_VERSION,
    OWN_HELP,
    OWN_COUNT
} OwnFlag;

static const sql2sqlx_option OWN_FLAGS[OWN_COUNT] = {
    [OWN_CONFIG] = {"config", "FILE",
                    "the settings file (default: " SQL2SQLX_SETTINGS_NAME " in the input folder)"},
    [OWN_DATABASE] = {"default-database", "PROJECT", "Dataform's spelling of --default-project"},
    [OWN_SCHEMA] = {"default-schema", "DATASET", "Dataform's spelling of --default-dataset"},
    [OWN_VARS] = {"vars", "NAME=VALUE,...", "Dataform's spelling of several --var flags"},
    [OWN_VERSION] = {"version", NULL, "print the version"},
    [OWN_HELP] = {"help", NULL, "print this help"},
};

static const struct {
    char letter;
    const char *name;
} SHORT_FLAGS[] = {{'o', "output"}, {'j', "jobs"}, {'q', "quiet"}, {'v', "verbose"}, {'h', "help"}};

/* getopt_long gives FIRST_CODE plus a flag's index, which no letter can be mistaken for. */
enum { MOST_FLAGS = 128, FIRST_CODE = 256, HELP_COLUMN = 30 };

static const sql2sqlx_option *flag_at(size_t index) {
    return index < OWN_COUNT ? &OWN_FLAGS[index] : sql2sqlx_option_at(index - OWN_COUNT);
}

static char letter_of(const sql2sqlx_option *flag) {
    for (size_t i = 0; i < sizeof SHORT_FLAGS / sizeof *SHORT_FLAGS; i++) {
        if (!strcmp(SHORT_FLAGS[i].name, flag->name)) return SHORT_FLAGS[i].letter;
    }
    return '\0';
}

void print_flag_help(const sql2sqlx_option *flag) {
    int width = letter_of(flag) ? printf("  -%c, ", letter_of(flag)) : printf("      ");
    width += printf("--%s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
    if (width >= HELP_COLUMN) putchar('\n');
    printf("%*s%s\n", width >= HELP_COLUMN ? HELP_COLUMN : HELP_COLUMN - width, "", flag->help);
}

void print_help(void) {
    puts("usage: sql2sqlx [convert] INPUT [-o DIR] [options]\n"
         "       sql2sqlx init SQL_DIR [-o FILE] [options]\n"
         "       sql2sqlx compile [PROJECT] [--help]\n\n"
         "Converts BigQuery SQL to Dataform SQLX. INPUT is a file, a folder, or - for standard "
         "input.\n"
         "init surveys a folder and writes its settings file: start there if the SQL has "
         "placeholders.\n"
         "Without -o, a file's SQLX is printed. Where a flag has choices, the first is the "
         "default.\n");
    for (size_t i = 0; flag_at(i); i++) print_flag_help(flag_at(i));
    puts("\nExit status: 0 converted, perhaps with warnings; 1 some file failed; 2 bad usage or a "
         "write error.");
}

static bool set_option(sql2sqlx *conversion, const char *name, const char *value) {
    return !check(conversion, sql2sqlx_set_option(conversion, name, value));
}

static bool set_variables(sql2sqlx *conversion, char *pairs) {
    for (char *rest, *pair = strtok_r(pairs, ",", &rest); pair; pair = strtok_r(NULL, ",", &rest)) {
        if (!set_option(conversion, "var", pair)) return false;
    }
    return true;
}

static bool apply_flag(int code, Arguments *arguments, sql2sqlx *conversion) {
    size_t index = code >= FIRST_CODE ? (size_t)(code - FIRST_CODE) : 0;
    while (code < FIRST_CODE && letter_of(flag_at(index)) != code) index++;
    switch (index) {
    case OWN_CONFIG: arguments->config = optarg; return true;
    case OWN_DATABASE: return set_option(conversion, "default-project", optarg);
    case OWN_SCHEMA: return set_option(conversion, "default-dataset", optarg);
    case OWN_VARS: return set_variables(conversion, optarg);
    case OWN_VERSION: arguments->wants_version = true; return true;
    case OWN_HELP: arguments->wants_help = true; return true;
    default:
        return set_option(conversion, flag_at(index)->name, flag_at(index)->value ? optarg : NULL);
    }
}

bool set_input(Arguments *arguments, const char *input) {
    if (arguments->input)
        return !report_error(
            "only one INPUT can be given, and '%s' is a second; name their folder instead", input);
    arguments->input = input;
    return true;
}

static bool reject_flag(int code, const char *word) {
    if (code == ':') report_error("%s needs a value", word);
    else if (optopt >= FIRST_CODE)
        report_error("--%s takes no value", flag_at((size_t)(optopt - FIRST_CODE))->name);
    else if (optopt) report_error("unknown flag -%c; see sql2sqlx --help", optopt);
    else report_error("unknown flag %s; see sql2sqlx --help", word);
    return false;
}

bool parse_arguments(int argc, char **argv, Arguments *arguments, sql2sqlx *conversion) {
    struct option flags[MOST_FLAGS + 1] = {0};
    for (size_t i = 0; flag_at(i) && i < MOST_FLAGS; i++) {
        flags[i] =
            (struct option){flag_at(i)->name, flag_at(i)->value ? required_argument : no_argument,
                            NULL, FIRST_CODE + (int)i};
    }
    /* The leading "-" hands over each operand as code 1, wherever it stands. */
    for (int code; (code = getopt_long(argc, argv, "-:o:j:qvh", flags, NULL)) != -1;) {
        if (code == '?' || code == ':') return reject_flag(code, argv[optind - 1]);
        if (!(code == 1 ? set_input(arguments, optarg) : apply_flag(code, arguments, conversion)))
            return false;
    }
    for (; optind < argc; optind++) {
        if (!set_input(arguments, argv[optind])) return false;
    }
    return true;
}

const char *option_text(sql2sqlx *conversion, const char *name) {
    const char *value = NULL;
    return !sql2sqlx_get_option(conversion, name, &value) && *value ? value : NULL;
}

bool is_on(sql2sqlx *conversion, const char *name) {
    const char *value = option_text(conversion, name);
    return value && !strcmp(value, "true");
}

bool is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode);
}

char *settings_path_in(const char *folder) {
    size_t length = strlen(folder), size = length + sizeof "/" SQL2SQLX_SETTINGS_NAME;
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s" SQL2SQLX_SETTINGS_NAME, folder,
                 length && folder[length - 1] == '/' ? "" : "/");
    return path;
}
