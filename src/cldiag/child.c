// Runs a job in a child process, which sends tagged messages back through a pipe.
#include "cldiag/child.h"

#include "report/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TAG_STEP = -1, TAG_ALIVE = -2, TAG_FAILED = -3, TAG_FINISHED = -4, TAG_PAUSED = -5 };

typedef struct {
    gint64 tag;
    size_t size;
} Header;

struct Child {
    FILE *pipe;
};

// The parent's side.
struct Listener {
    const Job *job;
    int pipe;
    pid_t pid;
    bool paused;
    ChildEnd end;
    char *step, *failure;
};

void child_send(Child *child, int tag, const void *bytes, size_t size)
{
    Header header = {tag, size};
    fwrite(&header, sizeof header, 1, child->pipe);
    if (size)
        fwrite(bytes, size, 1, child->pipe);
    fflush(child->pipe);
}

G_GNUC_PRINTF(3, 0) static void send_text(Child *child, int tag, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    child_send(child, tag, text, strlen(text));
}

void child_step(Child *child, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_text(child, TAG_STEP, format, arguments);
    va_end(arguments);
}

void child_alive(Child *child)
{
    child_send(child, TAG_ALIVE, NULL, 0);
}

bool child_pause(Child *child)
{
    char byte;
    child_send(child, TAG_PAUSED, NULL, 0);
    return TEMP_FAILURE_RETRY(read(fileno(child->pipe), &byte, 1)) == 1;
}

void child_fail(Child *child, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    send_text(child, TAG_FAILED, format, arguments);
    va_end(arguments);
    _exit(1);
}

G_NORETURN static void be_child(const Job *job, pid_t parent, int pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(STDERR_FILENO, STDOUT_FILENO);

    Child child = {fdopen(pipe, "w")};
    job->run(&child, job->data);
    fflush(stdout);
    child_send(&child, TAG_FINISHED, NULL, 0);
    _exit(0); // a driver's exit handlers are one more place to hang
}

static bool read_fully(Listener *listener, void *bytes, size_t size)
{
    int milliseconds = MIN(listener->job->timeout, G_MAXINT / 1000) * 1000;
    for (size_t done = 0; done < size;) {
        int ready = poll(&(struct pollfd){listener->pipe, POLLIN}, 1, milliseconds);
        ssize_t count = ready > 0 ? read(listener->pipe, (char *)bytes + done, size - done) : ready;
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0) {
            listener->end = ready ? CHILD_CRASHED : CHILD_HUNG;
            return false;
        }
        done += count;
    }
    return true;
}

// Says whether more messages will come.
static bool handle(Listener *listener, Header header, const char *bytes)
{
    const Job *job = listener->job;
    switch (header.tag) {
    case TAG_ALIVE:
        return true;
    case TAG_PAUSED:
        listener->paused = true;
        return false;
    case TAG_FINISHED:
        listener->end = CHILD_FINISHED;
        return false;
    case TAG_FAILED:
        listener->end = CHILD_FAILED;
        listener->failure = g_strdup(bytes);
        return false;
    case TAG_STEP:
        g_free(listener->step);
        listener->step = g_strdup(bytes);
        if (job->title)
            progress_show("%s: %s", job->title, listener->step);
        return true;
    default:
        progress_clear(); // the receiver may print
        job->receive(header.tag, bytes, header.size, job->data);
        return true;
    }
}

static bool listen_once(Listener *listener)
{
    Header header;
    if (!read_fully(listener, &header, sizeof header))
        return false;
    char *bytes = g_malloc0(header.size + 1);
    bool more = read_fully(listener, bytes, header.size) && handle(listener, header, bytes);
    g_free(bytes);
    return more;
}

static char *describe_end(const Listener *listener, int status)
{
    const char *step = listener->step ? listener->step : "starting";
    if (listener->end == CHILD_FINISHED || listener->end == CHILD_FAILED)
        return g_strdup(listener->failure);
    if (listener->end == CHILD_HUNG)
        return g_strdup_printf("hung for %d s while %s", listener->job->timeout, step);
    if (WIFSIGNALED(status))
        return g_strdup_printf("crashed (%s) while %s", g_strsignal(WTERMSIG(status)), step);
    return g_strdup_printf("exited with status %d while %s", WEXITSTATUS(status), step);
}

Listener *child_start(const Job *job)
{
    int ends[2] = {-1, -1};
    fflush(NULL);
    pid_t parent = getpid();
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid == 0) {
        close(ends[0]);
        be_child(job, parent, ends[1]);
    }

    Listener *listener = g_new(Listener, 1);
    *listener = (Listener){job, ends[0], pid};
    if (pid < 0) {
        listener->end = CHILD_FAILED;
        listener->failure = g_strdup_printf("cannot start a process: %s", g_strerror(errno));
    }
    close(ends[1]);
    return listener;
}

void child_release(Listener *listener)
{
    if (listener->paused)
        send(listener->pipe, "", 1, MSG_NOSIGNAL);
    listener->paused = false;
}

bool child_resume(Listener *listener)
{
    child_release(listener);
    while (listener->pid > 0 && listen_once(listener))
        continue;
    return listener->paused;
}

ChildEnd child_stop(Listener *listener, char **why)
{
    progress_clear();
    int status = 0;
    if (listener->pid > 0) {
        kill(listener->pid, SIGKILL); // one that is already dying keeps its own status
        waitpid(listener->pid, &status, 0);
    }
    close(listener->pipe);

    ChildEnd end = listener->end;
    *why = describe_end(listener, status);
    g_free(listener->step);
    g_free(listener->failure);
    g_free(listener);
    return end;
}

ChildEnd child_run(const Job *job, char **why)
{
    Listener *listener = child_start(job);
    child_resume(listener);
    return child_stop(listener, why);
}
