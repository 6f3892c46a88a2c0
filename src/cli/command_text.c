#include "cli/command_text.h"

#include "base/os/user_shell.h"

#include <assert.h>
#include <string.h>

static void print_character(FILE *out, char c) {
    bool is_control = (unsigned char)c < ' ' || c == 0x7f;
    putc(is_control ? '?' : c, out);
}

void print_plain(FILE *out, const char *text) {
    for (; *text; text++) print_character(out, *text);
}

void print_word(FILE *out, const char *word) {
    const char *mark = shell_mark_of(word);
    fprintf(out, " %s", mark);
    for (; *word; word++) {
        fputs(shell_escape_of(word, mark), out);
        print_character(out, *word);
    }
    fputs(mark, out);
}

void add_word(CommandChange *change, const char *word) {
    size_t count = 0;
    while (change->added[count]) count++;
    assert(count + 1 < sizeof change->added / sizeof *change->added);
    change->added[count] = word;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* How many words, from this one, the change takes out. An output in another spelling may stay, as
 * the last one wins. */
static size_t count_dropped(const char *word, const CommandChange *change) {
    bool is_dry_run = starts_with(word, "--dr") && starts_with("--dry-run", word);
    if (is_dry_run && change->drops_dry_run) return 1;
    if (!change->output) return 0;

    if (!strcmp(word, "-o") || !strcmp(word, "--output")) return 2;
    return starts_with(word, "--output=") ? 1 : 0;
}

static void print_added_flags(FILE *out, const CommandChange *change) {
    if (change->output) {
        fputs(" -o", out);
        print_word(out, change->output);
    }
    for (size_t i = 0; change->added[i]; i++) print_word(out, change->added[i]);
}

static void print_typed_word(FILE *out, const Arguments *typed, const CommandChange *change,
                             const char *word) {
    bool is_input = word == typed->operands[0];
    print_word(out, is_input && change->input ? change->input : word);
}

void print_changed_command(FILE *out, const Arguments *typed, CommandChange change) {
    fputs("sql2sqlx", out);
    if (change.command) print_word(out, change.command);

    /* After "--", all is an operand. */
    char *const *word = typed->words;
    while (*word && strcmp(*word, "--") != 0) {
        size_t dropped = count_dropped(*word, &change);
        if (!dropped) print_typed_word(out, typed, &change, *word);
        word += dropped == 2 && word[1] ? 2 : 1;
    }

    print_added_flags(out, &change);
    for (; *word; word++) print_typed_word(out, typed, &change, *word);
    putc('\n', out);
}
