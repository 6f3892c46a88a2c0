#include "cli/terminal.h"

#include "base/os/process.h"
#include "cli/sources.h"

#include <stdlib.h>
#include <string.h>

bool is_capable_terminal(void) {
    const char *kind = getenv("TERM");
    bool is_dumb = kind && !strcmp(kind, "dumb");
    return obeys_escapes(stderr) && !is_dumb;
}

bool wants_colour(sql2sqlx *conversion) {
    const char *choice = option_text(conversion, "color");
    if (choice && strcmp(choice, "auto") != 0) return !strcmp(choice, "always");

    const char *no_colour = getenv("NO_COLOR");
    if (no_colour && *no_colour) return false;
    return is_capable_terminal();
}

/* The length of the control character that starts `text`, or 0. */
static size_t control_length(const unsigned char *text) {
    /* U+0080 to U+009F. */
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0) return 2;

    if (text[0] == '\n' || text[0] == '\t') return 0;
    return text[0] < ' ' || text[0] == 0x7f ? 1 : 0;
}

void print_text(const char *text, FILE *stream) {
    if (!is_terminal(stream)) {
        fputs(text, stream);
        return;
    }

    /* In stretches, as Windows makes a system call of each write to a console. */
    while (*text) {
        size_t plain = 0;
        while (text[plain] && !control_length((const unsigned char *)text + plain)) plain++;
        fwrite(text, 1, plain, stream);
        text += plain;
        if (!*text) return;

        putc('?', stream);
        text += control_length((const unsigned char *)text);
    }
}
