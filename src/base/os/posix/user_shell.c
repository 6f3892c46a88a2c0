#include "base/os/user_shell.h"

#include <stdbool.h>
#include <string.h>

const char *shell_mark_of(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=@%:,./";
    bool is_plain = *word && strspn(word, plain) == strlen(word);
    return is_plain ? "" : "'";
}

/* The apostrophe that follows opens the quotes again. */
const char *shell_escape_of(const char *rest, const char *mark) {
    return *rest == *mark ? "'\\'" : "";
}

const char *shell_then(void) { return " && "; }

const char *shell_remove(void) { return "rm -f"; }
