// Finds what is kept about an object by its handle, for as long as the program holds a reference to it.
#include "sanitizer/runtime/runtime.h"

#include <search.h>

static void *trees[TRACKED_KINDS];

static int compare_handles(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const Tracked *)a)->handle, right = (uintptr_t)((const Tracked *)b)->handle;
    return (left > right) - (left < right);
}

void *find_tracked(TrackedKind kind, const void *handle)
{
    sanitizer_lock();
    Tracked **found = (Tracked **)tfind(&(Tracked){handle}, &trees[kind], compare_handles);
    Tracked *object = found ? *found : NULL;
    sanitizer_unlock();
    return object;
}

static void forget(TrackedKind kind, Tracked *object)
{
    tdelete(object, &trees[kind], compare_handles);
    object->destroy(object);
}

void track(TrackedKind kind, Tracked *object)
{
    sanitizer_lock();
    Tracked *stale = find_tracked(kind, object->handle);
    if (stale)
        forget(kind, stale);
    object->references = 1;
    tsearch(object, &trees[kind], compare_handles);
    sanitizer_unlock();
}

void retain_tracked(TrackedKind kind, const void *handle)
{
    sanitizer_lock();
    Tracked *object = find_tracked(kind, handle);
    if (object)
        object->references++;
    sanitizer_unlock();
}

void release_tracked(TrackedKind kind, const void *handle)
{
    sanitizer_lock();
    Tracked *object = find_tracked(kind, handle);
    if (object && --object->references == 0)
        forget(kind, object);
    sanitizer_unlock();
}
