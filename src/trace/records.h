// The records of a trace, decoded.
#pragma once

#include "base/source.h"
#include "trace/fault.h"
#include "trace/format.h"

#include <glib.h>

typedef enum {
    ENDING_UNKNOWN, // a child that never reached exit(): it called _exit or exec, or was killed
    ENDING_EXIT,
    ENDING_SIGNAL,
    ENDING_RUNNING, // a child that outlived the program
} EndingKind;

typedef struct {
    EndingKind kind;
    unsigned code; // the signal, or the exit status where it is known
} Ending;

typedef struct {
    Slice command;
    Ending ending;
    uint64_t nanoseconds;
    bool has_extensions; // the calls of fetched functions are in the trace
} TraceRun;

// The stacks, calls, facts and hints up to the next such record are this process's.
typedef struct {
    uint32_t pid;
    Ending ending;
    bool is_forked;    // from a process that had used OpenCL, whose objects it may have
    bool is_cut_short; // its log could not grow
    Slice directory;
    unsigned pointer_size;
} TraceProcess;

typedef struct {
    Slice module, function; // either may be empty
    uint64_t offset;        // from the function, or with none from the module
    Slice file;             // empty without debug information
    uint32_t line;
} TraceFrame;

// The program's own frames, innermost first. Stacks are numbered from 0 in each process.
typedef struct {
    bool through_bindings;
    uint32_t count;
    TraceFrame frames[TRACE_MAX_FRAMES];
} TraceStack;

typedef struct {
    uint64_t value;
    bool is_ignored; // its producer did not record it
    uint32_t count;
    const uint64_t *items; // see ApiShape; an answer is zero where the call gave none
    const Slice *texts;    // one for each item of SHAPE_STRING and SHAPE_STRINGS
} TraceArgument;

typedef struct {
    const ApiFunction *function; // see trace_call_is_known()
    uint64_t stack;
    CallOutcome outcome;
    uint64_t result, host_time;
    bool has_device_time;
    uint64_t device_time;
    CallDetails details;
    CallThread thread;
    TraceArgument arguments[API_MAX_PARAMS];
} TraceCall;

typedef struct {
    uint64_t handle, name, number;
    Slice text;
} TraceFact;

typedef struct {
    uint64_t calls_ago; // 0 for the latest call
    uint64_t level;
    Slice text;
} TraceHint;

// Something that the run could not watch.
typedef struct {
    bool is_certain; // else it may have nothing to do with OpenCL
    Slice text;
} TraceMissed;

// The nanoseconds of a blocking transfer of one size: to the host, and to the device.
typedef struct {
    uint64_t size, pageable[2], pinned[2];
} TransferTimes;

enum { TRACE_MAX_RATES = 8 };

// The layer names a device that moved much data, and cldiag adds the rows after the run.
typedef struct {
    uint64_t device;
    Slice name;
    uint32_t count;
    TransferTimes rows[TRACE_MAX_RATES]; // by size, the smallest first
} TraceRates;

typedef struct {
    RecordKind kind;
    union {
        TraceRun run;
        TraceProcess process;
        TraceStack stack;
        TraceCall call;
        TraceFact fact;
        TraceHint hint;
        TraceMissed missed;
        Fault fault; // in these two, a mark is the number of a stack plus 1
        KernelCoverage coverage;
        TraceRates rates;
    };
} TraceRecord;

// Bytes that are being decoded. Past the end everything reads as zero or empty, and `has_failed` is set.
typedef struct {
    const uint8_t *next, *end;
    bool has_failed;
} Cursor;

uint64_t cursor_number(Cursor *cursor);
Slice cursor_text(Cursor *cursor);

// Knows the functions that a trace has declared so far.
typedef struct RecordDecoder RecordDecoder;

RecordDecoder *record_decoder_new(uint32_t version);
void record_decoder_free(RecordDecoder *decoder);

// Decodes what follows a record's size. The record points into `bytes` and the decoder. False if it is
// malformed. Of a declaration, and of a kind from a later release, it gives only the kind.
bool record_decode(RecordDecoder *decoder, const uint8_t *bytes, size_t size, TraceRecord *record);

// A function from a later release has only a name.
static inline bool trace_call_is_known(const TraceCall *call)
{
    return call->function->id < API_FUNCTION_COUNT;
}

static inline const TraceArgument *trace_argument(const TraceCall *call, ApiRole role)
{
    int index = api_param_index(call->function, role);
    return index < 0 ? NULL : &call->arguments[index];
}

// Both give 0 where there is no such argument or item.
static inline uint64_t trace_value(const TraceCall *call, ApiRole role)
{
    const TraceArgument *argument = trace_argument(call, role);
    return argument ? argument->value : 0;
}

static inline uint64_t trace_item(const TraceCall *call, ApiRole role, uint32_t index)
{
    const TraceArgument *argument = trace_argument(call, role);
    return argument && index < argument->count ? argument->items[index] : 0;
}

// What a transfer or a map moves; for an image, in pixels.
static inline uint64_t trace_bytes(const TraceCall *call)
{
    if (!trace_argument(call, ROLE_REGION))
        return trace_value(call, ROLE_SIZE);
    return trace_item(call, ROLE_REGION, 0) * trace_item(call, ROLE_REGION, 1) *
           trace_item(call, ROLE_REGION, 2);
}
