// What is found out about one device, as plain data. The child process fills it in and the parent reports it.
#pragma once

#include "api/hints.h"
#include "cldiag/device.h"
#include "cldiag/zero-copy/strategy.h"

#include <unistd.h>

typedef enum { EVIDENCE_HINT, EVIDENCE_KERNEL, EVIDENCE_TIMING, EVIDENCE_DEFINITION } EvidenceKind;
typedef enum { DATA_UNCHECKED, DATA_RIGHT, DATA_WRONG } DataCheck;

enum { EVIDENCE_KINDS = EVIDENCE_DEFINITION + 1, DETAIL_SIZE = 192 };

typedef struct {
    Verdict says;
    char detail[DETAIL_SIZE]; // empty where the kind does not apply
    bool flushes;             // it looks like shared memory whose caches a map and an unmap must flush
} Evidence;

// One row of the matrix.
typedef struct {
    const Strategy *strategy;
    size_t alignment, size;
    bool headline; // stands for its strategy; the other rows measure the rule
    Evidence evidence[EVIDENCE_KINDS];
    DataCheck data;
    double seconds;            // the best round trip, or 0 where none was timed
    char failure[DETAIL_SIZE]; // a call that the driver refused
} Trial;

typedef struct {
    unsigned trial;
    const char *call; // a string literal
    int level;        // the driver's own: 1 good, 2 bad, 4 neutral
    HintMeaning meaning;
    char text[1024];
} Hint;

typedef struct {
    bool known; // the device was opened
    bool has_hints, executes;
    bool has_own_memory; // by its own account, which is no evidence of a copy
    char why_no_kernels[DETAIL_SIZE];
    size_t size; // as asked, or less where memory is short
} Abilities;

typedef struct {
    bool known, exist;
    size_t reported, enforced; // the alignment of an origin in bytes; 0 where none was accepted
    DataCheck data;
} SubBuffers;

typedef struct {
    const Device *device;
    size_t size_asked;
    Abilities abilities;
    GArray *trials, *hints; // of Trial and of Hint
    SubBuffers sub_buffers;
    char *failure; // why the survey is incomplete, or NULL
} Survey;

// Probes the device in a process of its own.
Survey survey_device(const Device *device, size_t size, int timeout);
void survey_clear(Survey *survey);

static inline size_t page_size(void)
{
    return getpagesize();
}

static inline const Trial *survey_trial(const Survey *survey, unsigned index)
{
    return &g_array_index(survey->trials, Trial, index);
}

static inline const Hint *survey_hint(const Survey *survey, unsigned index)
{
    return &g_array_index(survey->hints, Hint, index);
}
