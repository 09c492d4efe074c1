// Reads the report of each launch once it has ended. Launches are not waited for, as they may depend on the
// host.
#include "sanitizer/runtime/runtime.h"

#include <stdio.h>
#include <unistd.h>

enum { MAX_PENDING = 256 };

static struct {
    Pending *first, **end;
    atomic_uint count;
    pid_t process; // a forked child leaves its parent's alone
} launches = {.end = &launches.first};

void told_free(Told *told)
{
    for (Told *next; told; told = next) {
        next = told->next;
        free(told);
    }
}

void tell_coverage(Told **told, KernelCoverage coverage)
{
    static uint64_t most_race_bytes, most_flag_bytes;
    size_t name_size = strlen(coverage.kernel) + 1, reason_size = strlen(coverage.reason) + 1;
    const Told *same = *told;
    while (same &&
           (strcmp(same->text, coverage.kernel) != 0 || strcmp(same->text + name_size, coverage.reason) != 0))
        same = same->next;
    if (same && coverage.race_bytes <= most_race_bytes && coverage.flag_bytes <= most_flag_bytes)
        return;
    if (!same) {
        Told *entry = allocate(sizeof *entry + name_size + reason_size);
        memcpy(mempcpy(entry->text, coverage.kernel, name_size), coverage.reason, reason_size);
        entry->next = *told;
        *told = entry;
    }
    most_race_bytes = coverage.race_bytes > most_race_bytes ? coverage.race_bytes : most_race_bytes;
    most_flag_bytes = coverage.flag_bytes > most_flag_bytes ? coverage.flag_bytes : most_flag_bytes;
    host.on_coverage(&coverage);
}

static KernelPlace place_of(const Plan *plan, PlanPlace place)
{
    return (KernelPlace){plan_text(plan, place.file), place.line, place.begin, place.end};
}

static FaultAccess access_of(const Pending *pending, uint32_t site_index, uint64_t item)
{
    const Plan *plan = pending->twin->plan;
    const PlanSite *site = &plan_sites(plan)[site_index < plan->site_count ? site_index : 0];
    FaultAccess access = {place_of(plan, site->place), site->kind, site->size, true};
    const uint32_t *given = pending->report->copy->local_size;
    uint64_t local[3], group_size = 1;
    for (int i = 0; i < 3; i++)
        group_size *= local[i] = given[i] ? given[i] : 1;
    uint64_t group = item / group_size, within = item % group_size;
    for (int i = 0; i < 3; i++) {
        uint64_t groups = (pending->global[i] + local[i] - 1) / local[i];
        access.item[i] = pending->offset[i] + group % groups * local[i] + within % local[i];
        group /= groups;
        within /= local[i];
    }
    return access;
}

static FaultObject object_of(const Pending *pending, const ReportEntry *entry)
{
    const Plan *plan = pending->twin->plan;
    FaultObject object = {OBJECT_NONE, MEMORY_GLOBAL, "", {""}, .size = entry->size, .element_size = 1};
    uint32_t argument = entry->object - pending->kernel->first_param, count = pending->kernel->param_count;
    if (entry->object - FIRST_SVM < pending->svm_count) {
        object.kind = OBJECT_SVM;
        object.made = pending->made[count + entry->object - FIRST_SVM];
    } else if (entry->object < plan->object_count) {
        const PlanObject *planned = &plan_objects(plan)[entry->object];
        object = (FaultObject){planned->kind,
                               planned->space,
                               plan_text(plan, planned->name),
                               place_of(plan, planned->place),
                               argument < count ? argument + 1 : 0,
                               entry->size,
                               planned->element_size,
                               argument < count ? pending->made[argument] : 0};
    }
    return object;
}

static unsigned kind_of(const ReportEntry *entry)
{
    return entry->key % (1 << ENTRY_KIND_BITS);
}

static uint32_t site_of(const ReportEntry *entry)
{
    return entry->key >> ENTRY_KIND_BITS;
}

static bool is_race(const ReportEntry *entry)
{
    return kind_of(entry) == FAULT_RACE || kind_of(entry) == NAMELESS_RACE;
}

// One cause is one finding. After a divergent barrier nothing is ordered, and what a read races with may be
// the very write that it misses.
static bool follows_from_another(const DeviceReport *report, const ReportEntry *entry)
{
    bool is_unwritten = kind_of(entry) == FAULT_UNINITIALIZED;
    for (const ReportEntry *cause = report->entries; cause < report->entries + REPORT_ENTRIES; cause++) {
        if (cause->key && kind_of(cause) == FAULT_DIVERGENCE && (is_unwritten || is_race(entry)))
            return true;
        if (cause->key && is_race(cause) && is_unwritten && cause->object == entry->object)
            return true;
    }
    return false;
}

// Which of two accesses came second is chance. The fault is told at the write, or else at the later one.
static void order_race(Fault *fault)
{
    const FaultAccess *own = &fault->access, *other = &fault->other;
    bool reads = own->kind == SITE_READ || own->kind == SITE_COPY_FROM;
    bool other_reads = other->kind == SITE_READ || other->kind == SITE_COPY_FROM;
    if (other->place.line && !other_reads && (reads || other->place.begin > own->place.begin)) {
        FaultAccess first = fault->other;
        fault->other = fault->access;
        fault->access = first;
    }
}

static void tell_entry(Pending *pending, const ReportEntry *entry)
{
    Build *build = pending->build;
    const char *kernel = plan_text(pending->twin->plan, pending->kernel->name);
    unsigned kind = kind_of(entry);
    if (kind == LIMIT_BARRIERS || kind == LIMIT_GROUPS) {
        const char *reason = kind == LIMIT_BARRIERS
                                 ? "races within a work-group are not checked after 16,000 barriers"
                                 : "the __local memory of some work-groups had no shadow";
        tell_coverage(&build->told, (KernelCoverage){kernel, pending->mark, true, reason});
        return;
    }
    Fault fault = {is_race(entry) ? FAULT_RACE : kind,
                   kernel,
                   pending->mark,
                   build->mark,
                   build->number,
                   build->is_source_told ? "" : build->source,
                   entry->count,
                   pending->dimensions,
                   access_of(pending, site_of(entry), entry->item),
                   {{""}},
                   object_of(pending, entry),
                   entry->offset};
    if (is_race(entry) || kind == FAULT_DIVERGENCE) {
        fault.other = access_of(pending, entry->other_site, entry->other_item);
        fault.other.has_item = kind != NAMELESS_RACE;
    } else if (kind == FAULT_OUTSIDE || kind == FAULT_MISALIGNED) {
        fault.access.size = entry->other_item;
        fault.detail = entry->other_site;
    } else {
        fault.detail = entry->other_item;
    }
    if (is_race(entry))
        order_race(&fault);
    build->is_source_told = true;
    host.on_fault(&fault);
}

// By site, but a race with no second name comes after any that has one.
static int compare_entries(const void *a, const void *b)
{
    const ReportEntry *left = a, *right = b;
    int order = (kind_of(left) == NAMELESS_RACE) - (kind_of(right) == NAMELESS_RACE);
    return order ? order : (left->key > right->key) - (left->key < right->key);
}

// False where the report is empty.
static bool tell_report(Pending *pending)
{
    DeviceReport *report = pending->report->copy;
    bool is_empty = true;
    for (size_t i = 0; i < REPORT_ENTRIES; i++)
        is_empty &= !report->entries[i].key;
    if (is_empty)
        return false;
    qsort(report->entries, REPORT_ENTRIES, sizeof *report->entries, compare_entries);
    // After the first launch that stores a NaN, others may only pass it on.
    static bool has_seen_nan;
    bool is_first = !has_seen_nan;
    for (const ReportEntry *entry = report->entries; entry < report->entries + REPORT_ENTRIES; entry++) {
        has_seen_nan |= kind_of(entry) == FAULT_NOT_FINITE;
        if (entry->key && !follows_from_another(report, entry) &&
            (is_first || kind_of(entry) != FAULT_NOT_FINITE))
            tell_entry(pending, entry);
    }
    return true;
}

static void finish(Pending *pending, bool is_report_clean)
{
    Device *device = pending->twin->device;
    if (pending->report && --pending->report->users == 0 && !is_report_clean)
        workspace_discard(device, &device->reports, pending->report);
    if (pending->shadow)
        pending->shadow->users--;
    if (pending->ended)
        below->clReleaseEvent(pending->ended);
    if (pending->read)
        below->clReleaseEvent(pending->read);
    build_release(pending->build);
    free(pending);
}

void pending_abandon(Pending *pending)
{
    // A command may still be on its way to the shadow.
    if (pending->shadow && pending->shadow->users == 1) {
        workspace_discard(pending->twin->device, &pending->twin->device->shadows, pending->shadow);
        pending->shadow = NULL;
    }
    finish(pending, false);
}

static cl_int state_of(cl_event event)
{
    cl_int state = CL_INVALID_EVENT;
    below->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

// Finishes the launches whose reports have come. Gives, with a reference, the read of one that has ended and
// whose report has not; or, if `wants_oldest`, that of the oldest. NULL where there is none.
static cl_event sweep(bool wants_oldest)
{
    cl_event awaited = NULL;
    sanitizer_lock();
    for (Pending **link = &launches.first, *pending; !awaited && (pending = *link);) {
        cl_int state = state_of(pending->read);
        if (state > CL_COMPLETE) {
            if (wants_oldest || state_of(pending->ended) <= CL_COMPLETE)
                below->clRetainEvent(awaited = pending->read);
            link = &pending->next;
            continue;
        }
        if (!(*link = pending->next))
            launches.end = link;
        launches.count--;
        finish(pending, state == CL_COMPLETE && !tell_report(pending));
    }
    sanitizer_unlock();
    return awaited;
}

// Another thread may have put a command that waits for a user event ahead of the read, so then this only
// polls.
static bool await(cl_event read)
{
    enum { POLLS = 1000, MICROSECONDS = 100 };
    cl_command_queue queue = NULL;
    if (!has_user_events)
        below->clWaitForEvents(1, &read);
    else if (below->clGetEventInfo(read, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL) == CL_SUCCESS)
        below->clFlush(queue);
    for (int i = 0; i < POLLS && state_of(read) > CL_COMPLETE; i++)
        usleep(MICROSECONDS);
    bool has_ended = state_of(read) <= CL_COMPLETE;
    below->clReleaseEvent(read);
    return has_ended;
}

void sanitizer_collect(void)
{
    if (!launches.count || launches.process != getpid())
        return;
    for (cl_event read; (read = sweep(false)) && await(read);)
        continue;
}

void pending_throttle(void)
{
    cl_event oldest = launches.count >= MAX_PENDING ? sweep(true) : NULL;
    if (oldest && launches.count >= MAX_PENDING && !has_user_events)
        await(oldest);
    else if (oldest)
        below->clReleaseEvent(oldest);
}

static void collect_at_exit(void)
{
    sanitizer_collect();
    sanitizer_lock();
    for (Pending *pending = launches.first; pending && launches.process == getpid(); pending = pending->next)
        tell_coverage(&pending->build->told,
                      (KernelCoverage){plan_text(pending->twin->plan, pending->kernel->name), pending->mark,
                                       true, "the program ended before a launch did"});
    sanitizer_unlock();
}

void pending_add(Pending *pending)
{
    // By now the driver has registered its own handlers, so this one runs before them.
    if (!launches.process)
        atexit(collect_at_exit);
    launches.process = getpid();
    *launches.end = pending;
    launches.end = &pending->next;
    launches.count++;
}
