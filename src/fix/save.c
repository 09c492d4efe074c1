// Saves drafts so that a full disk or a kill leaves each file whole. All that can run out of room is done for
// every file before any is touched.
#include "fix/drafts.h"
#include "report/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

typedef struct {
    const Draft *draft;
    char *path;      // past any symbolic link
    char *temporary; // the new content, beside it
    bool in_place;   // a rename would lose its hard links, its owner or an attribute
} Staged;

static bool is_as_read(const Staged *staged, int64_t read_at)
{
    struct stat status;
    g_autofree char *text = NULL;
    size_t length;
    if (stat(staged->path, &status) != 0 || !g_file_get_contents(staged->path, &text, &length, NULL))
        return false;
    // The parser read the file before the drafts did, so equal bytes are not proof enough.
    int64_t changed_at = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
    Slice original = draft_original(staged->draft);
    return (changed_at <= read_at || changed_at > g_get_real_time()) && length == original.length &&
           memcmp(text, original.text, length) == 0;
}

// Closes the descriptor.
static bool write_content(int descriptor, const GString *text)
{
    size_t done = 0;
    for (ssize_t count;
         done < text->len && (count = write(descriptor, text->str + done, text->len - done)) > 0;)
        done += count;
    bool written = done == text->len && ftruncate(descriptor, text->len) == 0 && fsync(descriptor) == 0;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return written;
}

// The access control list is one of them. The new file may have inherited one that the old one lacks.
static bool copy_attributes(const char *path, int descriptor)
{
    enum { LARGEST = 65536 }; // of a list of names, and of a value
    char names[LARGEST], value[LARGEST];
    ssize_t length = listxattr(path, names, LARGEST);
    if (length < 0)
        return errno == ENOTSUP;
    if (fremovexattr(descriptor, "system.posix_acl_access") != 0 && errno != ENODATA && errno != ENOTSUP)
        return false;
    for (const char *name = names; name < names + length; name += strlen(name) + 1) {
        ssize_t size = getxattr(path, name, value, LARGEST);
        if (size < 0 || fsetxattr(descriptor, name, value, size, 0) != 0)
            return false;
    }
    return true;
}

static bool stage(Staged *staged)
{
    struct stat status;
    staged->path = realpath(staged->draft->file, NULL);
    if (!staged->path || stat(staged->path, &status) != 0)
        return false;

    g_autofree char *folder = g_path_get_dirname(staged->path);
    g_autofree char *temporary = g_build_filename(folder, ".cllint-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return false;
    staged->temporary = g_steal_pointer(&temporary);
    staged->in_place = status.st_nlink > 1 || fchown(descriptor, status.st_uid, status.st_gid) != 0 ||
                       !copy_attributes(staged->path, descriptor);
    return write_content(descriptor, staged->draft->text) &&
           chmod(staged->temporary, staged->in_place ? S_IRUSR | S_IWUSR : status.st_mode & 07777) == 0;
}

// Writes into reserved room, so that a full disk changes nothing.
static bool overwrite(const Staged *staged)
{
    int descriptor = open(staged->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    if (fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, staged->draft->text->len + 1) != 0 &&
        errno != EOPNOTSUPP) {
        close(descriptor);
        return false;
    }
    return write_content(descriptor, staged->draft->text);
}

static bool commit(Staged *staged)
{
    bool done = staged->in_place ? overwrite(staged) : rename(staged->temporary, staged->path) == 0;
    if (!done)
        complain("cannot replace %s: %s; the fixed text is in %s", staged->path, g_strerror(errno),
                 staged->temporary);
    if (!done || !staged->in_place)
        g_clear_pointer(&staged->temporary, g_free);
    return done;
}

static bool save_all(Staged *files, guint count, int64_t read_at)
{
    for (guint i = 0; i < count; i++) {
        if (!stage(&files[i])) {
            complain("cannot write %s: %s; no file was changed", files[i].draft->file, g_strerror(errno));
            return false;
        }
    }
    for (guint i = 0; i < count; i++) {
        if (!is_as_read(&files[i], read_at)) {
            complain("%s has changed since it was read, so no file was changed; run again",
                     files[i].draft->file);
            return false;
        }
    }
    bool saved = true;
    for (guint i = 0; i < count; i++)
        saved &= commit(&files[i]);
    return saved;
}

bool drafts_save(const GPtrArray *drafts, int64_t read_at)
{
    // Ctrl-C waits until no temporary file is left.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    Staged *files = g_new0(Staged, drafts->len);
    for (guint i = 0; i < drafts->len; i++)
        files[i].draft = drafts->pdata[i];
    bool saved = save_all(files, drafts->len, read_at);
    for (guint i = 0; i < drafts->len; i++) {
        if (files[i].temporary)
            unlink(files[i].temporary);
        g_free(files[i].temporary);
        free(files[i].path);
    }
    g_free(files);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return saved;
}
