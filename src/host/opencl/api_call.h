// Turns a call in the source into a Call for the model, by the API's roles, and stores its results.
#pragma once

#include "host/library/builtin.h"

typedef struct {
    const ApiFunction *function;
    const IrNode *node;
    Passed arguments[API_MAX_PARAMS];
    bool through_bindings;
    uint32_t ordinal; // among the like calls that one call of the bindings makes
} ApiRequest;

// Gives the call's result.
Value perform_request(Machine *m, const ApiRequest *request);
Value call_api(Machine *m, const ApiFunction *function, const Invocation *call);
// A C++ wrapper's retain or release.
void count_reference(Machine *m, const ApiFunction *function, Object *object, const IrNode *at);
