#include "project/discover/tracked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

struct Tracked {
    const char *repository;
    GHashTable *paths; // relative, with their folders; NULL until they are needed
};

Tracked *tracked_new(const char *repository)
{
    return g_memdup2(&(Tracked){repository}, sizeof(Tracked));
}

void tracked_free(Tracked *tracked)
{
    g_clear_pointer(&tracked->paths, g_hash_table_unref);
    g_free(tracked);
}

static void add_with_folders(GHashTable *paths, char *path)
{
    for (char *slash; g_hash_table_add(paths, g_strdup(path)) && (slash = strrchr(path, '/'));)
        *slash = 0;
}

// A repository's settings may name a monitor or a remote for git to run, so both are turned off.
static void ask_git(Tracked *tracked)
{
    const char *const command[] = {
        "git",      "--git-dir=.git", "--work-tree=.",      "-c", "core.fsmonitor=", "ls-files", "-z",
        "--cached", "--ignored",      "--exclude-standard", NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GIT_ALLOW_PROTOCOL", "", TRUE);
    GPid git;
    int output;
    if (!g_spawn_async_with_pipes(tracked->repository, (char **)command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL |
                                      G_SPAWN_DO_NOT_REAP_CHILD,
                                  NULL, NULL, &git, NULL, &output, NULL, NULL))
        return;
    FILE *stream = fdopen(output, "r");
    char *path = NULL;
    for (size_t room = 0; stream && getdelim(&path, &room, 0, stream) > 0;)
        add_with_folders(tracked->paths, path);
    free(path);
    g_clear_pointer(&stream, fclose);
    waitpid(git, NULL, 0);
}

bool is_tracked(Tracked *tracked, const char *path)
{
    if (!tracked->paths) {
        tracked->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        ask_git(tracked);
    }
    return g_hash_table_contains(tracked->paths, path + strlen(tracked->repository) + 1);
}
