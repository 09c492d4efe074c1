// Keeps the samples in a ring that grows, in the order of their numbers. A chain through the ring for each
// hash finds the sample of an event, however many commands are in flight.
#include "layer/samples.h"

#include "layer/log.h"
#include "layer/record.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256, HASH_BITS = 12, ANCHOR_INTERVAL = 8 };

typedef struct {
    cl_event event;   // NULL once it is taken out
    bool is_released; // by the program, once
    bool is_anchor;   // its time of enqueueing ties the device's clock to the host's
    int log;
    uint64_t device_time,
        details;      // offsets in that log; the first is 0 for a command that has no such answer
    uint64_t earlier; // the number of the previous sample with its hash
} Sample;

// All under the log's lock. The atomic count lets most calls pass without it.
static struct {
    atomic_uint count;
    uint64_t first, next; // the numbers in the ring, which start at 1
    size_t capacity;      // a power of two
    Sample *ring;
    uint64_t latest[1 << HASH_BITS];
} samples = {.first = 1, .next = 1};

unsigned samples_count(void)
{
    return atomic_load_explicit(&samples.count, memory_order_relaxed);
}

static void change_count(int change)
{
    atomic_store_explicit(&samples.count, samples_count() + change, memory_order_relaxed);
}

static Sample *sample_at(uint64_t number)
{
    return &samples.ring[number & (samples.capacity - 1)];
}

static uint64_t *chain_of(cl_event event)
{
    return &samples.latest[(Word)event * GOLDEN_RATIO >> (64 - HASH_BITS)];
}

static Sample *find_oldest(void)
{
    while (samples.first < samples.next && !sample_at(samples.first)->event)
        samples.first++;
    return samples.first < samples.next ? sample_at(samples.first) : NULL;
}

static bool has_room(void)
{
    find_oldest();
    if (samples.next - samples.first < samples.capacity)
        return true;
    size_t capacity = samples.capacity ? 2 * samples.capacity : FIRST_CAPACITY;
    Sample *ring = calloc(capacity, sizeof *ring);
    if (!ring)
        return false;
    for (uint64_t number = samples.first; number < samples.next; number++)
        ring[number & (capacity - 1)] = *sample_at(number);
    free(samples.ring);
    samples.ring = ring;
    samples.capacity = capacity;
    return true;
}

static void keep(Sample sample)
{
    bool is_kept = false;
    if (log_lock()) {
        is_kept = has_room();
        if (is_kept) {
            sample.is_anchor |= samples.next < FIRST_CAPACITY || samples.next % ANCHOR_INTERVAL == 0;
            sample.earlier = *chain_of(sample.event);
            *chain_of(sample.event) = samples.next;
            *sample_at(samples.next++) = sample;
            change_count(1);
        }
        log_unlock();
    }
    if (!is_kept)
        driver->clReleaseEvent(sample.event);
}

void samples_add(cl_event event, const Intercepted *call)
{
    uint64_t device_time = answers_device_time(call->function) ? record_device_time_offset(call) : 0;
    keep((Sample){event, .log = call->log, .device_time = device_time, .details = call->details});
}

static Sample *find(cl_event event)
{
    uint64_t number = *chain_of(event);
    while (number >= samples.first && sample_at(number)->event != event)
        number = sample_at(number)->earlier;
    return number >= samples.first ? sample_at(number) : NULL;
}

// Takes out the sample of `event`, or with NULL the oldest.
static bool take(cl_event event, Sample *sample)
{
    if (!samples_count() || !log_lock())
        return false;
    Sample *found = event ? find(event) : find_oldest();
    if (found) {
        *sample = *found;
        found->event = NULL;
        change_count(-1);
    }
    log_unlock();
    return found && sample->log == log_generation(); // a forked child leaves its parent's alone
}

static cl_ulong time_of(cl_event event, cl_profiling_info name)
{
    cl_ulong time = 0;
    return driver->clGetEventProfilingInfo(event, name, sizeof time, &time, NULL) == CL_SUCCESS ? time : 0;
}

// Records the times and lets the event go. False, with nothing done, while the command has not ended.
static bool finish(Sample sample)
{
    cl_int state = CL_COMPLETE;
    driver->clGetEventInfo(sample.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state > CL_COMPLETE)
        return false;
    uint64_t queued = sample.is_anchor ? time_of(sample.event, CL_PROFILING_COMMAND_QUEUED) : 0;
    uint64_t start = time_of(sample.event, CL_PROFILING_COMMAND_START);
    uint64_t end = time_of(sample.event, CL_PROFILING_COMMAND_END);
    driver->clReleaseEvent(sample.event);
    if (start && end >= start && log_lock()) {
        log_patch(sample.details + offsetof(CallDetails, queued), (uint64_t[]){queued, start},
                  2 * sizeof start);
        if (sample.device_time)
            log_patch(sample.device_time, &(uint64_t){end - start + 1}, sizeof(uint64_t));
        else
            log_patch(sample.details + offsetof(CallDetails, brief_time),
                      &(uint32_t){end - start < UINT32_MAX ? end - start : UINT32_MAX}, sizeof(uint32_t));
        log_unlock();
    }
    return true;
}

void samples_collect(unsigned patience)
{
    Sample sample;
    for (unsigned left = samples_count(); left > 0 && patience > 0 && take(NULL, &sample); left--) {
        if (finish(sample))
            continue;
        keep(sample);
        patience--;
    }
}

// A second release may be one too many, which must not take the sample's reference.
void samples_before_release(cl_event event)
{
    Sample sample;
    if (!event || !take(event, &sample) || finish(sample))
        return;
    if (sample.is_released) {
        driver->clReleaseEvent(event);
        return;
    }
    sample.is_released = true;
    keep(sample);
}

void samples_drop(cl_event event)
{
    Sample sample;
    if (event && take(event, &sample) && !finish(sample))
        driver->clReleaseEvent(sample.event);
}
