#include "sanitizer/service/service.h"

#include "report/terminal.h"
#include "sanitizer/message.h"
#include "sanitizer/service/planner.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CACHE_DAYS = 30 };

static void trim_cache(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_stat(path, &status) == 0 && time(NULL) - status.st_mtime > CACHE_DAYS * 24 * 60 * 60)
            g_unlink(path);
    }
}

// NULL where none is wanted, or it cannot be written.
static char *open_cache(const ServiceOptions *options)
{
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "cllint", NULL);
    g_autofree char *folder =
        g_build_filename(options->cache_dir ? options->cache_dir : usual, "rewritten", NULL);
    if (options->no_cache || g_mkdir_with_parents(folder, 0700) != 0 || g_access(folder, W_OK) != 0)
        return NULL;
    trim_cache(folder);
    return g_steal_pointer(&folder);
}

// Each request gets a process, so that a crash costs one program, and builds on several threads overlap.
static _Noreturn void serve(const ServiceOptions *options, int listener)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, SIG_IGN);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(self ? self : "/");
    g_autofree char *rewriter = g_canonicalize_filename(REWRITER_PATH, home);
    g_autofree char *cache = open_cache(options);
    Planner planner = {rewriter, cache ? cache : options->folder, options->folder};
    for (int client; (client = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0 || errno == EINTR;) {
        if (client >= 0 && fork() == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            signal(SIGCHLD, SIG_DFL);
            planner_serve(&planner, client);
            _exit(0);
        }
        if (client >= 0)
            close(client);
    }
    _exit(1);
}

pid_t service_start(const ServiceOptions *options)
{
    int listener = service_listen(options->folder);
    pid_t service = listener < 0 ? -1 : fork();
    if (service == 0)
        serve(options, listener);
    if (service < 0)
        complain("cannot start the sanitizer's service in %s: %s", options->folder, g_strerror(errno));
    if (listener >= 0)
        close(listener);
    return service;
}

void service_stop(pid_t service)
{
    if (waitpid(service, NULL, WNOHANG) == 0 && kill(service, SIGKILL) == 0)
        waitpid(service, NULL, 0);
}
