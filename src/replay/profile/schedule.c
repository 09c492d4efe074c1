// A timed command has its own start and end. Any other is taken to start as soon after its queue is ready,
// and to last as long, as recent ones of its kind. Commands come in the order of their calls, so they wait in
// a list until none that starts earlier can follow.
#include "replay/profile/schedule.h"

#include "model/device.h"
#include "model/kernel.h"

enum { RECENT = 8, MAX_WAITING = 1024 };

typedef struct {
    int64_t offset; // from its clock to the host's
    bool has_offset, has_times;
    uint64_t first, busy_until, idle;
} DeviceState;

typedef struct {
    uint64_t key;
    DeviceState *device;
    uint64_t free_at;
} QueueState;

typedef struct {
    uint64_t key, count;
    double duration;    // a mean that leans to the latest
    uint64_t delays[3]; // of the latest, from when they could have started
} Estimate;

typedef struct {
    Slot slot;
    uint64_t enqueued;
    QueueState *queue;
    Blame blame;
} Waiting;

struct Schedule {
    DeviceUse *use;
    GHashTable *devices, *queues, *estimates;
    GArray *waiting;
};

Schedule *schedule_new(DeviceUse *use)
{
    Schedule schedule = {use, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                         g_array_new(FALSE, FALSE, sizeof(Waiting))};
    return g_memdup2(&schedule, sizeof schedule);
}

// The entry begins with its key.
static void *entry_of(GHashTable *table, uint64_t key, size_t size)
{
    uint64_t *entry = g_hash_table_lookup(table, &key);
    if (!entry) {
        entry = g_malloc0(size);
        *entry = key;
        g_hash_table_add(table, entry);
    }
    return entry;
}

static QueueState *queue_of(Schedule *schedule, const Call *call, const TraceCall *recorded)
{
    QueueState *queue = entry_of(schedule->queues, trace_value(recorded, ROLE_QUEUE), sizeof *queue);
    const Object *object = call_handle(call, ROLE_QUEUE);
    const Device *device = object ? object_device(object) : NULL;
    queue->device = g_hash_table_lookup(schedule->devices, device);
    if (!queue->device) {
        queue->device = g_new0(DeviceState, 1);
        g_hash_table_insert(schedule->devices, (void *)device, queue->device);
    }
    return queue;
}

static void account(const Waiting *command)
{
    DeviceState *device = command->queue->device;
    const Blame *blame = &command->blame;
    if (!device->first) {
        device->first = command->slot.start;
    } else if (device->has_times && command->slot.start > device->busy_until) {
        uint64_t gap = command->slot.start - device->busy_until;
        device->idle += gap;
        *blame->idle += gap;
        if (blame->wait_cost)
            *blame->wait_cost += MIN(gap, blame->wait_time);
    }
    device->busy_until = MAX(device->busy_until, command->slot.end);
}

static int compare_starts(const void *first, const void *second)
{
    uint64_t a = ((const Waiting *)first)->slot.start, b = ((const Waiting *)second)->slot.start;
    return (a > b) - (a < b);
}

// Accounts for the commands that have started by `time`, and for enough others to keep the list short.
static void advance(Schedule *schedule, uint64_t time)
{
    GArray *waiting = schedule->waiting;
    g_array_sort(waiting, compare_starts);
    guint done = 0;
    while (done < waiting->len && (g_array_index(waiting, Waiting, done).slot.start <= time ||
                                   waiting->len - done > MAX_WAITING / 8))
        account(&g_array_index(waiting, Waiting, done++));
    g_array_remove_range(waiting, 0, done);
}

// The queue was seen to be empty, which corrects any estimate that ends later.
static void drain(Schedule *schedule, QueueState *queue, uint64_t time)
{
    queue->free_at = MIN(queue->free_at, time);
    for (guint i = 0; i < schedule->waiting->len; i++) {
        Waiting *command = &g_array_index(schedule->waiting, Waiting, i);
        Slot *slot = &command->slot;
        if (command->queue == queue && !slot->is_measured && slot->end > time) {
            slot->start -= MIN(slot->end - time, slot->start - command->enqueued);
            slot->end = time;
        }
    }
    advance(schedule, time);
}

// A command is queued during its call, starts no sooner, and ends before a blocking call returns. The offset
// moves as little as that allows, and so follows a clock that drifts.
static uint64_t start_on_host(DeviceState *device, const TraceCall *recorded, bool blocks)
{
    const CallDetails *details = &recorded->details;
    bool has_queued = details->queued && details->queued <= details->started;
    uint64_t returned = details->began + recorded->host_time;
    int64_t least = (int64_t)(details->began - (has_queued ? details->queued : details->started));
    int64_t most = has_queued ? (int64_t)(returned - details->queued) : INT64_MAX;
    if (blocks)
        most = MIN(most, (int64_t)(returned - details->started - recorded->device_time));
    device->offset = device->has_offset ? MAX(MIN(device->offset, most), least) : least;
    device->has_offset = true;
    return details->started + (uint64_t)device->offset;
}

// Commands are alike if one place enqueues them for one kernel, and more alike if their work is of one order.
static uint64_t kind_of(const Call *call)
{
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    return call->site->place + (kernel && kernel->kernel->name ? g_str_hash(kernel->kernel->name) : 0);
}

// The median, since a driver may take far longer once, to compile a kernel.
static uint64_t usual_delay(const Estimate *estimate)
{
    const uint64_t *delays = estimate->delays;
    return CLAMP(delays[0], MIN(delays[1], delays[2]), MAX(delays[1], delays[2]));
}

static uint64_t duration_of(Schedule *schedule, Estimate *close, uint64_t kind, const TraceCall *recorded,
                            uint64_t work)
{
    if (!recorded->has_device_time && close->count)
        return (uint64_t)close->duration;
    Estimate *rough = entry_of(schedule->estimates, kind, sizeof *rough); // of one unit of work
    if (!recorded->has_device_time)
        return (uint64_t)MIN(rough->duration * (double)work, (double)INT64_MAX);
    double measured = (double)MIN(recorded->device_time, INT64_MAX);
    close->count++;
    close->duration += (measured - close->duration) / (double)MIN(close->count, RECENT);
    rough->duration = close->duration / (double)MAX(work, 1);
    return recorded->device_time;
}

Slot schedule_add(Schedule *schedule, const Call *call, const TraceCall *recorded, uint64_t work, Blame blame)
{
    uint64_t kind = kind_of(call);
    Estimate *close = entry_of(schedule->estimates, kind + g_bit_storage(work), sizeof *close);
    uint64_t duration = duration_of(schedule, close, kind, recorded, work), began = recorded->details.began;
    if (!began) // an early trace
        return (Slot){.cost = recorded->has_device_time || duration ? duration : recorded->host_time};

    QueueState *queue = queue_of(schedule, call, recorded);
    bool blocks = trace_value(recorded, ROLE_BLOCKING);
    uint64_t ready = MAX(began, queue->free_at), returned = began + recorded->host_time;
    Slot slot = {ready + usual_delay(close),
                 .is_measured = recorded->details.started && recorded->has_device_time};
    if (slot.is_measured) {
        slot.start = start_on_host(queue->device, recorded, blocks);
        close->delays[close->count % G_N_ELEMENTS(close->delays)] = slot.start - MIN(ready, slot.start);
    }
    slot.end = slot.start + duration;
    slot.cost = MAX(duration, blocks ? returned - MIN(ready, returned) : recorded->host_time);
    queue->free_at = MAX(slot.is_measured ? 0 : queue->free_at, slot.end);
    queue->device->has_times |= slot.is_measured;
    schedule->use->is_estimated |= !slot.is_measured && answers_device_time(call->function);

    g_array_append_val(schedule->waiting, ((Waiting){slot, began, queue, blame}));
    if (blocks)
        drain(schedule, queue, returned);
    else if (schedule->waiting->len == MAX_WAITING)
        advance(schedule, began);
    return slot;
}

void schedule_wait(Schedule *schedule, const Call *call, const TraceCall *recorded)
{
    if (recorded->details.began && call->function->id == API_clFinish)
        drain(schedule, queue_of(schedule, call, recorded), recorded->details.began + recorded->host_time);
}

void schedule_free(Schedule *schedule)
{
    advance(schedule, UINT64_MAX);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, schedule->devices);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        const DeviceState *device = value;
        schedule->use->span += device->has_times ? device->busy_until - device->first : 0;
        schedule->use->idle += device->idle;
    }
    g_hash_table_unref(schedule->devices);
    g_hash_table_unref(schedule->queues);
    g_hash_table_unref(schedule->estimates);
    g_array_unref(schedule->waiting);
    g_free(schedule);
}
