#include "base/os/user_shell.h"

#include <stdbool.h>
#include <string.h>

/* PowerShell takes each curly quote, U+2018 to U+201E, for the straight one of its kind. */
static const char *const SINGLE_QUOTES[] = {"'", "\u2018", "\u2019", "\u201a", "\u201b"};
static const char *const ACTIVE_IN_DOUBLE_QUOTES[] = {"$", "`", "\"", "\u201c", "\u201d", "\u201e"};

/* Double quotes wherever they will do, as cmd.exe knows no others. */
const char *shell_mark_of(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=:./\\";
    /* PowerShell would cut -oa.b in two. */
    bool is_short_flag = word[0] == '-' && word[1] != '-';
    bool would_be_cut = is_short_flag && strpbrk(word, ".:");
    if (*word && strspn(word, plain) == strlen(word) && !would_be_cut) return "";

    for (size_t i = 0; i < sizeof ACTIVE_IN_DOUBLE_QUOTES / sizeof(char *); i++) {
        if (strstr(word, ACTIVE_IN_DOUBLE_QUOTES[i])) return "'";
    }
    return "\"";
}

const char *shell_escape_of(const char *rest, const char *mark) {
    if (*mark != '\'') return "";

    for (size_t i = 0; i < sizeof SINGLE_QUOTES / sizeof(char *); i++) {
        if (!strncmp(rest, SINGLE_QUOTES[i], strlen(SINGLE_QUOTES[i]))) return SINGLE_QUOTES[i];
    }
    return "";
}

/* The PowerShell that comes with Windows has no &&. */
const char *shell_then(void) { return "; "; }

const char *shell_remove(void) { return "del"; }
