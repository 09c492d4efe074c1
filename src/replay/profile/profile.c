// Charges each call to its line, and turns the lines into the rows of the summary.
#include "replay/profile/profile.h"

#include "model/memory.h"
#include "model/queue.h"
#include "replay/profile/contents.h"
#include "replay/profile/line.h"
#include "replay/sites.h"
#include "rules/arguments/channels.h"

#include <CL/cl.h>

enum { MAX_MAPS = 256 };

typedef struct {
    uint64_t begin, size;
    bool is_pinned;
} Map;

// The latest command was a launch, which the program may have waited for since.
typedef struct {
    uint64_t queue; // 0 after any other command
    Line *wait;
    uint64_t wait_time;
} LastLaunch;

typedef struct {
    const Handles *handles;
    Schedule *schedule;
    Contents contents;
    GArray *maps, *rates;
    LastLaunch last;
    bool shares_memory;        // with kernels, so that a wait alone can bring a result
    bool has_pending_transfer; // whose host memory a wait may be for
} Process;

struct Profile {
    RunSummary *run;
    GHashTable *lines;
    DeviceUse use;
    bool keeps_binaries; // so its next run may build nothing
    Process process;
};

static guint hash_line(const void *key)
{
    const Line *line = key;
    return g_direct_hash(line->span.file) + line->span.line * 31 + line->caller.line * 1021;
}

static gboolean same_line(const void *first, const void *second)
{
    const Line *a = first, *b = second;
    return a->function == b->function && span_equal(a->span, b->span) && span_equal(a->caller, b->caller);
}

Profile *profile_new(RunSummary *run)
{
    Profile profile = {run, g_hash_table_new_full(hash_line, same_line, g_free, NULL)};
    return g_memdup2(&profile, sizeof profile);
}

void profile_begin_process(Profile *profile, const Handles *handles)
{
    profile->process =
        (Process){handles, schedule_new(&profile->use), contents_begin(),
                  g_array_new(FALSE, FALSE, sizeof(Map)), g_array_new(FALSE, FALSE, sizeof(TraceRates))};
}

void profile_add_rates(Profile *profile, const TraceRates *rates)
{
    enum { MAX_DEVICES = 64 };
    if (profile->process.rates->len < MAX_DEVICES)
        g_array_append_vals(profile->process.rates, rates, 1);
}

void profile_end_process(Profile *profile)
{
    Process *process = &profile->process;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, profile->lines);
    for (void *line; process->rates->len && g_hash_table_iter_next(&iterator, &line, NULL);)
        for (guint i = 0; i < process->rates->len; i++) {
            const TraceRates *rates = &g_array_index(process->rates, TraceRates, i);
            if (((Line *)line)->device == handles_find(process->handles, HANDLE_DEVICE, rates->device))
                line_apply_rates(line, rates);
        }
    schedule_free(process->schedule);
    contents_end(&process->contents);
    g_array_unref(process->maps);
    g_array_unref(process->rates);
}

static Line *line_of(Profile *profile, const Call *call)
{
    const Site *caller = site_caller_with_line(call->site);
    Line key = {call->site->span, caller ? caller->span : (Span){0}, call->function, profile->run->calls};
    Line *line = g_hash_table_lookup(profile->lines, &key);
    if (!line)
        g_hash_table_add(profile->lines, line = g_memdup2(&key, sizeof key));
    return line;
}

uint64_t bytes_moved(const Call *call, const TraceCall *recorded)
{
    static const ApiRole roles[] = {ROLE_MEM, ROLE_SRC_MEM, ROLE_DST_MEM};
    for (size_t i = 0; trace_argument(recorded, ROLE_REGION) && i < G_N_ELEMENTS(roles); i++) {
        const Object *object = call_handle(call, roles[i]);
        const Image *image = object ? &object->memory->image : NULL;
        if (image && object->memory->kind == MEMORY_IMAGE)
            return trace_bytes(recorded) * pixel_size(image->channel_order, image->channel_type);
    }
    return trace_bytes(recorded);
}

static const char *direction_of(const ApiFunction *function)
{
    bool from_host = api_param_index(function, ROLE_SRC_HOST) >= 0;
    bool to_host = api_param_index(function, ROLE_DST_HOST) >= 0;
    if (function->action == ACTION_MAP || function->action == ACTION_UNMAP)
        return function->action == ACTION_MAP ? "map" : "unmap";
    if (function->action == ACTION_CREATE || (from_host && !to_host))
        return "upload";
    if (!from_host && api_param_index(function, ROLE_SRC_MEM) < 0)
        return "fill";
    return to_host && !from_host ? "download" : "copy";
}

// The latest of the open maps that holds the address.
static Map *map_at(const Process *process, uint64_t address)
{
    for (guint i = process->maps->len; i-- > 0;) {
        Map *map = &g_array_index(process->maps, Map, i);
        if (address - map->begin < map->size)
            return map;
    }
    return NULL;
}

// Gives the bytes that the call moves, which for an unmap are those of its map.
static uint64_t follow_maps(Process *process, const Call *call, const TraceCall *recorded)
{
    uint64_t bytes = bytes_moved(call, recorded), shared = trace_value(recorded, ROLE_SVM_PTR);
    if (call->function->action == ACTION_MAP && process->maps->len < MAX_MAPS) {
        const Object *buffer = call_handle(call, ROLE_MEM);
        Map map = {shared ? shared : recorded->result, bytes,
                   !buffer || memory_has(buffer, CL_MEM_ALLOC_HOST_PTR | CL_MEM_USE_HOST_PTR)};
        g_array_append_val(process->maps, map);
    } else if (call->function->action == ACTION_UNMAP) {
        const Map *map = map_at(process, shared ? shared : trace_value(recorded, ROLE_MAPPED_PTR));
        bytes = map ? map->size : 0;
        if (map)
            g_array_remove_index(process->maps, map - (Map *)process->maps->data);
    }
    return bytes;
}

static void add_transfer(Process *process, Line *line, const TraceCall *recorded, uint64_t bytes,
                         uint64_t cost)
{
    if (!line->direction) {
        line->direction = direction_of(line->function);
        line->is_upload = g_str_equal(line->direction, "upload");
    }
    tally_add(&line->moved, bytes, cost);
    line->timed += recorded->has_device_time || !api_enqueues(line->function);
    line->is_refuted |= recorded->details.likeness == LIKENESS_REFUTED;
    if (line->function->id != API_clEnqueueWriteBuffer && line->function->id != API_clEnqueueReadBuffer)
        return;
    const Map *map = map_at(process, trace_value(recorded, line->is_upload ? ROLE_SRC_HOST : ROLE_DST_HOST));
    if (!map || !map->is_pinned)
        tally_add(&line->pageable, bytes, cost);
}

// Between a launch and the next launch or download on its queue, a wait gives the host nothing.
static Blame blame_for(Process *process, Line *line, const Call *call, const TraceCall *recorded)
{
    const Object *queue = call_handle(call, ROLE_QUEUE);
    uint64_t address = trace_value(recorded, ROLE_QUEUE);
    bool launches = call->function->action == ACTION_LAUNCH;
    bool is_in_order = queue && queue->queue->has_properties &&
                       !(queue->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    LastLaunch last = process->last;
    process->last = (LastLaunch){launches && is_in_order ? address : 0};
    if (!last.wait || !address || last.queue != address || process->shares_memory ||
        !(launches || call->function->id == API_clEnqueueReadBuffer))
        return (Blame){&line->idle_before};
    last.wait->needless_waits.count++;
    return (Blame){&line->idle_before, &last.wait->needless_waits.nanoseconds, last.wait_time};
}

static uint64_t work_items(const TraceCall *recorded)
{
    const TraceArgument *global = trace_argument(recorded, ROLE_GLOBAL_SIZE);
    uint64_t items = 1;
    for (uint32_t i = 0; global && i < global->count; i++)
        items *= global->items[i];
    return items;
}

static Slot add_command(Process *process, Line *line, const Call *call, const TraceCall *recorded)
{
    ApiAction action = call->function->action;
    bool moves = action == ACTION_TRANSFER || action == ACTION_MAP || action == ACTION_UNMAP;
    uint64_t work = moves ? follow_maps(process, call, recorded) : work_items(recorded);
    Slot slot =
        schedule_add(process->schedule, call, recorded, work, blame_for(process, line, call, recorded));
    if (!moves)
        return slot;
    add_transfer(process, line, recorded, work, slot.cost);
    const Object *queue = call_handle(call, ROLE_QUEUE);
    line->device = queue ? queue->queue->device : NULL;
    if (trace_argument(recorded, ROLE_BLOCKING))
        process->has_pending_transfer = !trace_value(recorded, ROLE_BLOCKING);
    return slot;
}

static void add_wait(Process *process, Line *line, const Call *call, const TraceCall *recorded)
{
    schedule_wait(process->schedule, call, recorded);
    if (process->has_pending_transfer)
        process->last = (LastLaunch){0};
    process->has_pending_transfer = false;
    if (!process->last.wait)
        process->last.wait = line;
    process->last.wait_time += recorded->host_time;
}

static void add_build(Line *line, const Object *program, const TraceCall *recorded)
{
    if (program && program->maker && program->maker->id != API_clCreateProgramWithBinary &&
        program->maker->id != API_clCreateProgramWithBuiltInKernels)
        tally_add(&line->builds, 0, recorded->host_time);
}

static void follow_other(Profile *profile, const Call *call, const TraceCall *recorded)
{
    Process *process = &profile->process;
    if (call->function->id == API_clSVMAlloc)
        process->shares_memory = true;
    else if (call->function->id == API_clGetEventProfilingInfo) // the wait was for the sake of a measurement
        process->last = (LastLaunch){0};
    else if (call->function->id == API_clGetProgramInfo)
        profile->keeps_binaries |= trace_value(recorded, ROLE_INFO_NAME) == CL_PROGRAM_BINARIES;
}

void profile_compare(const Profile *profile, Call *call, const TraceCall *recorded)
{
    call->same_bytes = NULL;
    if (call->function->id == API_clEnqueueWriteBuffer && call->status == CL_SUCCESS &&
        recorded->details.likeness == LIKENESS_PROVED && !profile->process.handles->has_unseen_commands)
        contents_compare(&profile->process.contents, call, recorded);
}

Slot profile_add(Profile *profile, const Call *call, const TraceCall *recorded)
{
    Process *process = &profile->process;
    ApiAction action = call->function->action;
    if (action == ACTION_SET_ARG)
        return (Slot){0};
    bool repeats =
        contents_follow(&process->contents, call, recorded) && !process->handles->has_unseen_commands;
    bool copies_in = action == ACTION_CREATE &&
                     trace_value(recorded, ROLE_MEM_FLAGS) & CL_MEM_COPY_HOST_PTR &&
                     trace_value(recorded, ROLE_SIZE);
    if (action < ACTION_WAIT && action != ACTION_BUILD && !copies_in) {
        follow_other(profile, call, recorded);
        return (Slot){0};
    }

    Line *line = line_of(profile, call);
    Slot slot = {.cost = recorded->host_time};
    if (copies_in)
        add_transfer(process, line, recorded, trace_bytes(recorded), slot.cost);
    else if (action == ACTION_BUILD)
        add_build(line, call_handle(call, ROLE_PROGRAM), recorded);
    else if (action == ACTION_WAIT)
        add_wait(process, line, call, recorded);
    else
        slot = add_command(process, line, call, recorded);
    if (repeats)
        tally_add(recorded->details.likeness == LIKENESS_PROVED ? &line->proved : &line->guessed,
                  trace_bytes(recorded), slot.cost);
    return slot;
}

static int compare_firsts(const void *first, const void *second)
{
    const Line *a = first, *b = second;
    return (a->first > b->first) - (a->first < b->first);
}

// Each kind of row begins with its LineTime.
static int compare_seconds(const void *first, const void *second, G_GNUC_UNUSED void *data)
{
    double a = ((const LineTime *)first)->seconds, b = ((const LineTime *)second)->seconds;
    return (a < b) - (a > b);
}

#define SORT_LONGEST_FIRST(list) \
    g_qsort_with_data((list).items, (int)(list).count, sizeof *(list).items, compare_seconds, NULL)

static void add_rows(Profile *profile, Line *line)
{
    RunSummary *run = profile->run;
    const Tally *moved = &line->moved;
    if (line->direction)
        LIST_PUSH(&run->arena, &run->transfers,
                  (TransferRow){{line->span, line->caller, (double)moved->nanoseconds / 1e9},
                                line->function->name,
                                line->direction,
                                moved->count,
                                line->timed,
                                moved->bytes});
    if (line->idle_before)
        LIST_PUSH(
            &run->arena, &run->idle,
            (IdleRow){{line->span, line->caller, (double)line->idle_before / 1e9}, line->function->name});
    if (profile->keeps_binaries)
        line->builds = (Tally){0};
    line_add_savings(line, run);
}

void profile_free(Profile *profile)
{
    RunSummary *run = profile->run;
    g_autoptr(GList) lines = g_list_sort(g_hash_table_get_keys(profile->lines), compare_firsts);
    for (const GList *link = lines; link; link = link->next)
        add_rows(profile, link->data);
    SORT_LONGEST_FIRST(run->transfers);
    SORT_LONGEST_FIRST(run->idle);
    SORT_LONGEST_FIRST(run->savings);
    run->device_seconds = (double)profile->use.span / 1e9;
    run->idle_seconds = (double)profile->use.idle / 1e9;
    run->is_idle_estimated = profile->use.is_estimated;
    g_hash_table_unref(profile->lines);
    g_free(profile);
}
