#include "project/workers/workers.h"

#include "project/error.h"
#include "project/workers/message.h"
#include "project/workers/scratch.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOADER_FAILED = 127 };

#ifdef __SANITIZE_ADDRESS__
static const GSpawnFlags QUIET = 0;
#else
// What libclang prints as it crashes is of no use to the user, and quotes their text unescaped.
static const GSpawnFlags QUIET = G_SPAWN_STDERR_TO_DEV_NULL;
#endif

typedef struct {
    GPid pid;
    int socket;
    bool has_answered;
} Worker;

struct Workers {
    char *program, *folder;
    bool is_scratch;
    GAsyncQueue *idle; // of Worker; its lock guards `folder` too
};

Workers *workers_new(const char *program, const char *folder)
{
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){g_strdup(program), g_strdup(folder), .idle = g_async_queue_new()};
    return workers;
}

static void prepare_folder(Workers *workers)
{
    g_async_queue_lock(workers->idle);
    if (!workers->folder || g_mkdir_with_parents(workers->folder, 0700) != 0 ||
        access(workers->folder, W_OK) != 0) {
        g_free(workers->folder);
        workers->folder = g_dir_make_tmp("cllint-XXXXXX", NULL);
        workers->is_scratch = workers->folder != NULL;
    }
    g_async_queue_unlock(workers->idle);
}

static Worker *start_worker(Workers *workers, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        project_fail(error, "cannot start the parser: %s", g_strerror(errno));
        return NULL;
    }
    prepare_folder(workers);
    const char *argv[] = {workers->program, workers->folder, workers->is_scratch ? "--scratch" : NULL, NULL};
    Worker worker = {.socket = ends[0]};
    // Everything is opened close-on-exec, and leaving it at that lets GLib spawn with no fork.
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL | QUIET;
    bool started =
        g_spawn_async_with_pipes_and_fds(NULL, argv, NULL, flags, NULL, NULL, -1, -1, -1, &ends[1],
                                         (int[]){WORKER_SOCKET}, 1, &worker.pid, NULL, NULL, NULL, error);
    close(ends[1]);
    if (started)
        return g_memdup2(&worker, sizeof worker);
    close(ends[0]);
    g_prefix_error(error, "cannot start the parser: ");
    return NULL;
}

// Gives the worker's wait status.
static int stop_worker(Worker *worker)
{
    int status = 0;
    close(worker->socket);
    waitpid(worker->pid, &status, 0);
    g_free(worker);
    return status;
}

static void explain_death(const Workers *workers, int status, unsigned seconds, GError **error)
{
    if (WIFSIGNALED(status)) {
        project_fail(error, "the parser crashed (%s)", g_strsignal(WTERMSIG(status)));
        return;
    }
    switch (WEXITSTATUS(status)) {
    case WORKER_OUT_OF_TIME:
        project_fail(error, "parsing it takes more than %u seconds, as when a macro or a template explodes",
                     seconds);
        break;
    case WORKER_OUT_OF_MEMORY:
        project_fail(error, "parsing it takes more than %d MiB of memory", WORKER_MEMORY_MIB);
        break;
    case WORKER_OUT_OF_STACK:
        project_fail(error, "its nesting is too deep for the compiler's stack; the limit is %d levels",
                     IR_MAX_DEPTH);
        break;
    case WORKER_STUCK:
        project_fail(error, "the parser is stuck, as it is when a file includes a pipe or a device");
        break;
    case LOADER_FAILED:
        project_fail(error, "%s cannot load libclang; run it to see why", workers->program);
        break;
    default:
        project_fail(error, "the parser stopped with status %d", WEXITSTATUS(status));
    }
}

static GByteArray *encode_request(const ParseRequest *request, unsigned seconds)
{
    g_autofree char *language = g_strdup_printf("%u", request->language);
    g_autofree char *files_to_come = g_strdup_printf("%u", request->files_to_come);
    g_autofree char *limit = g_strdup_printf("%u", seconds);
    const char *words[REQUEST_WORDS] = {
        [REQUEST_FILE] = request->file,
        [REQUEST_LANGUAGE] = language,
        [REQUEST_HAS_TEXT] = request->text ? "1" : "0",
        [REQUEST_FILES_TO_COME] = files_to_come,
        [REQUEST_MAY_PUT_OFF] = request->may_put_off ? "1" : "0",
        [REQUEST_SECONDS] = limit,
    };
    GByteArray *message = g_byte_array_new();
    message_put_list(message, words, REQUEST_WORDS);
    message_put_list(message, request->flags, g_strv_length((char **)request->flags));
    message_put_shared(message, request->shared);
    const Overlays *overlays = &request->overlays;
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t index = 0; index < overlays->count; index++) {
        g_ptr_array_add(list, g_strdup(overlays->items[index].file));
        g_ptr_array_add(list, g_strdup_printf("%zu", overlays->items[index].text.length));
    }
    message_put_list(message, (const char *const *)list->pdata, list->len);
    for (uint32_t index = 0; index < overlays->count; index++) {
        Slice text = overlays->items[index].text;
        g_byte_array_append(message, (const uint8_t *)text.text, text.length);
    }
    return g_byte_array_append(message, (const uint8_t *)request->text, request->length);
}

static GBytes *ask(Workers *workers, Worker *worker, const GByteArray *message, unsigned seconds,
                   GError **error)
{
    if (!worker && !(worker = start_worker(workers, error)))
        return NULL;
    GBytes *reply = message_send(worker->socket, message) ? message_receive(worker->socket) : NULL;
    if (reply) {
        worker->has_answered = true;
        g_async_queue_push_front(workers->idle, worker);
        return reply;
    }
    // An earlier file may have left the worker in a bad state. Only a fresh one's death is this file's fault,
    // or the result would depend on the order of the work.
    bool was_used = worker->has_answered;
    int status = stop_worker(worker);
    if (was_used && (WIFSIGNALED(status) || WEXITSTATUS(status) == WORKER_OUT_OF_MEMORY))
        return ask(workers, NULL, message, seconds, error);
    explain_death(workers, status, seconds, error);
    return NULL;
}

GBytes *workers_parse(Workers *workers, const ParseRequest *request, unsigned seconds, GError **error)
{
    g_autoptr(GByteArray) message = encode_request(request, seconds);
    return ask(workers, g_async_queue_try_pop(workers->idle), message, seconds, error);
}

void workers_free(Workers *workers)
{
    // All are told first, so that they leave side by side.
    g_autoptr(GPtrArray) leaving = g_ptr_array_new();
    for (Worker *worker; (worker = g_async_queue_try_pop(workers->idle));) {
        shutdown(worker->socket, SHUT_RDWR);
        g_ptr_array_add(leaving, worker);
    }
    for (unsigned index = 0; index < leaving->len; index++)
        stop_worker(leaving->pdata[index]);
    if (workers->is_scratch)
        scratch_remove(workers->folder);
    g_async_queue_unref(workers->idle);
    g_free(workers->program);
    g_free(workers->folder);
    g_free(workers);
}
