// Reading all of a transfer would cost about as much as the transfer. So a few bytes of each are compared,
// which settles most that differ, and those that seem equal are hashed whole as often as time allows.
#include "layer/content.h"

#include "layer/log.h"
#include "layer/peek.h"

#include <stdatomic.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    PROBES = 8,
    PROBE_SIZE = 32,
    SMALL = 1024,
    LARGEST_ON_SPEC = 16 << 20,
    SETS = 256,
    WAYS = 8,
    MAX_READS = 32
};

// Hashing may take one part in `share` of the time, after a burst.
typedef struct {
    uint64_t burst, share, spent;
} Allowance;

typedef struct {
    uint64_t sketch, digest; // of a few bytes and the size, and of all; the second is 0 until it is taken
    uint64_t used_at;
    uint32_t label;
    bool is_proved, is_refuted; // once at least
    bool was_read;              // at its latest use; else it was uploaded
} Content;

typedef struct {
    Word begin, size;
    int log;
    uint64_t details; // the offset in that log
    bool is_read;
} Bytes;

// A read that does not block. It is remembered after its end too.
typedef struct {
    Bytes bytes;
    Word queue, event;
    bool is_pending;
} Read;

// All under the log's lock, but for the atomic fields.
static struct {
    Content table[SETS][WAYS];
    uint32_t labels;
    bool has_missed_read; // one that went back to the device had no digest, so the next is worth one
    Read reads[MAX_READS];
    unsigned read_count;
    atomic_bool has_pending;
    atomic_uint threads; // that have made calls
} state;

// Under that lock too. Content that seems to repeat is worth more time, until it is proved or refuted.
static Allowance routine = {1000 * 1000, 250}, for_first_proof = {30 * 1000 * 1000, 100};

static uint64_t sketch_of(Bytes bytes)
{
    const char *data = (const char *)bytes.begin;
    if (bytes.size <= SMALL)
        return XXH3_64bits(data, bytes.size);
    char probes[PROBES][PROBE_SIZE];
    for (size_t i = 0; i < PROBES; i++)
        memcpy(probes[i], data + (uint64_t)(bytes.size - PROBE_SIZE) * i / (PROBES - 1), PROBE_SIZE);
    return XXH3_64bits(probes, sizeof probes) + bytes.size;
}

// The entry with this sketch, or else the one to replace.
static Content *entry_for(uint64_t sketch)
{
    Content *set = state.table[sketch % SETS], *oldest = set;
    for (Content *entry = set; entry < set + WAYS; entry++) {
        if (entry->sketch == sketch)
            return entry;
        oldest = entry->used_at < oldest->used_at ? entry : oldest;
    }
    return oldest;
}

// What a digest of the whole would be charged to, or NULL where there is no time for one.
static Allowance *allowance_for(const Content *content, bool is_new, Bytes bytes, uint64_t time)
{
    if (bytes.size <= SMALL || (is_new && bytes.size > LARGEST_ON_SPEC))
        return NULL;
    // To prove that a read repeats an upload says nothing of the next upload.
    bool is_settled = is_new
                          ? !(bytes.is_read && state.has_missed_read)
                          : content->is_refuted || (content->is_proved && content->was_read == bytes.is_read);
    Allowance *allowance = is_settled ? &routine : &for_first_proof;
    return allowance->spent < time + allowance->burst * allowance->share ? allowance : NULL;
}

static Likeness compare(Content *content, uint64_t sketch, uint64_t digest)
{
    if (content->sketch != sketch || !content->label) {
        *content = (Content){sketch, digest, .label = ++state.labels};
        return LIKENESS_NEW;
    }
    uint64_t known = content->digest;
    content->digest = digest ? digest : known;
    if (!digest || !known)
        return LIKENESS_GUESSED;
    if (digest == known) {
        content->is_proved = true;
        return LIKENESS_PROVED;
    }
    content->is_refuted = true;
    content->label = ++state.labels;
    return LIKENESS_REFUTED;
}

// The pointer may be to a device's memory, which the host cannot read.
static void label(Bytes bytes, uint64_t time)
{
    if (!bytes.size || !peek_size(bytes.begin, 1) || !peek_size(bytes.begin + bytes.size - 1, 1))
        return;
    uint64_t sketch = sketch_of(bytes), digest = bytes.size <= SMALL ? sketch : 0;
    if (!log_lock())
        return;
    Content *content = entry_for(sketch);
    Allowance *allowance = allowance_for(content, content->sketch != sketch, bytes, time);
    if (allowance) {
        log_unlock();
        if (peek_size(bytes.begin, bytes.size) == bytes.size)
            digest = XXH3_64bits((const void *)bytes.begin, bytes.size);
        uint64_t cost = now() - time;
        if (!log_lock())
            return;
        allowance->spent = (allowance->spent > time ? allowance->spent : time) + cost * allowance->share;
    }
    bool lacked_digest = !content->digest;
    Likeness likeness = compare(content, sketch, digest);
    state.has_missed_read =
        !bytes.is_read &&
        (state.has_missed_read || (likeness == LIKENESS_GUESSED && content->was_read && lacked_digest));
    content->was_read = bytes.is_read;
    content->used_at = time;
    if (bytes.log == log_generation() && !(likeness == LIKENESS_GUESSED && content->is_refuted))
        log_patch(bytes.details + offsetof(CallDetails, label), (uint32_t[]){content->label, likeness},
                  2 * sizeof(uint32_t));
    log_unlock();
}

static Bytes bytes_of(Intercepted *call, ApiRole role)
{
    return (Bytes){*argument(call, role), *argument(call, ROLE_SIZE), call->log, call->details,
                   role == ROLE_DST_HOST};
}

// Memory that a read is still to fill does not yet hold what an upload will take from it.
static bool may_be_filled_later(Bytes bytes)
{
    if (!log_lock())
        return true;
    bool meets = false;
    for (unsigned i = 0; i < state.read_count && i < MAX_READS; i++) {
        Bytes read = state.reads[i].bytes;
        meets |= read.begin < bytes.begin + bytes.size && bytes.begin < read.begin + read.size;
    }
    log_unlock();
    return meets;
}

static void defer(Intercepted *call)
{
    const Word *event = (const Word *)*argument(call, ROLE_EVENT_OUT);
    Read read = {bytes_of(call, ROLE_DST_HOST), *argument(call, ROLE_QUEUE), event ? *event : 0, true};
    if (!log_lock())
        return;
    unsigned index = 0;
    while (index < state.read_count && index < MAX_READS &&
           state.reads[index].bytes.begin != read.bytes.begin)
        index++;
    if (index == state.read_count || index == MAX_READS)
        index = state.read_count++ % MAX_READS;
    state.reads[index] = read;
    state.has_pending = true;
    log_unlock();
}

static bool has_ended_in(Intercepted *call, const Read *read)
{
    if (call->function->id == API_clFinish)
        return *argument(call, ROLE_QUEUE) == read->queue;
    if (call->function->id != API_clWaitForEvents)
        return false;
    const Word *events = (const Word *)*argument(call, ROLE_WAIT_LIST);
    for (cl_uint i = 0; i < (cl_uint)*argument(call, ROLE_WAIT_COUNT); i++)
        if (events[i] == read->event)
            return true;
    return false;
}

// Once the program may know that a read has ended, it may free the memory. So the bytes are looked at in the
// very call that tells it, or never; and never where another thread could learn of it first.
static void settle_reads(Intercepted *call)
{
    bool may_look = call->status == CL_SUCCESS && state.threads == 1;
    state.has_pending = false;
    for (unsigned i = 0; i < MAX_READS && log_lock(); i++) {
        Read read = state.reads[i];
        state.reads[i].is_pending = false;
        bool is_last = i + 1 >= state.read_count;
        log_unlock();
        if (read.is_pending && may_look && has_ended_in(call, &read))
            label(read.bytes, now());
        if (is_last)
            break;
    }
}

static bool may_tell_of_reads(Intercepted *call)
{
    ApiId id = call->function->id;
    return call->function->action == ACTION_WAIT || is_blocking(call) || id == API_clGetEventInfo ||
           id == API_clGetEventProfilingInfo || id == API_clSetEventCallback;
}

static void note_thread(void)
{
    static THREAD_LOCAL bool is_noted;
    if (!is_noted)
        state.threads++;
    is_noted = true;
}

// Asks cldiag to time pinned memory after the run, on a device with memory of its own that has moved much.
static void note_traffic(Intercepted *call)
{
    enum { MUCH = 64 << 20 };
    static _Atomic Word moved, named[8];
    Word size = *argument(call, ROLE_SIZE);
    if (size < MUCH && (moved += size) < MUCH)
        return;
    moved = 0;
    cl_device_id device = NULL;
    cl_bool is_unified = CL_TRUE;
    char name[256] = "";
    driver->clGetCommandQueueInfo((cl_command_queue)*argument(call, ROLE_QUEUE), CL_QUEUE_DEVICE,
                                  sizeof device, &device, NULL);
    size_t slot = 0;
    while (slot < COUNT_OF(named) && named[slot] && named[slot] != (Word)device)
        slot++;
    if (!device || slot == COUNT_OF(named) || named[slot])
        return;
    named[slot] = (Word)device;
    driver->clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_unified, &is_unified, NULL);
    driver->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    if (is_unified || !log_lock())
        return;
    log_begin(RECORD_RATES);
    log_number((Word)device);
    log_text(name, strlen(name));
    log_number(0);
    log_end();
    log_unlock();
}

void content_follow(Intercepted *call)
{
    note_thread();
    if (atomic_load_explicit(&state.has_pending, memory_order_relaxed) && may_tell_of_reads(call))
        settle_reads(call);
    if (!content_is_compared(call->function) || call->status != CL_SUCCESS || call->log == NOT_RECORDED)
        return;
    if (call->function->action == ACTION_CREATE) {
        if (*argument(call, ROLE_MEM_FLAGS) & CL_MEM_COPY_HOST_PTR)
            label(bytes_of(call, ROLE_HOST_PTR), call->ended);
        return;
    }
    note_traffic(call);
    bool reads = call->function->id == API_clEnqueueReadBuffer;
    Bytes bytes = bytes_of(call, reads ? ROLE_DST_HOST : ROLE_SRC_HOST);
    if (is_blocking(call) || (!reads && !may_be_filled_later(bytes)))
        label(bytes, call->ended);
    else if (reads)
        defer(call);
}
