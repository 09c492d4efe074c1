#include "project/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>

typedef struct {
    void **items;
    unsigned count;
    atomic_uint next;
    void (*work)(void *item, void *data);
    void *data;
} Loop;

static void *take_items(void *data)
{
    Loop *loop = data;
    for (unsigned index; (index = loop->next++) < loop->count;)
        loop->work(loop->items[index], loop->data);
    return NULL;
}

// Under a cap on the address space, most of it is left for the work.
static unsigned most_threads(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? 1 + MIN(limit.rlim_cur / 4 / STACK_BYTES, INT_MAX) : 1;
}

void parallel_for(unsigned jobs, void **items, unsigned count, void (*work)(void *item, void *data),
                  void *data)
{
    Loop loop = {items, count, 0, work, data};
    jobs = MIN(MIN(jobs, count), most_threads());
    // GLib's threads cannot be given a stack.
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    g_autofree pthread_t *threads = g_new(pthread_t, jobs);
    unsigned started = 0;
    while (started + 1 < jobs && pthread_create(&threads[started], &attributes, take_items, &loop) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    take_items(&loop);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
