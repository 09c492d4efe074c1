// What the program does with the status of each OpenCL call. That tells a mistake from a test, which makes a
// bad call on purpose and is not to be warned of it.
#pragma once

#include "host/interpret/machine.h"

struct Status {
    const IrNode *call;
    const IrFunction *function; // that makes it
    uint64_t place;
    uint32_t made_before; // the objects that the path had made
    // What the program compares it with: success, or error codes.
    bool is_tested_for_success;
    int64_t expected_error;
    bool must_fail;       // the program gives up where it succeeds
    bool is_optional;     // it makes a kernel in a loop, which passes over one that cannot be made
    bool is_required;     // the program leaves where it fails
    bool is_only_printed; // its last test does nothing else where it fails
    Status *previous;
};

// For the call that is about to be made at `site`.
Status *status_new(Machine *m, const Site *site);
// The program compares two integers, of which the first may be a status.
void note_status_test(Value status, Value other);

static inline bool is_meant_to_fail(const Status *status)
{
    return status->expected_error && !status->is_tested_for_success;
}

// No argument makes a call run out of memory, so a test for that is no more than caution.
bool is_refused_on_purpose(const Status *status);

// The program branches on the status, and takes the first of these two ways where the call succeeds.
void note_status_branch(const Machine *m, Status *status, const IrNode *success, const IrNode *failure);

// The same, on the path where it has failed.
void note_failure_branch(Machine *m, Status *status, const IrNode *failure);
// Whether a function that leaves on other failures only prints this one, of a create or a map.
bool forgets_to_leave(const Status *status);

// The program reads or writes through the pointer, which may be what a failed map left it with.
void note_null_access(Machine *m, Value pointer, const IrNode *at);

// At a path's end: withdraws the findings that predict the failures which the program expects.
void excuse_expected_failures(const Machine *m);
// Likewise after the body of an IR_TRY, for the calls since `before`.
void excuse_expected_exceptions(const Machine *m, const IrNode *trial, const Status *before);
