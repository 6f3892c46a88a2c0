#include "base/os/windows/entries.h"

#include "base/os/windows/names.h"

#include <stdlib.h>
#include <wchar.h>

/* Those that Windows' own table would merge with "access denied". */
#define NT_DELETE_PENDING ((NTSTATUS)0xC0000056)
#define NT_IS_A_FOLDER ((NTSTATUS)0xC00000BA)

enum { MOST_NAME_BYTES = 0xfffe };

/* A virus scanner or an indexer holds a new file for a moment. */
enum { MOST_TRIES = 40, WAIT_BETWEEN_TRIES_MS = 50 };

/* Since Windows 10, NTFS can replace or remove what is read-only or open, as POSIX does. Other file
 * systems cannot, so these are only a second try. The headers lack the names. */
#define RENAME_WITH_FLAGS ((FILE_INFORMATION_CLASS)65)
#define REMOVE_WITH_FLAGS ((FILE_INFORMATION_CLASS)64)
enum { RENAME_REPLACES = 0x1, RENAME_AS_POSIX = 0x2, RENAME_IGNORES_READ_ONLY = 0x40 };
enum { REMOVE_DELETES = 0x1, REMOVE_AS_POSIX = 0x2, REMOVE_IGNORES_READ_ONLY = 0x10 };

/* FILE_RENAME_INFORMATION. The older call reads only the first byte of the flags. */
typedef struct {
    ULONG flags;
    HANDLE folder;
    ULONG name_bytes;
    WCHAR name[];
} RenameTarget;

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_PRIVILEGE_NOT_HELD: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME: return BAD_NAME;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_CANT_RESOLVE_FILENAME: return ELOOP;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    default: return EIO;
    }
}

int last_error(void) { return errno_of(GetLastError()); }

static int errno_of_status(NTSTATUS status) {
    if (NT_SUCCESS(status)) return 0;
    if (status == NT_DELETE_PENDING) return EBUSY;
    if (status == NT_IS_A_FOLDER) return EISDIR;
    return errno_of(RtlNtStatusToDosError(status));
}

/* `native` is to be freed. */
static int native_name(Descriptor folder, const char *name, UNICODE_STRING *native) {
    wchar_t *wide;
    int error = folder == BY_PATH ? system_path(name, &wide) : system_name(name, &wide);
    if (error) return error;

    size_t bytes = wcslen(wide) * sizeof(wchar_t);
    if (bytes > MOST_NAME_BYTES) {
        free(wide);
        return ENAMETOOLONG;
    }

    /* The native calls spell \\?\ as \??\. */
    if (folder == BY_PATH) wide[1] = L'?';
    *native = (UNICODE_STRING){(USHORT)bytes, (USHORT)bytes, wide};
    return 0;
}

/* ---- Opening ---- */

static int open_native(Descriptor folder, UNICODE_STRING *name, OpenMode mode, Descriptor *entry) {
    OBJECT_ATTRIBUTES place = {.Length = sizeof place,
                               .RootDirectory = folder == BY_PATH ? NULL : handle_of(folder),
                               .ObjectName = name,
                               .Attributes = OBJ_CASE_INSENSITIVE};
    ULONG sharing = mode.is_exclusive ? 0 : FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

    HANDLE handle;
    IO_STATUS_BLOCK outcome;
    NTSTATUS status =
        NtCreateFile(&handle, mode.access | FILE_READ_ATTRIBUTES | SYNCHRONIZE, &place, &outcome,
                     NULL, FILE_ATTRIBUTE_NORMAL, sharing, mode.disposition,
                     mode.options | FILE_SYNCHRONOUS_IO_NONALERT, NULL, 0);
    if (NT_SUCCESS(status)) *entry = (Descriptor)(intptr_t)handle;
    return errno_of_status(status);
}

/* What has a reserved name may be opened, but is never made. */
static int open_reserved(Descriptor folder, UNICODE_STRING *name, OpenMode mode,
                         Descriptor *entry) {
    if (mode.disposition == FILE_CREATE) return BAD_NAME;

    mode.disposition = mode.disposition == FILE_OPEN_IF ? FILE_OPEN : FILE_OVERWRITE;
    int error = open_native(folder, name, mode, entry);
    return error == ENOENT ? BAD_NAME : error;
}

int entry_open(Descriptor folder, const char *name, OpenMode mode, Descriptor *entry) {
    *entry = NO_DESCRIPTOR;
    UNICODE_STRING native;
    int error = native_name(folder, name, &native);
    if (error) return error;

    bool may_make = mode.disposition != FILE_OPEN;
    if (may_make && ends_in_reserved_name(native.Buffer))
        error = open_reserved(folder, &native, mode, entry);
    else error = open_native(folder, &native, mode, entry);
    free(native.Buffer);
    return error;
}

/* 0 unless it is a reparse point. */
static DWORD reparse_tag(Descriptor entry) {
    FILE_ATTRIBUTE_TAG_INFO found;
    if (!GetFileInformationByHandleEx(handle_of(entry), FileAttributeTagInfo, &found, sizeof found))
        return 0;
    return found.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT ? found.ReparseTag : 0;
}

bool entry_is_link(Descriptor entry) { return IsReparseTagNameSurrogate(reparse_tag(entry)) != 0; }

int entry_open_no_link(Descriptor folder, const char *name, OpenMode mode, Descriptor *entry) {
    OpenMode itself = mode;
    itself.options |= FILE_OPEN_REPARSE_POINT;
    int error = entry_open(folder, name, itself, entry);
    if (error) return error;

    DWORD tag = reparse_tag(*entry);
    if (!tag) return 0;

    entry_close(*entry);
    *entry = NO_DESCRIPTOR;
    if (IsReparseTagNameSurrogate(tag)) return ELOOP;

    /* Others, such as OneDrive's, have their content only when opened in the usual way. */
    return entry_open(folder, name, mode, entry);
}

void entry_close(Descriptor entry) { CloseHandle(handle_of(entry)); }

/* ---- Changing ---- */

static int try_rename(Descriptor entry, RenameTarget *target, ULONG size) {
    IO_STATUS_BLOCK outcome;
    target->flags = RENAME_REPLACES;
    NTSTATUS status =
        NtSetInformationFile(handle_of(entry), &outcome, target, size, FileRenameInformation);

    /* A file server may take no folder. A bare name is then one beside the entry. */
    if (status == (NTSTATUS)STATUS_INVALID_PARAMETER && target->folder) {
        target->folder = NULL;
        return try_rename(entry, target, size);
    }
    if (errno_of_status(status) != EACCES) return errno_of_status(status);

    target->flags = RENAME_REPLACES | RENAME_AS_POSIX | RENAME_IGNORES_READ_ONLY;
    status = NtSetInformationFile(handle_of(entry), &outcome, target, size, RENAME_WITH_FLAGS);
    if (NT_SUCCESS(status)) return 0;
    return errno_of_status(status) == EBUSY ? EBUSY : EACCES;
}

static int rename_native(Descriptor entry, Descriptor folder, UNICODE_STRING name) {
    ULONG size = (ULONG)sizeof(RenameTarget) + name.Length;
    RenameTarget *target = calloc(1, size);
    if (!target) return ENOMEM;
    target->folder = folder == BY_PATH ? NULL : handle_of(folder);
    target->name_bytes = name.Length;
    memcpy(target->name, name.Buffer, name.Length);

    int error = try_rename(entry, target, size);
    for (int tries = 1; (error == EACCES || error == EBUSY) && tries < MOST_TRIES; tries++) {
        Sleep(WAIT_BETWEEN_TRIES_MS);
        error = try_rename(entry, target, size);
    }
    free(target);
    return error;
}

int entry_rename(Descriptor entry, Descriptor folder, const char *name) {
    UNICODE_STRING native;
    int error = native_name(folder, name, &native);
    if (error) return error;

    error = ends_in_reserved_name(native.Buffer) ? BAD_NAME : rename_native(entry, folder, native);
    free(native.Buffer);
    return error;
}

int entry_remove(Descriptor entry) {
    FILE_DISPOSITION_INFO removal = {TRUE};
    if (SetFileInformationByHandle(handle_of(entry), FileDispositionInfo, &removal, sizeof removal))
        return 0;
    int error = last_error();
    if (error != EACCES) return error;

    /* OneDrive marks each of its folders read-only. */
    ULONG flags = REMOVE_DELETES | REMOVE_AS_POSIX | REMOVE_IGNORES_READ_ONLY;
    IO_STATUS_BLOCK outcome;
    NTSTATUS status =
        NtSetInformationFile(handle_of(entry), &outcome, &flags, sizeof flags, REMOVE_WITH_FLAGS);
    return NT_SUCCESS(status) ? 0 : EACCES;
}

int entry_remove_at(Descriptor folder, const char *name, ULONG options) {
    OpenMode mode = {DELETE, FILE_OPEN, .options = options | FILE_OPEN_REPARSE_POINT};
    Descriptor entry;
    int error = entry_open(folder, name, mode, &entry);
    for (int tries = 1; error == EBUSY && tries < MOST_TRIES; tries++) {
        Sleep(WAIT_BETWEEN_TRIES_MS);
        error = entry_open(folder, name, mode, &entry);
    }
    if (error) return error;

    /* A link to a folder passes for one, and would go however full that is. */
    bool is_false_folder = options & FILE_DIRECTORY_FILE && entry_is_link(entry);
    error = is_false_folder ? ENOTDIR : entry_remove(entry);
    entry_close(entry);
    return error;
}
