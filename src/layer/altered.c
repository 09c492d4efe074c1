// Keeps the altered objects in a tree, by handle. An entry lasts until its address is reused, since callbacks
// and events may outlive the last release.
#include "layer/altered.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// These must stay hidden even after the log has failed, so they have a lock of their own.
static struct {
    pthread_mutex_t lock;
    void *tree;
    atomic_uint released; // of the queues in it
} objects = {PTHREAD_MUTEX_INITIALIZER};

static void lock(void)
{
    pthread_mutex_lock(&objects.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&objects.lock);
}

static __attribute__((constructor)) void guard_forks(void)
{
    pthread_atfork(lock, unlock, unlock);
}

static uint64_t item_at(const void *items, size_t width, size_t index)
{
    uint64_t item = 0;
    memcpy(&item, (const char *)items + index * width, width);
    return item;
}

// The index of the key, or else of the closing zero.
static size_t find_key(const PropertyList *list, uint64_t key)
{
    size_t index = 0;
    for (uint64_t item; (item = item_at(list->storage, list->width, index)) && item != key;)
        index += 2;
    return index;
}

uint64_t list_value(const PropertyList *list, uint64_t key)
{
    return item_at(list->storage, list->width, find_key(list, key) + 1);
}

void list_add_bits(PropertyList *list, uint64_t key, uint64_t bits)
{
    char *pair = (char *)list->storage + find_key(list, key) * list->width;
    bits |= list_value(list, key);
    memcpy(pair, &key, list->width);
    memcpy(pair + list->width, &bits, list->width);
}

Altered *altered_new(Intercepted *call)
{
    bool has_list = api_param_index(call->function, ROLE_PROPERTIES) >= 0;
    const void *given = has_list ? (const void *)*argument(call, ROLE_PROPERTIES) : NULL;
    size_t count = 0, width = property_width(call->function);
    while (given && count < MAX_GIVEN_PROPERTIES && item_at(given, width, count))
        count += 2;
    Altered *altered = count < MAX_GIVEN_PROPERTIES ? calloc(1, sizeof *altered) : NULL;
    if (!altered)
        return NULL;
    altered->references = 1;
    altered->given.width = width;
    if (given) {
        altered->given_size = (count + 1) * width;
        memcpy(altered->given.storage, given, count * width);
    }
    return altered;
}

// An entry begins with its handle.
static int compare_handles(const void *a, const void *b)
{
    Word left = *(const Word *)a, right = *(const Word *)b;
    return (left > right) - (left < right);
}

static Altered *look_up(Word handle)
{
    Altered **found = (Altered **)tfind(&handle, &objects.tree, compare_handles);
    return found ? *found : NULL;
}

static void forget(Altered *altered)
{
    if (!altered)
        return;
    objects.released -= altered->references == 0;
    tdelete(altered, &objects.tree, compare_handles);
    free(altered);
}

void altered_remember(Word handle, Altered *altered)
{
    lock();
    forget(look_up(handle));
    if (altered) {
        altered->handle = handle;
        tsearch(altered, &objects.tree, compare_handles);
    }
    unlock();
}

const Altered *altered_find(Word handle)
{
    lock();
    const Altered *altered = look_up(handle);
    unlock();
    return altered;
}

// A queue that is used after its last release is a new one, which an unknown extension has made.
void altered_follow(Intercepted *call)
{
    ApiAction action = call->function->action;
    if (call->function->roles[0] != ROLE_QUEUE ||
        (action != ACTION_RETAIN && action != ACTION_RELEASE && !objects.released))
        return;
    lock();
    Altered *queue = look_up(call->arguments[0]);
    if (queue && queue->references == 0)
        forget(queue);
    else if (queue && action == ACTION_RETAIN)
        queue->references++;
    else if (queue && action == ACTION_RELEASE)
        objects.released += --queue->references == 0;
    unlock();
}

void altered_answer(const Altered *altered, Intercepted *query)
{
    query->result = query->status = answer_query(
        altered->given.storage, altered->given_size, *argument(query, ROLE_INFO_SIZE),
        (void *)*argument(query, ROLE_INFO_VALUE), (size_t *)*argument(query, ROLE_INFO_SIZE_OUT));
}
