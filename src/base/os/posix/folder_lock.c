/* glibc shows POSIX's locks on an open file only under this name. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "base/os/folder_lock.h"

#include "base/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The older kind belongs to a process, and so does not hold back its other threads. */
#ifdef F_OFD_SETLKW
#define WAIT_FOR_LOCK F_OFD_SETLKW
#else
#define WAIT_FOR_LOCK F_SETLKW
#endif

/* A file system that has no locks must still be written to. */
static int wait_for_turn(Descriptor file) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    for (;;) {
        if (fcntl(file, WAIT_FOR_LOCK, &whole) == 0) return 0;

        bool has_no_locks =
            errno == ENOLCK || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
        if (has_no_locks) return 0;
        if (errno != EINTR) return errno;
    }
}

/* The run that we waited for removes the file, and a third may have made another since.
 * Gives ESTALE in both cases. */
static int check_still_in_place(Descriptor folder, Descriptor file) {
    FileStatus held = descriptor_status(file);
    FileStatus named = symlink_status_at(folder, FOLDER_LOCK_NAME);
    if (is_same_file(held, named)) return 0;

    int error = held.error ? held.error : named.error;
    return error && error != ENOENT ? error : ESTALE;
}

/* macOS gives ENOENT to the loser of a race to create a file. So does a folder that is gone, and
 * that lasts. */
static Descriptor open_lock_file(Descriptor folder) {
    enum { MOST_TRIES = 100 };
    int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

    Descriptor file = openat(folder, FOLDER_LOCK_NAME, flags, 0666);
    for (int tries = 1; file == NO_DESCRIPTOR && errno == ENOENT && tries < MOST_TRIES; tries++)
        file = openat(folder, FOLDER_LOCK_NAME, flags, 0666);
    return file;
}

int folder_lock(Descriptor folder, Descriptor *lock) {
    for (;;) {
        Descriptor file = open_lock_file(folder);
        if (file == NO_DESCRIPTOR) return errno;

        int error = wait_for_turn(file);
        if (!error) error = check_still_in_place(folder, file);
        if (!error) {
            *lock = file;
            return 0;
        }

        close(file);
        if (error != ESTALE) return error;
    }
}

void folder_unlock(Descriptor folder, Descriptor lock) {
    file_remove_at(folder, FOLDER_LOCK_NAME);
    close(lock);
}
