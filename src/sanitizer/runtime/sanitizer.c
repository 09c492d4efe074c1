// The dispatch table, and the state that all parts share.
#include "sanitizer/runtime/runtime.h"

#include <stdio.h>

const cl_icd_dispatch *below;
SanitizerHost host;
atomic_bool has_user_events, has_unseen_commands, has_unseen_arguments;

// A driver may run a callback within the call that we make.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void sanitizer_lock(void)
{
    pthread_mutex_lock(&lock);
}

void sanitizer_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void *allocate(size_t size)
{
    void *bytes = calloc(size ? size : 1, 1);
    if (!bytes) {
        fputs("cldiag: the sanitizer is out of memory\n", stderr);
        abort();
    }
    return bytes;
}

static cl_event create_user_event(cl_context context, cl_int *status)
{
    has_user_events = true;
    return below->clCreateUserEvent(context, status);
}

void sanitizer_note_extension(const char *name)
{
    has_unseen_arguments = has_unseen_arguments || strstr(name, "SetKernel");
    has_unseen_commands = has_unseen_commands || strstr(name, "Enqueue");
    if (!strstr(name, "NDRangeKernel"))
        return;
    static Told *told;
    sanitizer_lock();
    tell_coverage(&told, (KernelCoverage){name, host.mark_call(), false, "an extension launches it"});
    sanitizer_unlock();
}

const cl_icd_dispatch *sanitizer_wrap(const cl_icd_dispatch *next, const SanitizerHost *given)
{
    static cl_icd_dispatch table;
    below = next;
    host = *given;
    cl_icd_dispatch ours = {.clCreateUserEvent = create_user_event};
    wrap_programs(&ours);
    wrap_kernels(&ours);
    wrap_memory(&ours);
    wrap_launches(&ours);
    for (size_t i = 0; i < sizeof table / sizeof(void *); i++) {
        void *theirs = ((void *const *)next)[i], *wrapper = ((void **)&ours)[i];
        ((void **)&table)[i] = theirs && wrapper ? wrapper : theirs;
    }
    return &table;
}
