/* Between our paths, which are UTF-8 with `/`, and those of Windows. Functions that give an int
 * give 0 or an errno value. */
#ifndef SQL2SQLX_BASE_OS_WINDOWS_NAMES_H
#define SQL2SQLX_BASE_OS_WINDOWS_NAMES_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

/* The errors for a name that Windows cannot have, and for the usual way to type one. */
enum { BAD_NAME = EILSEQ, QUOTE_IN_PATH = EBADMSG };

/* Each result is to be freed. NULL if memory ran out. */
char *utf8_of(const wchar_t *text);
/* The whole path, as in \\?\C:\a\b, a form that may be long and takes each name as it is. */
int system_path(const char *path, wchar_t **whole);
/* One name, which cannot lead out of its folder. */
int system_name(const char *name, wchar_t **wide);

/* Other programs could not open a file that ended in such a name as CON or "a.". */
bool ends_in_reserved_name(const wchar_t *path);

#endif
