// Finds cldiag's children in /proc. Waiting for them all would never end where the program starts a daemon.
#include "cldiag/run/orphans.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Also takes away those that have ended.
static gboolean has_children(void)
{
    pid_t ended;
    do
        ended = waitpid(-1, NULL, WNOHANG);
    while (ended > 0);
    return ended == 0;
}

// From each pid, as text, to its name.
static GHashTable *list_children(void)
{
    GHashTable *children = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GDir) processes = has_children() ? g_dir_open("/proc", 0, NULL) : NULL;
    for (const char *pid; processes && (pid = g_dir_read_name(processes));) {
        g_autofree char *path = g_build_filename("/proc", pid, "stat", NULL), *status = NULL;
        if (!g_ascii_isdigit(pid[0]) || !g_file_get_contents(path, &status, NULL, NULL))
            continue;
        const char *open = strchr(status, '('), *close = strrchr(status, ')'); // "12 (name) S 7 ..."
        if (open && close && strlen(close) > strlen(") S ") && atoi(close + strlen(") S ")) == getpid())
            g_hash_table_insert(children, g_strdup(pid), g_strndup(open + 1, close - open - 1));
    }
    return children;
}

GHashTable *orphans_adopt(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return list_children();
}

GPtrArray *orphans_left(GHashTable *earlier)
{
    enum { PATIENCE = G_USEC_PER_SEC, PAUSE = G_USEC_PER_SEC / 50 };
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (gint64 deadline = g_get_monotonic_time() + PATIENCE;; g_usleep(PAUSE)) {
        g_autoptr(GHashTable) children = list_children();
        g_ptr_array_set_size(names, 0);
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, children);
        for (void *pid, *name; g_hash_table_iter_next(&iterator, &pid, &name);)
            if (!g_hash_table_contains(earlier, pid))
                g_ptr_array_add(names, g_strdup_printf("'%s' (process %s)", (char *)name, (char *)pid));
        if (names->len == 0 || g_get_monotonic_time() >= deadline)
            return names;
    }
}
