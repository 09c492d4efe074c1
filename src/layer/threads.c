// Stands in for libc's locks, waits and joins, only to note how many calls had begun by then. A wait on a
// condition variable needs no stand-in, since its lock is held afterwards.
#include "layer/threads.h"

#include "layer/entry.h"
#include "layer/log.h"
#include "layer/provider.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

static atomic_size_t calls_begun;
static atomic_size_t latest_start; // 1 + the calls that had begun when a thread was last started
static uint32_t thread_count;      // of those that have made a call

static THREAD_LOCAL struct {
    uint32_t number; // from 1; 0 before its first call
    int locks;
    size_t acquired_at;
    bool is_exiting, is_looking_up;
} self;

// NULL within the look-up itself, where an allocator may take a lock before there is a second thread.
static void *next_function(void *_Atomic *known, const char *name)
{
    if (!atomic_load_explicit(known, memory_order_relaxed) && !self.is_looking_up) {
        self.is_looking_up = true;
        *known = libc_dlsym(RTLD_NEXT, name);
        self.is_looking_up = false;
    }
    return atomic_load_explicit(known, memory_order_relaxed);
}

static int acquired(int result, int locks)
{
    if (!is_inside_call()) {
        self.acquired_at = atomic_load_explicit(&calls_begun, memory_order_relaxed);
        self.locks += result == 0 && self.locks + locks >= 0 ? locks : 0;
    }
    return result;
}

#define STAND_IN(name, locks, parameters, ...)                  \
    EXPORTED int name parameters                                \
    {                                                           \
        static void *_Atomic known;                             \
        __typeof__(name) *next = next_function(&known, #name);  \
        return next ? acquired(next(__VA_ARGS__), (locks)) : 0; \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
STAND_IN(pthread_mutex_lock, 1, (pthread_mutex_t * mutex), mutex)
STAND_IN(pthread_mutex_trylock, 1, (pthread_mutex_t * mutex), mutex)
STAND_IN(pthread_mutex_unlock, -1, (pthread_mutex_t * mutex), mutex)
STAND_IN(pthread_rwlock_unlock, 0, (pthread_rwlock_t * lock), lock)
STAND_IN(pthread_rwlock_wrlock, 0, (pthread_rwlock_t * lock), lock)
STAND_IN(pthread_barrier_wait, 0, (pthread_barrier_t * barrier), barrier)
STAND_IN(pthread_join, 0, (pthread_t thread, void **result), thread, result)
STAND_IN(sem_wait, 0, (sem_t * semaphore), semaphore)
STAND_IN(sem_trywait, 0, (sem_t * semaphore), semaphore)

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                            void *data)
{
    static void *_Atomic known;
    if (!is_inside_call())
        latest_start = calls_begun + 1;
    __typeof__(pthread_create) *next = next_function(&known, "pthread_create");
    return next(thread, attributes, run, data);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void threads_note_exit(void)
{
    self.is_exiting = true;
}

void threads_log(const Intercepted *call, bool has_details)
{
    atomic_store_explicit(&calls_begun, call->number + 1, memory_order_relaxed);
    if (!self.number) {
        self.number = ++thread_count;
        if (latest_start > self.acquired_at)
            self.acquired_at = latest_start - 1;
    }
    if (thread_count == 1 && !self.is_exiting)
        return;
    // Where no thread was seen to start, these stand-ins are not in the program's way.
    bool is_ordered = self.locks || !latest_start || self.acquired_at > call->number;
    if (!has_details)
        log_text("", 0);
    log_number(self.number - 1);
    log_number(is_ordered ? 0 : call->number - self.acquired_at);
    log_number(self.is_exiting);
}
