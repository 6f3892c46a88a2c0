#include "cli/arguments.h"

#include "base/os/path_style.h"
#include "cli/errors.h"
#include "cli/flags.h"

#include <assert.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

/* getopt_long gives a long flag as FIRST_CODE plus its index, which is never a letter. */
enum { OPERAND_CODE = 1, FIRST_CODE = 256, MOST_FLAGS = 256 };

/* A command's flags, as getopt_long takes them. */
typedef struct {
    struct option names[MOST_FLAGS + 1];
    char letters[MOST_FLAGS * sizeof "x" + sizeof "-:"]; /* each may have a colon after it */
} GetoptTables;

typedef struct {
    const Command *command;
    Arguments *arguments;
    sql2sqlx *conversion;
    size_t operand_count, flag_word_count;
} CommandLineReader;

/* Each function here that gives an int gives 0 or the exit status. */

static int set_option(sql2sqlx *conversion, const char *name, const char *value) {
    return check_call(conversion, sql2sqlx_set_option(conversion, name, value));
}

/* --vars a=1,b=2 is --var a=1 --var b=2. */
static int set_variables(sql2sqlx *conversion, const char *pairs) {
    char *copy = strdup(pairs);
    if (!copy) return report_error("out of memory");

    int status = 0;
    for (char *pair = strtok(copy, ","); pair && !status; pair = strtok(NULL, ","))
        status = set_option(conversion, "var", pair);
    free(copy);
    return status;
}

/* `value` is NULL for a switch. */
static int apply_option(sql2sqlx *conversion, const char *name, const char *value) {
    if (!value) return set_option(conversion, name, NULL);
    if (!strcmp(name, "default-database")) return set_option(conversion, "default-project", value);
    if (!strcmp(name, "default-schema")) return set_option(conversion, "default-dataset", value);
    if (!strcmp(name, "vars")) return set_variables(conversion, value);

    /* An unset variable of a CI job must not switch its gate off. */
    bool is_blank = strspn(value, ", ") == strlen(value);
    if (is_blank && !strcmp(name, "fail-on"))
        return report_error("--fail-on takes codes or severities, and was given none");
    return set_option(conversion, name, value);
}

static size_t flag_index(const Command *command, int code) {
    if (code >= FIRST_CODE) return (size_t)(code - FIRST_CODE);

    size_t index = 0;
    while (flag_letter(command_flag_at(command, index)) != code) index++;
    return index;
}

static bool takes_a_path(const sql2sqlx_option *flag) {
    return flag->value && (!strcmp(flag->value, "FILE") || strstr(flag->value, "DIR"));
}

static int apply_flag(CommandLineReader *reader, size_t index, char *value) {
    Arguments *arguments = reader->arguments;
    const sql2sqlx_option *flag = command_flag_at(reader->command, index);
    bool is_for_command = index < count_own_flags(reader->command) || !strcmp(flag->name, "config");
    /* The next step repeats it, and a final backslash would escape its closing quote. */
    if (takes_a_path(flag)) use_forward_slashes(value);

    if (!strcmp(flag->name, "help")) {
        arguments->wants_help = true;
    } else if (!strcmp(flag->name, "version")) {
        arguments->wants_version = true;
    } else if (!strcmp(flag->name, "json")) {
        arguments->wants_json = true;
    } else if (is_for_command) {
        arguments->flags[reader->flag_word_count++] = flag->name;
        arguments->flags[reader->flag_word_count++] = flag->value ? value : "";
    } else {
        return apply_option(reader->conversion, flag->name, flag->value ? value : NULL);
    }
    return 0;
}

static int add_operand(CommandLineReader *reader, char *word) {
    use_forward_slashes(word);
    const Command *command = reader->command;
    if (reader->operand_count < command->most_operands) {
        reader->arguments->operands[reader->operand_count++] = word;
        return 0;
    }

    if (command == &CONVERT_COMMAND)
        return report_error(
            "only one INPUT can be given, and '%s' is a second; name their folder instead", word);
    return report_error("'%s' is one argument too many for: sql2sqlx %s", word, command->usage);
}

/* `code` is that of a long flag that was given a value, an unknown letter, or 0 for an unknown
 * name. */
static int reject_flag(const Command *command, int code, const char *word) {
    if (code >= FIRST_CODE)
        return report_error("--%s takes no value",
                            command_flag_at(command, flag_index(command, code))->name);

    char letter[] = {'-', (char)code, '\0'};
    const char *flag = code ? letter : word;
    if (command == &CONVERT_COMMAND)
        return report_error("unknown flag %s; see sql2sqlx --help", flag);
    return report_error("unknown flag %s; see sql2sqlx %s --help", flag, command->name);
}

/* The getopt_long of Windows and macOS also says that a value is missing where one is too many. */
static int reject_missing_value(const Command *command, int code, const char *word) {
    bool takes_value = command_flag_at(command, flag_index(command, code))->value != NULL;
    return takes_value ? report_error("%s needs a value", word) : reject_flag(command, code, word);
}

static int check_enough_operands(const CommandLineReader *reader) {
    const Command *command = reader->command;
    if (reader->arguments->wants_help || reader->arguments->wants_version) return 0;
    if (reader->operand_count >= command->least_operands) return 0;

    if (command == &CONVERT_COMMAND) return report_error("INPUT is required; see sql2sqlx --help");
    return report_error("an argument is missing from: sql2sqlx %s", command->usage);
}

static void fill_getopt_tables(GetoptTables *tables, const Command *command) {
    /* With "-" an operand comes as OPERAND_CODE wherever it stands, and with ":" a missing value
     * comes as ':'. */
    *tables = (GetoptTables){.letters = "-:"};
    size_t length = strlen(tables->letters);

    for (size_t i = 0; command_flag_at(command, i); i++) {
        assert(i < MOST_FLAGS);
        const sql2sqlx_option *flag = command_flag_at(command, i);
        int takes = flag->value ? required_argument : no_argument;
        tables->names[i] = (struct option){flag->name, takes, NULL, FIRST_CODE + (int)i};

        if (!flag_letter(flag)) continue;
        tables->letters[length++] = flag_letter(flag);
        if (flag->value) tables->letters[length++] = ':';
    }
}

int read_command_line(const Command *command, int argc, char **argv, Arguments *arguments,
                      sql2sqlx *conversion) {
    CommandLineReader reader = {
        .command = command, .arguments = arguments, .conversion = conversion};
    GetoptTables tables;
    fill_getopt_tables(&tables, command);

    int status = 0;
    while (!status) {
        int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        if (code == -1) break;

        if (code == ':') status = reject_missing_value(command, optopt, argv[optind - 1]);
        else if (code == '?') status = reject_flag(command, optopt, argv[optind - 1]);
        else if (code == OPERAND_CODE) status = add_operand(&reader, optarg);
        else status = apply_flag(&reader, flag_index(command, code), optarg);
    }

    /* What follows "--". */
    for (int i = optind; i < argc && !status; i++) status = add_operand(&reader, argv[i]);
    if (status) return status;
    return check_enough_operands(&reader);
}

const char *flag_value(const Arguments *arguments, const char *name) {
    const char *value = NULL;
    for (size_t i = 0; arguments->flags[i]; i += 2) {
        if (!strcmp(arguments->flags[i], name)) value = arguments->flags[i + 1];
    }
    return value;
}
