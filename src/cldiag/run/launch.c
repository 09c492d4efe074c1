// Starts a program, passes signals on to it, and waits. Both GLib's spawning and posix_spawn change which
// signals the program ignores, so this forks.
#include "cldiag/run/launch.h"

#include "report/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t held_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaddset(&set, numbers[i]);
    return set;
}

sigset_t launch_hold_signals(void)
{
    sigset_t held = held_signals(), before;
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the program's status would be lost
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

// A signal does not say whether it was sent to cldiag or to its whole process group, which has the program
// too. So another member of the group, which nobody would signal by itself, is asked whether it got one.
typedef struct {
    pid_t pid;
    int socket;
} Bystander;

static _Noreturn void stand_by(int socket)
{
    prctl(PR_SET_NAME, "bystander"); // out of the way of pkill
    memset(program_invocation_name, ' ', strlen(program_invocation_name));
    for (int number; recv(socket, &number, sizeof number, 0) > 0;) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, number);
        bool got_it = sigtimedwait(&set, NULL, &(struct timespec){.tv_nsec = 10 * 1000 * 1000}) > 0;
        send(socket, &got_it, sizeof got_it, MSG_NOSIGNAL);
    }
    _exit(0);
}

static Bystander bystander_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (Bystander){-1, -1};
    Bystander bystander = {fork(), ends[0]};
    close(ends[bystander.pid != 0]);
    if (bystander.pid == 0)
        stand_by(ends[1]);
    return bystander;
}

static void bystander_stop(Bystander bystander)
{
    close(bystander.socket);
    if (bystander.pid > 0)
        waitpid(bystander.pid, NULL, 0);
}

static bool went_to_group(Bystander bystander, int number)
{
    bool got_it = false;
    if (bystander.socket >= 0 && send(bystander.socket, &number, sizeof number, MSG_NOSIGNAL) > 0)
        recv(bystander.socket, &got_it, sizeof got_it, 0);
    return got_it;
}

// Orphans that cldiag has adopted end here too.
static int wait_for(pid_t pid, Bystander bystander)
{
    sigset_t held = held_signals();
    int status = 0;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) != pid && ended >= 0;) {
        siginfo_t info;
        if (ended || sigwaitinfo(&held, &info) <= 0 || info.si_signo == SIGCHLD)
            continue;
        bool has_it = went_to_group(bystander, info.si_signo) && getpgid(pid) == getpgrp();
        if (!has_it && info.si_pid != pid)
            kill(pid, info.si_signo);
    }
    return status;
}

// Gives the reason why it could not be started, or 0. A successful exec closes the pipe unwritten.
static int start(char **argv, char **environment, const sigset_t *mask, pid_t *pid)
{
    int ends[2], error = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    *pid = fork();
    if (*pid == 0) {
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvpe(argv[0], argv, environment);
        _exit(write(ends[1], &errno, sizeof errno) < 0);
    }
    error = *pid < 0 ? errno : 0;
    close(ends[1]);
    if (read(ends[0], &error, sizeof error) > 0)
        waitpid(*pid, NULL, 0);
    close(ends[0]);
    return error;
}

bool launch(char **argv, char **environment, const sigset_t *mask, Launched *launched)
{
    Bystander bystander = bystander_start();
    gint64 began = g_get_monotonic_time();
    int error = start(argv, environment, mask, &launched->pid);
    int status = error ? 0 : wait_for(launched->pid, bystander);
    launched->nanoseconds = (g_get_monotonic_time() - began) * 1000;
    bystander_stop(bystander);
    if (error) {
        complain("cannot run '%s': %s", argv[0], g_strerror(error));
        return false;
    }
    launched->ending = WIFSIGNALED(status) ? (Ending){ENDING_SIGNAL, WTERMSIG(status)}
                                           : (Ending){ENDING_EXIT, WEXITSTATUS(status)};
    return true;
}
