#include "cllint/lsp/analyser.h"

#include "base/path.h"
#include "cllint/lsp/features.h"
#include "cllint/lsp/watcher.h"
#include "project/workers/workers.h"
#include "report/terminal.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL = 100000 }; // microseconds

typedef struct {
    Editor *editor;
    Channel channel;
    int watcher, newest_watch;
    Workers *workers;
    Arguments arguments; // the editor's, with the workspace's paths

    GMutex lock; // for what threads say during a pass
    GString *errors;
    int64_t progressed;
} Analyser;

typedef struct {
    Setup setup;
    Pass *pass; // NULL where it failed
} Check;

static void send(Analyser *analyser, cJSON *message)
{
    channel_put(&analyser->channel, message);
    channel_flush(&analyser->channel);
}

static void capture_output(const char *text, bool is_progress, void *data)
{
    Analyser *analyser = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&analyser->lock);
    int64_t now = g_get_monotonic_time();
    if (!is_progress) {
        g_string_append(analyser->errors, text);
    } else if (*text && now > analyser->progressed + PROGRESS_INTERVAL) {
        analyser->progressed = now;
        cJSON *message = cJSON_CreateObject();
        json_add_text(message, "progress", text);
        send(analyser, message);
    }
}

// A document that is as it was saved needs no overlay, and then shares the command's entries in the cache.
static void list_unsaved(const Editor *editor, Setup *setup)
{
    g_autoptr(GList) documents = g_hash_table_get_values(editor->documents);
    for (const GList *each = documents; each; each = each->next) {
        const Document *document = each->data;
        Slice text = {document->text->str, document->text->len};
        g_autofree char *saved = NULL;
        size_t length;
        if (!g_file_test(document->file, G_FILE_TEST_IS_REGULAR) ||
            !g_file_get_contents(document->file, &saved, &length, NULL) || length != text.length ||
            memcmp(saved, text.text, length) != 0)
            LIST_PUSH(&setup->arena, &setup->unsaved, (Overlay){document->file, text});
    }
}

static char **texts_of(const cJSON *array)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (const cJSON *item = array->child; item; item = item->next)
        g_strv_builder_add(texts, item->valuestring);
    return g_strv_builder_end(texts);
}

static void check_clear(Check *check)
{
    g_clear_pointer(&check->pass, pass_free);
    setup_clear(&check->setup);
    *check = (Check){0};
}

// `focus` may be NULL.
static void run_check(Analyser *analyser, Check *check, const cJSON *focus)
{
    check_clear(check);
    g_string_truncate(analyser->errors, 0);
    if (!*analyser->arguments.paths || !setup_init(&check->setup, &analyser->arguments))
        return;
    check->setup.project.kept_workers = &analyser->workers;
    list_unsaved(analyser->editor, &check->setup);
    check->setup.focus = focus ? texts_of(focus) : NULL;
    check->pass = pass_run(&check->setup, (Overlays){0});
    g_clear_pointer(&check->setup.focus, g_strfreev);
}

static cJSON *failure_json(const Analyser *analyser)
{
    cJSON *outcome = cJSON_CreateObject();
    const char *errors = g_strchomp(analyser->errors->str);
    json_add_text(outcome, "summary", *errors ? errors : NULL);
    // A folder with no C in it is no trouble to someone who is editing none.
    g_autoptr(GList) files = g_hash_table_get_keys(analyser->editor->documents);
    for (const GList *file = files; file; file = file->next)
        for (char **path = analyser->arguments.paths; *path; path++)
            if (!JSON_AT(outcome, "trouble") && path_is_within(file->data, path_in(NULL, *path)))
                json_add_text(outcome, "trouble", errors);
    return outcome;
}

static cJSON *outcome_of(const Analyser *analyser, Check *check)
{
    View view = {analyser->editor, &check->setup, check->pass};
    return check->pass ? outcome_json(&view, analyser->errors->str) : failure_json(analyser);
}

// A file may have changed between its reading and the first watch on its folder, so it is read again.
static void watch_folders(Analyser *analyser, const Check *check)
{
    g_autoptr(GPtrArray) folders = check->pass ? project_folders(check->pass->project) : g_ptr_array_new();
    for (char **path = analyser->arguments.paths; *path; path++) {
        g_ptr_array_add(folders, *path);
        const char *config = config_find(path_in(NULL, *path));
        if (config)
            g_ptr_array_add(folders, (void *)path_parent(config));
    }
    if (check->setup.project.build_dir)
        g_ptr_array_add(folders, (void *)check->setup.project.build_dir);
    if (check->setup.baseline_path)
        g_ptr_array_add(folders, (void *)path_parent(check->setup.baseline_path));
    int newest = analyser->newest_watch;
    for (guint i = 0; i < folders->len; i++) {
        int watch = watcher_add(analyser->watcher, folders->pdata[i]);
        newest = MAX(newest, watch);
    }
    if (newest > analyser->newest_watch)
        send(analyser, cJSON_Parse("{\"again\": true}"));
    analyser->newest_watch = newest;
}

static void do_job(Analyser *analyser, Check *check, const cJSON *job)
{
    if (JSON_AT(job, "method")) {
        View view = {analyser->editor, &check->setup, check->pass};
        send(analyser, rpc_result(JSON_AT(job, "id"), feature_answer(&view, job)));
        return;
    }
    editor_catch_up(analyser->editor, JSON_AT(job, "documents"));
    g_strfreev(analyser->arguments.paths);
    analyser->arguments.paths = texts_of(JSON_AT(job, "paths"));
    run_check(analyser, check, JSON_AT(job, "focus"));
    if (check->pass && check->pass->is_focused) {
        cJSON *first_look = outcome_of(analyser, check);
        cJSON_AddItemReferenceToObject(first_look, "focus", JSON_AT(job, "focus"));
        send(analyser, first_look);
        run_check(analyser, check, NULL);
    }
    send(analyser, outcome_of(analyser, check));
    if (cJSON_IsTrue(JSON_AT(job, "watch")))
        watch_folders(analyser, check);
}

// Only the server writes to the editor, and no analyser outlives it.
static void detach(const char *folder)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (folder && chdir(folder) == 0)
        g_setenv("PWD", folder, true);
}

int analyser_run(Editor *editor, const char *folder, int socket, int watcher)
{
    detach(folder);
    Analyser analyser = {editor, channel_new(socket, socket), watcher, .arguments = *editor->arguments,
                         .errors = g_string_new(NULL)};
    analyser.arguments.paths = NULL;
    terminal_redirect(capture_output, &analyser);
    Check check = {0};
    while (channel_read(&analyser.channel)) {
        for (cJSON *job; channel_take(&analyser.channel, &job); cJSON_Delete(job))
            do_job(&analyser, &check, job);
    }
    check_clear(&check);
    g_clear_pointer(&analyser.workers, workers_free);
    g_strfreev(analyser.arguments.paths);
    g_string_free(analyser.errors, TRUE);
    channel_clear(&analyser.channel);
    return EXIT_CLEAN;
}
