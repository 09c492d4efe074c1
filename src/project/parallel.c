#include "project/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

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

void parallel_for(unsigned jobs, void **items, unsigned count, void (*work)(void *item, void *data),
                  void *data)
{
    Loop loop = {items, count, 0, work, data};
    // GLib's threads cannot be given a stack.
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    g_autofree pthread_t *threads = g_new(pthread_t, MIN(jobs, count));
    unsigned started = 0;
    while (started + 1 < MIN(jobs, count) &&
           pthread_create(&threads[started], &attributes, take_items, &loop) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    take_items(&loop);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
