// Keeps the altered objects in a tree, by handle. An entry lasts until its address is reused, since a
// callback may come after the last release.
#include "layer/altered.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

// These must stay hidden even after the log has failed, so they have a lock of their own.
static struct {
    pthread_mutex_t lock;
    void *tree;
} objects = {PTHREAD_MUTEX_INITIALIZER};

Altered *altered_new(const Word *properties)
{
    size_t count = 0;
    while (properties && count < ALTERED_MAX_PROPERTIES && properties[count])
        count += 2;
    Altered *altered = count < ALTERED_MAX_PROPERTIES ? calloc(1, sizeof *altered) : NULL;
    if (altered && properties) {
        altered->count = count + 1;
        memcpy(altered->properties, properties, count * sizeof *properties);
    }
    return altered;
}

// The index of the key, or else of the closing zero.
static size_t find_key(const Word *list, Word key)
{
    size_t index = 0;
    while (list[index] && list[index] != key)
        index += 2;
    return index;
}

Word altered_property(const Altered *altered, Word key)
{
    return altered->properties[find_key(altered->properties, key) + 1];
}

void altered_copy_list(const Altered *altered, Word list[ALTERED_LIST_SIZE])
{
    memset(list, 0, ALTERED_LIST_SIZE * sizeof *list);
    memcpy(list, altered->properties, sizeof altered->properties);
}

void list_add_bits(Word list[ALTERED_LIST_SIZE], Word key, Word bits)
{
    size_t index = find_key(list, key);
    list[index] = key;
    list[index + 1] |= bits;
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

void altered_remember(Word handle, Altered *altered)
{
    pthread_mutex_lock(&objects.lock);
    Altered *stale = look_up(handle);
    tdelete(&handle, &objects.tree, compare_handles);
    free(stale);
    if (altered) {
        altered->handle = handle;
        tsearch(altered, &objects.tree, compare_handles);
    }
    pthread_mutex_unlock(&objects.lock);
}

const Altered *altered_find(Word handle)
{
    pthread_mutex_lock(&objects.lock);
    const Altered *altered = look_up(handle);
    pthread_mutex_unlock(&objects.lock);
    return altered;
}

void altered_answer(const Altered *altered, Intercepted *query)
{
    query->result = query->status = answer_query(
        altered->properties, altered->count * sizeof(Word), *argument(query, ROLE_INFO_SIZE),
        (void *)*argument(query, ROLE_INFO_VALUE), (size_t *)*argument(query, ROLE_INFO_SIZE_OUT));
}
