// The timeline, in the Trace Event format. Its times are CLOCK_MONOTONIC's, in microseconds.
#include "api/status.h"
#include "model/device.h"
#include "model/kernel.h"
#include "model/queue.h"
#include "replay/export/writer.h"
#include "replay/profile/profile.h"

#include <CL/cl.h>
#include <string.h>

// Linux gives no thread so large an id.
enum { FIRST_QUEUE_TRACK = 5000000, MAX_TRACKS_OF_A_QUEUE = 64 };

typedef struct {
    uint64_t id, free_at;
} Track;

#define APPEND(text, literal) g_string_append_len(text, literal, sizeof(literal) - 1)

// Leaves the event open. `name` is JSON.
static GString *begin_event(Export *export, char phase, const char *name, uint64_t track)
{
    GString *text = export->text;
    if (export->has_events)
        g_string_append_c(text, ',');
    export->has_events = true;
    g_string_append_c(APPEND(text, "\n{\"ph\":\""), phase);
    g_string_append(APPEND(text, "\",\"name\":"), name);
    append_number(APPEND(text, ",\"pid\":"), export->pid);
    append_number(APPEND(text, ",\"tid\":"), track);
    return text;
}

static void name_track(Export *export, const char *kind, uint64_t track, const char *name)
{
    g_string_append_printf(begin_event(export, 'M', kind, track), ",\"args\":{\"name\":%s}}",
                           json_string(export, name));
}

static void sort_track(Export *export, uint64_t track, unsigned index)
{
    g_string_append_printf(begin_event(export, 'M', "\"thread_sort_index\"", track),
                           ",\"args\":{\"sort_index\":%u}}", index);
}

void timeline_process(Export *export, const char *program)
{
    name_track(export, "\"process_name\"", export->pid, program);
}

// Leaves its arguments open.
static GString *begin_span(Export *export, const char *name, uint64_t track, Slot slot, const Site *site)
{
    GString *text = begin_event(export, 'X', json_string(export, name), track);
    g_string_append(text, track < FIRST_QUEUE_TRACK ? ",\"cat\":\"host\"" : ",\"cat\":\"device\"");
    append_fixed(APPEND(text, ",\"ts\":"), slot.start, 3);
    append_fixed(APPEND(text, ",\"dur\":"), slot.end - slot.start, 3);
    return g_string_append(APPEND(text, ",\"args\":{\"line\":"), place_names(export, site)->json);
}

static void add_host_span(Export *export, const Call *call, const TraceCall *recorded)
{
    const CallDetails *details = &recorded->details;
    unsigned thread = thread_number(export, details->thread);
    if (thread > export->named_threads) {
        g_autofree char *name = g_strdup_printf("thread %u", thread);
        name_track(export, "\"thread_name\"", details->thread, name);
        sort_track(export, details->thread, export->named_threads = thread);
    }
    Slot slot = {details->began, details->began + recorded->host_time};
    GString *text = begin_span(export, recorded->function->name, details->thread, slot, call->site);
    if (!recorded->outcome.returned)
        APPEND(text, ",\"status\":\"did not return\"");
    else if (recorded->outcome.status != CL_SUCCESS)
        g_string_append(APPEND(text, ",\"status\":"),
                        json_string(export, status_name(recorded->outcome.status)));
    APPEND(text, "}}");
}

static void add_track(Export *export, GArray *tracks, unsigned number, const Object *queue)
{
    Track track = {FIRST_QUEUE_TRACK + export->track_count++};
    g_array_append_val(tracks, track);
    const char *device = queue ? object_device(queue)->name : NULL;
    g_autoptr(GString) name = g_string_new(number ? "queue " : "command buffers");
    if (number)
        append_number(name, number);
    if (tracks->len > 1)
        g_string_append_printf(name, ".%u", tracks->len);
    if (device)
        g_string_append_printf(name, ": %s", device);
    name_track(export, "\"thread_name\"", track.id, name->str);
    sort_track(export, track.id,
               (unsigned)(FIRST_QUEUE_TRACK + number * MAX_TRACKS_OF_A_QUEUE + tracks->len));
}

// Spans on one track must not overlap. An out-of-order queue gets more tracks, and on any other queue an
// overlap is an error of the clocks, for which the later span makes way.
static uint64_t track_for(Export *export, const Call *call, const TraceCall *recorded, Slot *slot)
{
    uint64_t address = trace_value(recorded, ROLE_QUEUE);
    unsigned number = address ? object_number(export, HANDLE_QUEUE, address) : 0;
    GArray *tracks = g_hash_table_lookup(export->tracks, GUINT_TO_POINTER(number));
    if (!tracks)
        g_hash_table_insert(export->tracks, GUINT_TO_POINTER(number),
                            tracks = g_array_new(FALSE, FALSE, sizeof(Track)));
    const Object *queue = call_handle(call, ROLE_QUEUE);
    bool is_in_order = queue && !(queue->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    guint index = 0, last = is_in_order ? 0 : MAX_TRACKS_OF_A_QUEUE - 1;
    while (index < MIN(tracks->len, last) && g_array_index(tracks, Track, index).free_at > slot->start)
        index++;
    if (index == tracks->len)
        add_track(export, tracks, number, queue);

    Track *track = &g_array_index(tracks, Track, index);
    uint64_t overlap = track->free_at - MIN(track->free_at, slot->start);
    slot->start += overlap;
    track->free_at = slot->end += overlap;
    return track->id;
}

static void append_sizes(GString *text, const char *key, const TraceArgument *sizes)
{
    for (uint32_t i = 0; sizes && i < sizes->count; i++)
        append_number(g_string_append(text, i ? " x " : key), sizes->items[i]);
    if (sizes && sizes->count)
        g_string_append_c(text, '"');
}

static void add_arrow_end(Export *export, char phase, uint64_t track, uint64_t time)
{
    GString *text = begin_event(export, phase, "\"enqueue\",\"cat\":\"enqueue\"", track);
    append_number(APPEND(text, ",\"id\":"), export->arrows);
    append_fixed(APPEND(text, ",\"ts\":"), time, 3);
    g_string_append(text, phase == 'f' ? ",\"bp\":\"e\"}" : "}");
}

static void add_device_span(Export *export, const Call *call, const TraceCall *recorded, Slot slot)
{
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    const char *name = call->function->name;
    name += g_str_has_prefix(name, "clEnqueue") ? strlen("clEnqueue") : 0;
    uint64_t track = track_for(export, call, recorded, &slot), bytes = bytes_moved(call, recorded);
    GString *text = begin_span(export, kernel && kernel->kernel->name ? kernel->kernel->name : name, track,
                               slot, call->site);
    if (bytes)
        append_number(APPEND(text, ",\"bytes\":"), bytes);
    append_sizes(text, ",\"global\":\"", trace_argument(recorded, ROLE_GLOBAL_SIZE));
    append_sizes(text, ",\"local\":\"", trace_argument(recorded, ROLE_LOCAL_SIZE));
    APPEND(text, "}}");

    export->arrows++;
    add_arrow_end(export, 's', recorded->details.thread, recorded->details.began);
    add_arrow_end(export, 'f', track, slot.start);
}

void timeline_call(Export *export, const Call *call, const TraceCall *recorded, Slot slot)
{
    export->files->commands += api_enqueues(recorded->function) && recorded->outcome.status == CL_SUCCESS;
    export->files->commands_shown += slot.is_measured;
    if (recorded->details.began)
        add_host_span(export, call, recorded);
    if (slot.is_measured)
        add_device_span(export, call, recorded, slot);
}
