/* The shell that a person here types into: a POSIX one, or PowerShell on Windows. It needs no
 * arena, so the program has a copy of its own. */
#ifndef SQL2SQLX_BASE_OS_USER_SHELL_H
#define SQL2SQLX_BASE_OS_USER_SHELL_H

/* What goes before and after a word; "" if it needs nothing. */
const char *shell_mark_of(const char *word);
/* What goes before the first byte of `rest`, in a word between such marks; most often "". */
const char *shell_escape_of(const char *rest, const char *mark);

/* What stands between two commands on a line. */
const char *shell_then(void);
/* The command that removes a file. */
const char *shell_remove(void);

#endif
