// Judges whether each buffer is zero-copy. A verdict rests on the driver's hints, on how the buffer was made,
// or on how long its maps took. A sub-buffer counts towards its parent.
#include "replay/buffers.h"

#include "api/hints.h"
#include "model/device.h"
#include "model/kernel.h"
#include "model/memory.h"
#include "replay/sites.h"

#include <CL/cl.h>

enum { PAGE = 4096, SMALLEST_TELLING_MAP = 1 << 20 };

typedef struct {
    BufferRow row;
    uint64_t host; // the pointer of CL_MEM_USE_HOST_PTR
    bool asks_to_share, is_on_discrete_device;
    bool has_hints, hint_copies, hint_shares;
    bool is_changed;          // by a kernel, since the host last looked
    bool quick_map, slow_map; // of such changes: too quick for a copy, and not
} Buffer;

static guint hash_row(const void *key)
{
    const BufferRow *row = key;
    return g_direct_hash(row->span.file) + row->span.line * 31 + row->caller.line;
}

static gboolean same_row(const void *first, const void *second)
{
    const BufferRow *a = first, *b = second;
    return span_equal(a->span, b->span) && span_equal(a->caller, b->caller) && a->strategy == b->strategy &&
           a->evidence == b->evidence;
}

Buffers buffers_begin(RunSummary *run)
{
    return (Buffers){run, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     g_hash_table_new(hash_row, same_row)};
}

void buffers_end(Buffers *buffers)
{
    g_hash_table_unref(buffers->living);
    g_hash_table_unref(buffers->rows);
}

static Verdict judge(const Buffer *buffer, const char **evidence)
{
    const BufferRow *row = &buffer->row;
    const struct {
        bool holds;
        Verdict verdict;
        const char *evidence;
    } reasons[] = {
        {buffer->hint_copies, VERDICT_COPY, "the driver reports a copy"},
        {buffer->hint_shares, VERDICT_ZERO_COPY, "the driver reports shared memory"},
        {!buffer->asks_to_share && (row->written || row->read), VERDICT_COPY, "the program copies its data"},
        {!buffer->has_hints && buffer->quick_map && !buffer->is_on_discrete_device, VERDICT_ZERO_COPY,
         "a kernel's results were mapped faster than any copy"},
        {buffer->slow_map && !buffer->quick_map && buffer->is_on_discrete_device, VERDICT_COPY,
         "the device has its own memory, and maps take as long as copies"},
        {!buffer->asks_to_share && !row->mapped, VERDICT_UNKNOWN, "the host never touches it"},
        {!row->mapped, VERDICT_UNKNOWN, "it is never mapped"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
        *evidence = reasons[i].evidence;
        if (reasons[i].holds)
            return reasons[i].verdict;
    }
    *evidence = "the run shows nothing either way";
    return VERDICT_UNKNOWN;
}

static void add_to_rows(Buffers *buffers, const Buffer *buffer)
{
    BufferRow made = buffer->row;
    made.verdict = verdict_name(judge(buffer, &made.evidence));
    BufferRow *row = g_hash_table_lookup(buffers->rows, &made);
    if (!row) {
        row = arena_copy(&buffers->run->arena, &made, sizeof made);
        g_hash_table_add(buffers->rows, row);
        LIST_PUSH(&buffers->run->arena, &buffers->run->buffers, row);
        return;
    }
    row->count++;
    row->first = MIN(row->first, made.first);
    row->alignment = MIN(row->alignment, made.alignment);
    row->smallest = MIN(row->smallest, made.smallest);
    row->largest = MAX(row->largest, made.largest);
    row->written += made.written;
    row->read += made.read;
    row->mapped += made.mapped;
}

static int compare_rows(const void *first, const void *second)
{
    const BufferRow *a = *(BufferRow *const *)first, *b = *(BufferRow *const *)second;
    return (a->first > b->first) - (a->first < b->first);
}

void buffers_end_process(Buffers *buffers)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, buffers->living);
    for (void *buffer; g_hash_table_iter_next(&iterator, NULL, &buffer);)
        add_to_rows(buffers, buffer);
    g_hash_table_remove_all(buffers->living);
    if (buffers->run->buffers.count)
        qsort(buffers->run->buffers.items, buffers->run->buffers.count, sizeof(BufferRow *), compare_rows);
}

static Buffer *buffer_of(const Buffers *buffers, const Object *object)
{
    return object ? g_hash_table_lookup(buffers->living, memory_root(object)) : NULL;
}

static const char *strategy_of(uint64_t flags)
{
    return flags & CL_MEM_USE_HOST_PTR     ? "use-host-ptr"
           : flags & CL_MEM_ALLOC_HOST_PTR ? "alloc-host-ptr"
           : flags & CL_MEM_COPY_HOST_PTR  ? "copy-host-ptr"
                                           : "plain";
}

static void follow_creation(Buffers *buffers, Object *object, const TraceCall *recorded)
{
    if (object->memory->kind != MEMORY_BUFFER || object->memory->parent)
        return;
    uint64_t flags = trace_value(recorded, ROLE_MEM_FLAGS), size = trace_value(recorded, ROLE_SIZE);
    uint64_t host = trace_value(recorded, ROLE_HOST_PTR), aligned = host | PAGE;
    const Device *device = object_device(object);
    const Site *caller = site_caller_with_line(object->made);
    Buffer buffer = {
        {object->made->span, caller ? caller->span : (Span){0}, buffers->run->calls, strategy_of(flags),
         .alignment = host ? aligned & -aligned : 0, .count = 1, .smallest = size, .largest = size,
         .written = flags & CL_MEM_COPY_HOST_PTR ? size : 0},
        .host = flags & CL_MEM_USE_HOST_PTR ? host : 0,
        .asks_to_share = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR),
        .is_on_discrete_device = device->has_own_memory && !(device->type & CL_DEVICE_TYPE_CPU),
    };
    g_hash_table_insert(buffers->living, object_pin(object), g_memdup2(&buffer, sizeof buffer));
}

static void follow_release(Buffers *buffers, const Object *object)
{
    Object *root = memory_root(object);
    const Buffer *buffer = buffer_of(buffers, root);
    if (!buffer || root->references > 0 || root->dependents > 0)
        return;
    add_to_rows(buffers, buffer);
    g_hash_table_remove(buffers->living, root);
    object_unpin(root);
}

static void follow_launch(const Buffers *buffers, const Object *kernel)
{
    for (uint32_t i = 0; i < kernel->kernel->args.count; i++) {
        const Object *object = value_object_of(kernel->kernel->args.items[i].value, HANDLE_MEM);
        Buffer *buffer = buffer_of(buffers, object);
        if (buffer && !buffer->is_changed && !memory_has(object, CL_MEM_READ_ONLY))
            buffer->is_changed = kernel_arg_use(kernel, i).may_write;
    }
}

// Noise only adds time, and a driver may skip the copy of what the host has already.
static void follow_map(Buffer *buffer, const TraceCall *recorded)
{
    uint64_t size = trace_value(recorded, ROLE_SIZE);
    double fastest_copy = (double)size / FASTEST_COPY, taken = (double)recorded->device_time / 1e9;
    buffer->row.mapped += size;
    if (buffer->is_changed && recorded->has_device_time && size >= SMALLEST_TELLING_MAP &&
        trace_value(recorded, ROLE_MAP_FLAGS) & CL_MAP_READ)
        *(taken < fastest_copy ? &buffer->quick_map : &buffer->slow_map) = true;
    buffer->is_changed = false;
}

static HintSubject follow_transfer(const Buffers *buffers, const Call *call, const TraceCall *recorded)
{
    uint64_t from = trace_value(recorded, ROLE_SRC_HOST), to = trace_value(recorded, ROLE_DST_HOST);
    Object *object = from || to ? call_handle(call, from ? ROLE_DST_MEM : ROLE_SRC_MEM) : NULL;
    Buffer *buffer = buffer_of(buffers, object);
    if (!buffer)
        return (HintSubject){0};
    *(from ? &buffer->row.written : &buffer->row.read) += trace_bytes(recorded);
    buffer->is_changed = false;
    return (HintSubject){object, buffer->host && (from | to) - buffer->host < buffer->row.largest};
}

HintSubject buffers_follow(Buffers *buffers, const Call *call, const TraceCall *recorded)
{
    Object *object;
    switch (call->function->action) {
    case ACTION_CREATE:
        if ((object = value_object_of(call->result, HANDLE_MEM)))
            follow_creation(buffers, object, recorded);
        return (HintSubject){object, true};
    case ACTION_RELEASE:
        if ((object = call_handle(call, ROLE_MEM)))
            follow_release(buffers, object);
        break;
    case ACTION_LAUNCH:
        if ((object = call_handle(call, ROLE_KERNEL)))
            follow_launch(buffers, object);
        break;
    case ACTION_MAP:
        if (buffer_of(buffers, call_handle(call, ROLE_MEM)))
            follow_map(buffer_of(buffers, call_handle(call, ROLE_MEM)), recorded);
        G_GNUC_FALLTHROUGH;
    case ACTION_UNMAP:
        return (HintSubject){call_handle(call, ROLE_MEM), true};
    case ACTION_TRANSFER:
        return follow_transfer(buffers, call, recorded);
    default:
        break;
    }
    return (HintSubject){0};
}

void buffers_add_hint(Buffers *buffers, HintSubject subject, const char *hint)
{
    Buffer *buffer = buffer_of(buffers, subject.buffer);
    if (!buffer)
        return;
    HintMeaning meaning = subject.tells_of_memory ? hint_meaning(hint) : HINT_UNRELATED;
    buffer->has_hints = true;
    buffer->hint_copies |= meaning == HINT_COPIES;
    buffer->hint_shares |= meaning == HINT_SHARES;
}
