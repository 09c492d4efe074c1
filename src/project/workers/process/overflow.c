#include "project/workers/process/overflow.h"

#include "project/workers/message.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HANDLER_STACK_BYTES = 64 << 10, LARGEST_FRAME = 1 << 20 };

// A signal handler can be given nothing else.
static struct {
    uintptr_t top, reach;
    struct sigaction previous;
    char stack[HANDLER_STACK_BYTES];
} watch;

static void on_fault(int number, siginfo_t *fault, G_GNUC_UNUSED void *context)
{
    if (watch.top - (uintptr_t)fault->si_addr < watch.reach)
        _exit(WORKER_OUT_OF_STACK);
    if (watch.previous.sa_handler == SIG_DFL || watch.previous.sa_flags & SA_SIGINFO)
        sigaction(number, &watch.previous, NULL); // the fault then comes again
    else
        watch.previous.sa_handler(number);
}

void overflow_watch(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    watch.top = (uintptr_t)__builtin_frame_address(0);
    watch.reach = MIN(limit.rlim_cur, (rlim_t)WORKER_MEMORY_MIB << 20) + LARGEST_FRAME;
    sigaltstack(&(stack_t){.ss_sp = watch.stack, .ss_size = sizeof watch.stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &watch.previous);
}
