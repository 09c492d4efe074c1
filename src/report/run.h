// What a traced run did, apart from its findings: how it ended, its buffers, the driver's hints and its time.
#pragma once

#include "base/arena.h"
#include "base/span.h"

// Buffers that one place made in the same way, and that fared alike.
typedef struct {
    Span span, caller;    // the second may be nowhere
    uint64_t first;       // the number of the call that made the first
    const char *strategy; // "use-host-ptr"
    uint64_t alignment;   // the least of the host pointers, up to a page; 0 where there are none
    const char *verdict, *evidence;
    uint64_t count, smallest, largest;
    uint64_t written, read, mapped; // bytes
} BufferRow;

typedef struct {
    Span span;
    const char *call, *level, *text; // the first wording; later ones differ only in their numbers
    uint64_t count;
} HintRow;

typedef enum { PHASE_SET_UP, PHASE_BUILDS, PHASE_TRANSFERS, PHASE_KERNELS, PHASE_WAITS, PHASE_COUNT } Phase;

typedef struct {
    const char *name;
    uint64_t calls, timed; // `timed` of them were profiled on the device, and stand for the rest
    double host_seconds, device_seconds;
} TimeRow;

// Time that is charged to a line.
typedef struct {
    Span span, caller; // the second may be nowhere
    double seconds;
} LineTime;

typedef struct {
    LineTime line;
    const char *call, *direction; // "upload", "download", "copy", "fill", "map" or "unmap"
    uint64_t calls, timed, bytes;
} TransferRow;

// The device had nothing to do until this line's commands began.
typedef struct {
    LineTime line;
    const char *call;
} IdleRow;

typedef struct {
    LineTime line;
    const char *kind; // "repeated-upload"
    uint64_t count;   // of the calls
    const char *waste, *cure;
} Saving;

// A call that was under way when its process died.
typedef struct {
    Span span;
    const char *call;
    const char *ending; // of that process
} Death;

typedef struct {
    unsigned kernels, unchecked;     // by name: those that were launched under it, and those not rewritten
    uint64_t race_bytes, flag_bytes; // the most device memory that it took at once
    bool has_launches, would_help;   // the run failed as it does after a kernel has left its buffers
} SanitizerSummary;

typedef struct {
    Arena arena;
    const char *program;
    const char *ending;           // "exited with status 3", "was killed by SIGSEGV"
    unsigned exit_status, signal; // the second is 0 for a program that exited
    double seconds;
    bool is_truncated;
    LIST(const char *) missed; // each completes "Not watched: "
    bool has_missed_calls;     // for certain
    unsigned processes;
    uint64_t calls;
    LIST(Death) deaths;
    LIST(BufferRow *) buffers;
    LIST(HintRow *) hints;
    TimeRow phases[PHASE_COUNT];
    LIST(TimeRow) kernels; // the slowest first, as in the lists below
    LIST(TransferRow) transfers;
    LIST(IdleRow) idle;
    LIST(Saving) savings;
    double device_seconds, idle_seconds; // from each device's first command to its last; 0 where unknown
    bool is_idle_estimated;
    SanitizerSummary sanitizer;
} RunSummary;

// Whether it would be wrong to call the run clean.
static inline bool run_is_partial(const RunSummary *run)
{
    return run->is_truncated || run->has_missed_calls || (run->missed.count && !run->calls);
}

static inline bool run_failed(const RunSummary *run)
{
    return run->exit_status || run->signal || run->deaths.count;
}
