#include "base/os/file_calls.h"

#include "base/os/windows/entries.h"
#include "base/os/windows/names.h"

static const OpenMode TO_READ = {FILE_GENERIC_READ, .disposition = FILE_OPEN};

/* ---- Reading ---- */

int read_some(Descriptor file, char *bytes, size_t room, size_t *count) {
    DWORD result = 0;
    bool was_read = ReadFile(handle_of(file), bytes, (DWORD)room, &result, NULL);
    *count = result;
    return was_read || GetLastError() == ERROR_BROKEN_PIPE ? 0 : last_error();
}

static int read_and_close(Arena *arena, Descriptor file, bool must_be_regular, Str *content) {
    int error = read_open_file(arena, file, must_be_regular, content);
    entry_close(file);
    if (error == ENOMEM) arena_exhausted(arena);
    return error;
}

int file_read(Arena *arena, const char *path, Str *content) {
    Descriptor file;
    int error = entry_open(BY_PATH, path, TO_READ, &file);
    return error ? error : read_and_close(arena, file, false, content);
}

int file_read_at(Arena *arena, Descriptor folder, const char *name, Str *content) {
    Descriptor file;
    int error = entry_open_no_link(folder, name, TO_READ, &file);
    return error ? error : read_and_close(arena, file, true, content);
}

/* ---- Writing ---- */

static int write_all(Descriptor file, Str content) {
    enum { MOST_AT_ONCE = 16 << 20 };
    while (content.len) {
        DWORD count = content.len < MOST_AT_ONCE ? (DWORD)content.len : MOST_AT_ONCE;
        if (!WriteFile(handle_of(file), content.ptr, count, &count, NULL)) return last_error();
        content = str_after(content, count);
    }

    /* A file server may say only later that its disk is full. */
    FILE_REMOTE_PROTOCOL_INFO server;
    bool is_remote = GetFileInformationByHandleEx(handle_of(file), FileRemoteProtocolInfo, &server,
                                                  sizeof server);
    if (!is_remote) return 0;
    return FlushFileBuffers(handle_of(file)) ? 0 : last_error();
}

int file_write(const char *path, Str content) {
    OpenMode mode = {FILE_GENERIC_WRITE, FILE_OVERWRITE_IF, .options = FILE_NON_DIRECTORY_FILE};
    Descriptor file;
    int error = entry_open(BY_PATH, path, mode, &file);
    if (error) return error;

    error = write_all(file, content);
    entry_close(file);
    return error;
}

int file_remove_at(Descriptor folder, const char *name) {
    return entry_remove_at(folder, name, FILE_NON_DIRECTORY_FILE);
}

/* Always a new file: what has the draft's name may be a link to another. */
static int create_draft(Descriptor folder, const char *draft, Descriptor *file) {
    OpenMode mode = {FILE_GENERIC_WRITE | DELETE, FILE_CREATE,
                     .options = FILE_NON_DIRECTORY_FILE | FILE_OPEN_REPARSE_POINT};
    int error = entry_open(folder, draft, mode, file);
    if (error != EEXIST) return error;

    error = file_remove_at(folder, draft);
    return error ? error : entry_open(folder, draft, mode, file);
}

int file_replace_at(Descriptor folder, const char *name, const char *draft, Str content) {
    Descriptor file;
    int error = create_draft(folder, draft, &file);
    if (error) return error;

    error = write_all(file, content);
    if (!error) error = entry_rename(file, folder, name);
    if (error) entry_remove(file);
    entry_close(file);
    return error;
}

int file_replace(Arena *scratch, const char *path, Str content) {
    Str draft = str_format(scratch, "%s.%lu.tmp", path, GetCurrentProcessId());
    return file_replace_at(BY_PATH, path, draft.ptr, content);
}

int file_create_at(Descriptor folder, const char *name, Str content) {
    (void)folder, (void)name, (void)content;
    return ENOTSUP;
}
