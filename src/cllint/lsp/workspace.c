#include "cllint/lsp/workspace.h"

#include "base/path.h"
#include "cllint/lsp/analyser.h"
#include "cllint/lsp/features.h"
#include "cllint/lsp/watcher.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    // Microseconds. A save or a checkout is a burst of changes on disk.
    DISK_DELAY = 50000,
    // A new analyser has to load libclang again, so a stale job that is quick is left to end.
    GRACE = 80000,
    // Interned names and libclang's own memory are never freed, so an analyser does not live for ever.
    CHECKS_FOR_AN_ANALYSER = 500,
};

static void check_after(Workspace *workspace, int64_t delay)
{
    int64_t due = g_get_monotonic_time() + delay;
    workspace->check_due = workspace->check_due ? MIN(workspace->check_due, due) : due;
}

Workspace *workspace_new(Editor *editor, const char *folder, char **paths)
{
    Workspace *workspace = g_new(Workspace, 1);
    *workspace = (Workspace){
        editor, folder, paths, watcher_new(), .needs_watches = true, .results = {editor, .is_settled = true}};
    check_after(workspace, DISK_DELAY);
    return workspace;
}

void workspace_set_paths(Workspace *workspace, char **paths)
{
    if (!g_strv_equal((const char **)workspace->paths, (const char **)paths))
        workspace_note_change(workspace, NULL, CHANGE_OPEN);
    g_strfreev(workspace->paths);
    workspace->paths = paths;
}

size_t workspace_depth(const Workspace *workspace, const char *file)
{
    size_t depth = 0;
    for (char **path = workspace->paths; file && *path; path++)
        if (path_is_within(file, path_in(NULL, *path)))
            depth = MAX(depth, strlen(path_in(NULL, *path)));
    return depth;
}

static bool start_analyser(Workspace *workspace)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t pid = fork();
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0)
        exit(analyser_run(workspace->editor, workspace->folder, ends[1], workspace->watcher));
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    workspace->analyser = pid;
    workspace->channel = channel_new(ends[0], ends[0]);
    workspace->revision = workspace->editor->revision;
    workspace->checks = 0;
    return true;
}

// Its workers see their sockets close, and follow.
static void stop_analyser(Workspace *workspace)
{
    if (!workspace->analyser)
        return;
    if (workspace->job)
        kill(workspace->analyser, SIGKILL);
    shutdown(workspace->channel.input, SHUT_RDWR);
    waitpid(workspace->analyser, NULL, 0);
    close(workspace->channel.input);
    channel_clear(&workspace->channel);
    workspace->analyser = 0;
    workspace->job = JOB_NONE;
    workspace->kill_due = 0;
}

static void refuse(Workspace *workspace, GList *link, RpcError code, const char *message)
{
    editor_refuse(workspace->editor, JSON_AT(link->data, "id"), code, message);
    cJSON_Delete(link->data);
    g_queue_delete_link(&workspace->requests, link);
}

void workspace_free(Workspace *workspace)
{
    stop_analyser(workspace);
    end_progress(&workspace->results);
    while (workspace->requests.head)
        refuse(workspace, workspace->requests.head, RPC_CANCELLED, "the workspace was closed");
    close(workspace->watcher);
    g_strfreev(workspace->paths);
    cJSON_Delete(workspace->results.outcome);
    g_free(workspace);
}

static GList *first_waiting(const Workspace *workspace)
{
    return workspace->job == JOB_REQUEST ? workspace->requests.head->next : workspace->requests.head;
}

// An editor asks for completions once, and narrows them by itself as the word grows.
static void refuse_outdated(Workspace *workspace, const char *file)
{
    for (GList *link = first_waiting(workspace), *next; link; link = next) {
        next = link->next;
        if (request_file(JSON_AT(link->data, "params")) == file &&
            feature_find(JSON_TEXT(link->data, "method"))->answer != answer_completion)
            refuse(workspace, link, RPC_CONTENT_MODIFIED, "the document has changed");
    }
}

void workspace_note_change(Workspace *workspace, const char *file, ChangeKind kind)
{
    check_after(workspace, kind == CHANGE_ELSEWHERE ? DISK_DELAY : 0);
    workspace->needs_watches |= kind != CHANGE_EDIT;
    workspace->is_job_stale |= kind != CHANGE_ELSEWHERE;
    workspace->results.is_settled |= kind == CHANGE_OPEN;
    if (kind != CHANGE_EDIT)
        return;
    results_note_edit(&workspace->results, file);
    if (workspace->job)
        workspace->kill_due = workspace->job_began + GRACE;
    refuse_outdated(workspace, file);
}

void workspace_ask(Workspace *workspace, cJSON *request)
{
    g_queue_push_tail(&workspace->requests, request);
}

void workspace_cancel(Workspace *workspace, const cJSON *id)
{
    for (GList *link = first_waiting(workspace); link; link = link->next) {
        if (cJSON_Compare(JSON_AT(link->data, "id"), id, true)) {
            refuse(workspace, link, RPC_CANCELLED, "the request was cancelled");
            return;
        }
    }
}

// Where the analyser has died, workspace_listen() learns of it.
static void start_job(Workspace *workspace, Job job, cJSON *message)
{
    workspace->job = job;
    workspace->job_began = g_get_monotonic_time();
    workspace->is_job_stale = false;
    channel_put(&workspace->channel, message);
    channel_flush(&workspace->channel);
}

static void give_up(Workspace *workspace, const char *reason)
{
    end_progress(&workspace->results);
    editor_tell(workspace->editor, "window/showMessage", MESSAGE_ERROR, reason);
    while (workspace->requests.head)
        refuse(workspace, workspace->requests.head, RPC_INTERNAL_ERROR, reason);
}

static void start_check(Workspace *workspace)
{
    workspace->check_due = 0;
    if (workspace->checks >= CHECKS_FOR_AN_ANALYSER)
        stop_analyser(workspace);
    if (!workspace->analyser && !start_analyser(workspace)) {
        give_up(workspace, "cllint cannot start a process");
        return;
    }
    if (!workspace->results.outcome && *workspace->paths)
        show_progress(&workspace->results, "Reading the project");
    cJSON *job = cJSON_CreateObject();
    cJSON_AddItemToObject(job, "documents", editor_changes(workspace->editor, workspace->revision));
    cJSON *paths = cJSON_AddArrayToObject(job, "paths");
    for (char **path = workspace->paths; *path; path++)
        cJSON_AddItemToArray(paths, cJSON_CreateString(*path));
    cJSON_AddItemToObject(job, "focus", results_focus(&workspace->results));
    cJSON_AddBoolToObject(job, "watch", workspace->needs_watches);
    workspace->revision = workspace->editor->revision;
    workspace->checks++;
    start_job(workspace, JOB_CHECK, job);
}

int workspace_advance(Workspace *workspace)
{
    int64_t now = g_get_monotonic_time();
    if (workspace->kill_due && now >= workspace->kill_due) {
        if (workspace->job == JOB_REQUEST)
            refuse(workspace, workspace->requests.head, RPC_CONTENT_MODIFIED, "a document has changed");
        stop_analyser(workspace);
    }
    if (!workspace->job) {
        const cJSON *request = g_queue_peek_head(&workspace->requests);
        if (!request && !*workspace->paths && !workspace->results.outcome)
            workspace->check_due = 0;
        if (request && workspace->analyser && !workspace->check_due)
            start_job(workspace, JOB_REQUEST, cJSON_Duplicate(request, true));
        else if (request || (workspace->check_due && now >= workspace->check_due))
            start_check(workspace);
    }
    int64_t due = workspace->job ? workspace->kill_due : workspace->check_due;
    return due ? (int)((due - now) / 1000 + 1) : -1;
}

void workspace_polls(const Workspace *workspace, struct pollfd *polls)
{
    polls[0] = (struct pollfd){workspace->analyser ? workspace->channel.input : -1, POLLIN};
    polls[1] = (struct pollfd){workspace->watcher, POLLIN};
}

// Takes ownership of the message. True where there are new findings.
static bool on_analyser_message(Workspace *workspace, cJSON *message)
{
    Job job = workspace->job;
    bool has_findings = false;
    if (JSON_AT(message, "progress")) {
        show_progress(&workspace->results, JSON_TEXT(message, "progress"));
    } else if (JSON_AT(message, "again")) {
        check_after(workspace, DISK_DELAY);
    } else if (JSON_AT(message, "focus")) {
        has_findings = !workspace->is_job_stale;
        if (has_findings)
            results_take_first_look(&workspace->results, message, workspace->revision);
    } else {
        workspace->job = JOB_NONE;
        workspace->kill_due = 0;
        workspace->has_crashed = false;
        if (job == JOB_REQUEST) {
            end_progress(&workspace->results);
            cJSON_Delete(g_queue_pop_head(&workspace->requests));
            channel_put(&workspace->editor->channel, message);
            return false;
        }
        if (!workspace->is_job_stale) {
            workspace->needs_watches &= workspace->check_due != 0;
            results_take(&workspace->results, message, workspace->revision);
            return true;
        }
    }
    cJSON_Delete(message);
    return has_findings;
}

// A request that was under way is lost. A check is tried once more.
static void on_analyser_death(Workspace *workspace)
{
    static const char reason[] = "cllint crashed on this text; 'cllint .' may show why";
    Job job = workspace->job;
    stop_analyser(workspace);
    if (job == JOB_REQUEST)
        refuse(workspace, workspace->requests.head, RPC_INTERNAL_ERROR, reason);
    else if (job == JOB_CHECK && workspace->has_crashed)
        give_up(workspace, reason);
    else if (job == JOB_CHECK)
        check_after(workspace, 0);
    workspace->has_crashed = job == JOB_CHECK && !workspace->has_crashed;
}

bool workspace_listen(Workspace *workspace, const struct pollfd *polls)
{
    if (polls[1].revents && watcher_has_changes(workspace->watcher))
        workspace_note_change(workspace, NULL, CHANGE_ELSEWHERE);
    if (!polls[0].revents)
        return false;
    if (!channel_read(&workspace->channel)) {
        on_analyser_death(workspace);
        return false;
    }
    bool has_outcome = false;
    for (cJSON *message; channel_take(&workspace->channel, &message);)
        has_outcome |= on_analyser_message(workspace, message);
    return has_outcome;
}
