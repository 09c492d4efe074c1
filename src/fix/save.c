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
#include <unistd.h>

typedef struct {
    const Draft *draft;
    char *path;      // past any symbolic link
    char *temporary; // the new content, beside it
    bool has_other_names;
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

static bool stage(Staged *staged)
{
    struct stat status;
    staged->path = realpath(staged->draft->file, NULL);
    if (!staged->path || stat(staged->path, &status) != 0)
        return false;
    staged->has_other_names = status.st_nlink > 1;

    g_autofree char *folder = g_path_get_dirname(staged->path);
    g_autofree char *temporary = g_build_filename(folder, ".cllint-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return false;
    staged->temporary = g_steal_pointer(&temporary);
    // Only root can give a file away, but a member of its group can keep that.
    G_GNUC_UNUSED bool owned = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                               fchown(descriptor, (uid_t)-1, status.st_gid) == 0;
    return write_content(descriptor, staged->draft->text) &&
           chmod(staged->temporary, status.st_mode & 07777) == 0;
}

// A rename would part a file from its hard links, so it is written in place, into reserved room.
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
    bool done = staged->has_other_names ? overwrite(staged) : rename(staged->temporary, staged->path) == 0;
    if (!done)
        complain("cannot replace %s: %s; the fixed text is in %s", staged->path, g_strerror(errno),
                 staged->temporary);
    if (!done || !staged->has_other_names)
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
