// The child's side of a survey: an open device with the test kernel, and buffers under test on it.
#pragma once

#include "cldiag/numbers.h"
#include "cldiag/session.h"
#include "cldiag/zero-copy/survey.h"

enum { SAMPLES = 64 }; // the words of a buffer that the test kernel touches

typedef struct {
    Session session;
    GAsyncQueue *arrivals; // of Hint, from any thread
    cl_kernel kernel;      // NULL where it did not build
    cl_mem seen;           // what the kernel last found in its samples
    Abilities abilities;
    size_t size_limit;
    void *sweep;      // memory to read, so that all else leaves the host's caches; NULL until it is needed
    double copy_time; // of a byte, there and back, in the driver's fastest transfer
    unsigned copy_measures; // how often that was measured
    cl_uint key;            // differs for every test, so that stale data never passes
} Probe;

struct Buffer {
    Probe *probe;
    const Strategy *strategy;
    size_t alignment, size;
    GArray *hints; // while set, each call is waited for, and the hints that it causes are added here
    cl_uint *host; // where the host reads and writes
    bool on_host;
    void *block, *svm;
    cl_mem memory;
    cl_mem backing;            // the parent of a sub-buffer, or pinned memory
    char failure[DETAIL_SIZE]; // the first call that failed; later ones are skipped
};

// The samples are counted back from a buffer's last word.
typedef struct {
    cl_uint last, stride, count;
} Samples;

static inline Samples samples_of(size_t size)
{
    cl_uint last = size / sizeof(cl_uint) - 1;
    return (Samples){last, MAX(last / (SAMPLES - 1), 1), MIN(last + 1, SAMPLES)};
}

static inline size_t sample_index(Samples samples, cl_uint sample)
{
    return samples.last - sample * samples.stride;
}

// The largest power of two, up to the page size, that divides the address.
static inline size_t alignment_of(const void *pointer)
{
    uintptr_t bits = (uintptr_t)pointer | page_size();
    return bits & -bits;
}

// probe.c
Probe probe_open(Child *child, const Device *device, size_t size);
cl_uint probe_next_key(Probe *probe);
bool probe_offers(const Probe *probe, const Strategy *strategy);

// buffer.c. Set the fields up to `hints` and open it: the host then has the data.
void buffer_open(Buffer *buffer);
void buffer_close(Buffer *buffer);
void buffer_to_host(Buffer *buffer);
void buffer_to_device(Buffer *buffer);
// Enqueues the test kernel, which XORs the samples with the key.
void buffer_launch(Buffer *buffer, cl_uint key);
void buffer_finish(Buffer *buffer);
// Notes the outcome of a call, and says whether all is well.
bool buffer_called(Buffer *buffer, const char *call, cl_int status);

// kernel_tests.c. The host has the data before and after.
bool kernel_executes(Buffer *buffer);
DataCheck check_data(Buffer *buffer);
Evidence test_visibility(Buffer *buffer);

// timing.c. Fills in the trial's time and its timing evidence.
void time_trial(Trial *trial, Buffer *buffer);

// sub_buffers.c
SubBuffers test_sub_buffers(Probe *probe);
