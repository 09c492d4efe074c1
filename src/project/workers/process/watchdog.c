// Time is the processor's, so that a busy machine gives the same results as an idle one.
#include "project/workers/process/watchdog.h"

#include "project/workers/message.h"
#include "project/workers/scratch.h"

#include <poll.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 20 };
static const double LEAST_PROGRESS = 0.001; // seconds

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds_worked(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID) - seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static long peak_mib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

static bool wait_for_hang_up(void)
{
    return poll(&(struct pollfd){.fd = WORKER_SOCKET}, 1, 1000 / TICKS_PER_SECOND) > 0;
}

static void *watch(void *data)
{
    Watchdog *watchdog = data;
    unsigned watched = 0, idle_ticks = 0;
    double began = 0, progressed = 0;
    while (!wait_for_hang_up()) {
        unsigned request = watchdog->request;
        double now = seconds_worked();
        if (!request || request != watched)
            began = now;
        if (!request || request != watched || now > progressed + LEAST_PROGRESS) {
            progressed = now;
            idle_ticks = 0;
        }
        watched = request;
        if (peak_mib() > WORKER_MEMORY_MIB)
            _exit(WORKER_OUT_OF_MEMORY);
        if (now - began > watchdog->seconds)
            _exit(WORKER_OUT_OF_TIME);
        if (++idle_ticks > WORKER_IDLE_SECONDS * TICKS_PER_SECOND)
            _exit(WORKER_STUCK);
    }
    // An idle main thread sees the end of its input and leaves, unless it first finds a last request there.
    while (!watchdog->request)
        g_usleep(G_USEC_PER_SEC / TICKS_PER_SECOND);
    if (watchdog->scratch)
        scratch_remove(watchdog->scratch);
    _exit(0);
}

void watchdog_start(Watchdog *watchdog)
{
    g_thread_unref(g_thread_new("watchdog", watch, watchdog));
}
