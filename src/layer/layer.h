// What the parts of the layer share. The layer runs inside the user's program: it records and never judges,
// and whatever it adds to a call it hides again.
#pragma once

#include "trace/format.h"

#include <CL/cl_icd.h>

#define EXPORTED __attribute__((visibility("default")))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15) // a product with it is a hash, in its upper bits

// Every OpenCL parameter and result is an integer or a pointer. Each is passed in one word, except that a
// 32-bit processor takes two for a bit-field.
typedef uintptr_t Word;

enum { MAX_WORDS = 16, NOT_RECORDED = -1 };

// A call on its way through the layer.
typedef struct {
    const ApiFunction *function;
    void *entry; // performs it, where the driver's table does not
    Word arguments[MAX_WORDS];
    const void *frame; // of its wrapper
    Word caller;       // where that returns to
    Word result;
    cl_int status;
    uint64_t began, ended; // 0 where the call is not timed

    // Its record.
    int log;                            // the generation of the log that holds it, or NOT_RECORDED
    uint64_t number, stack;             // among that log's calls and stacks
    uint64_t outcome, answers, details; // offsets in that log
    uint32_t answered;                  // a bit for each parameter that has answers
    uint32_t counts[API_MAX_PARAMS];    // of those
} Intercepted;

// The one table through which the layer calls OpenCL. An entry is NULL where the library lacks the function.
extern const cl_icd_dispatch *driver;

// Hands the call to the driver, and sets its result and status.
void forward(Intercepted *call);

static inline bool is_bit_field(ApiRole role)
{
    return role == ROLE_DEVICE_TYPE || role == ROLE_QUEUE_FLAGS || role == ROLE_MEM_FLAGS ||
           role == ROLE_MAP_FLAGS || role == ROLE_MIGRATION_FLAGS;
}

// Where a parameter begins among the words. A pair of words is aligned as its type is.
static inline int word_index(const ApiFunction *function, int parameter)
{
    if (sizeof(Word) == sizeof(cl_bitfield))
        return parameter;
    int word = 0;
    for (int i = 0;; i++) {
        bool is_pair = is_bit_field(function->roles[i]);
        word += is_pair && _Alignof(uint64_t) > sizeof(Word) ? word % 2 : 0;
        if (i == parameter)
            return word;
        word += 1 + is_pair;
    }
}

// The function must have a parameter in that role. Of a bit-field, this may be only the lower half.
static inline Word *argument(Intercepted *call, ApiRole role)
{
    return &call->arguments[word_index(call->function, api_param_index(call->function, role))];
}

static inline bool is_blocking(Intercepted *call)
{
    return api_param_index(call->function, ROLE_BLOCKING) >= 0 && (cl_bool)*argument(call, ROLE_BLOCKING);
}

// The size of each key and value in the function's list of properties.
static inline size_t property_width(const ApiFunction *function)
{
    bool has_words = function->result == RESULT_CONTEXT || function->id == API_clCreateSubDevices ||
                     function->id == API_clCreatePipe;
    return has_words ? sizeof(Word) : sizeof(cl_ulong);
}

// Answers a clGet*Info call with these bytes.
cl_int answer_query(const void *bytes, size_t size, size_t room, void *value, size_t *size_out);
