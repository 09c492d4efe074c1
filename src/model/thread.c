// Any release, followed by any acquisition, is taken to order two threads: we do not tell locks apart.
#include "model/thread.h"

bool is_concurrent(PastCall past, const Call *call)
{
    if (!past.thread || !call->thread)
        return false;
    for (const Thread *thread = call->thread; thread; thread = thread->parent)
        if (thread == past.thread || (thread->parent == past.thread && past.time <= thread->started_at))
            return false;
    return past.time > past.thread->released_at || past.time > call->thread->acquired_at;
}
