#include "cllint/lsp/watcher.h"

#include "project/discover/paths.h"

#include <glib.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

int watcher_new(void)
{
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

int watcher_add(int watcher, const char *folder)
{
    return inotify_add_watch(watcher, folder, IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR);
}

static bool matters(const struct inotify_event *event)
{
    if (event->mask & (IN_Q_OVERFLOW | IN_ISDIR))
        return true;
    return event->len && (path_kind(event->name) != FILE_OTHER || g_str_has_suffix(event->name, ".json") ||
                          g_str_equal(event->name, ".gitignore"));
}

bool watcher_has_changes(int watcher)
{
    alignas(struct inotify_event) char bytes[1 << 14];
    ssize_t length = read(watcher, bytes, sizeof bytes);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        if (matters(event))
            return true;
        at += (ssize_t)(sizeof *event + event->len);
    }
    return false;
}
