// Sums up a run's times. The layer times every call that may be slow, and only a sample of the commands on
// the device.
#include "replay/times.h"

#include "model/kernel.h"

#include <stdlib.h>
#include <string.h>

static const char *const phase_names[PHASE_COUNT] = {"set-up", "builds", "transfers", "kernels", "waits"};

void times_begin(Times *times)
{
    *times = (Times){.kernels = g_hash_table_new(g_str_hash, g_str_equal)};
}

// PHASE_COUNT for a call that belongs to none.
static Phase phase_of(const ApiFunction *function)
{
    switch (function->action) {
    case ACTION_CREATE:
        return function->result == RESULT_PROGRAM ? PHASE_BUILDS : PHASE_SET_UP;
    case ACTION_BUILD:
        return PHASE_BUILDS;
    case ACTION_TRANSFER:
    case ACTION_MAP:
    case ACTION_UNMAP:
        return PHASE_TRANSFERS;
    case ACTION_LAUNCH:
        return PHASE_KERNELS;
    case ACTION_WAIT:
        return PHASE_WAITS;
    default:
        return PHASE_COUNT;
    }
}

static TimeRow *kernel_row(Times *times, Arena *arena, const Object *kernel)
{
    const char *name = kernel && kernel->kernel->name ? kernel->kernel->name : "(unknown)";
    TimeRow *row = g_hash_table_lookup(times->kernels, name);
    if (!row) {
        row = ARENA_NEW(arena, TimeRow);
        row->name = arena_strndup(arena, name, strlen(name));
        g_hash_table_insert(times->kernels, (char *)row->name, row);
    }
    return row;
}

static void count_call(TimeRow *row, const TraceCall *recorded)
{
    row->calls++;
    row->timed += recorded->has_device_time;
    row->host_seconds += (double)recorded->host_time / 1e9;
}

void times_add(Times *times, RunSummary *run, const Call *call, const TraceCall *recorded)
{
    Phase phase = phase_of(call->function);
    if (phase == PHASE_COUNT)
        return;
    count_call(&run->phases[phase], recorded);
    if (call->status != 0 || !answers_device_time(call->function))
        return;
    TimeRow *alike = phase == PHASE_KERNELS ? kernel_row(times, &run->arena, call_handle(call, ROLE_KERNEL))
                                            : &times->transfers[call->function->action != ACTION_TRANSFER]
                                                               [g_bit_storage(trace_bytes(recorded))];
    count_call(alike, recorded);
    alike->device_seconds += (double)recorded->device_time / 1e9;
}

static double extrapolate(TimeRow *row)
{
    if (row->timed)
        row->device_seconds *= (double)row->calls / (double)row->timed;
    return row->device_seconds;
}

static int compare_kernels(const void *first, const void *second)
{
    const TimeRow *a = first, *b = second;
    int order = (a->device_seconds < b->device_seconds) - (a->device_seconds > b->device_seconds);
    return order ? order : strcmp(a->name, b->name);
}

void times_end(Times *times, RunSummary *run)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        run->phases[phase].name = phase_names[phase];
    for (size_t kind = 0; kind < G_N_ELEMENTS(times->transfers); kind++)
        for (size_t size = 0; size < SIZE_CLASSES; size++)
            run->phases[PHASE_TRANSFERS].device_seconds += extrapolate(&times->transfers[kind][size]);

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, times->kernels);
    for (void *row; g_hash_table_iter_next(&iterator, NULL, &row);) {
        run->phases[PHASE_KERNELS].device_seconds += extrapolate(row);
        LIST_PUSH(&run->arena, &run->kernels, *(TimeRow *)row);
    }
    if (run->kernels.count)
        qsort(run->kernels.items, run->kernels.count, sizeof(TimeRow), compare_kernels);
    g_hash_table_unref(times->kernels);
}
