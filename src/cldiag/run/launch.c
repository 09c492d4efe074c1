// Starts a program, passes signals on to it, and waits. Both GLib's spawning and posix_spawn change which
// signals the program ignores, so this forks.
#include "cldiag/run/launch.h"

#include "report/terminal.h"

#include <errno.h>
#include <fcntl.h>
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

static int wait_for(pid_t pid)
{
    sigset_t held = held_signals();
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        siginfo_t info;
        // The terminal sends its signals to the program as well.
        if (sigwaitinfo(&held, &info) > 0 && info.si_signo != SIGCHLD && info.si_code != SI_KERNEL &&
            info.si_pid != pid)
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
    gint64 began = g_get_monotonic_time();
    int error = start(argv, environment, mask, &launched->pid);
    if (error) {
        complain("cannot run '%s': %s", argv[0], g_strerror(error));
        return false;
    }
    int status = wait_for(launched->pid);
    launched->nanoseconds = (g_get_monotonic_time() - began) * 1000;
    launched->ending = WIFSIGNALED(status) ? (Ending){ENDING_SIGNAL, WTERMSIG(status)}
                                           : (Ending){ENDING_EXIT, WEXITSTATUS(status)};
    return true;
}
