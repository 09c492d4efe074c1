// Follows the status of each OpenCL call through the statements of its function, for `unchecked-status` and
// `wrong-status`. Where the flow is in doubt, a status counts as read.
#pragma once

#include "rules/rule.h"

// A node with the way down to it.
typedef struct Cursor {
    const IrNode *node;
    const struct Cursor *parent;
    uint32_t index; // among the parent's children
} Cursor;

typedef enum {
    STATUS_DROPPED,
    STATUS_WAIVED, // by a cast to void
    STATUS_STORED,
    STATUS_USED, // on the spot: tested, passed on or returned
} StatusFate;

typedef struct {
    const Cursor *call;
    const Cursor *statement; // that holds the call, and stands in a block or is a body
    const char *name;        // of the function
    const ApiFunction *api;  // NULL for a wrapper; for a method of the C++ bindings, one that it stands for
    StatusFate fate;
    const IrNode *variable; // where the status is stored
    const Cursor *store;    // the assignment, where it is stored by one
    const IrNode *result;   // where the handle or pointer that the call returns is stored, or NULL
    bool passes_result;     // it is returned or handed to a function
} StatusCall;

typedef struct {
    bool is_read;
    const IrNode *statement; // that reads or overwrites it; NULL where there is none, or it is unknown
} NextUse;

typedef void StatusVisitor(RuleContext *ctx, const IrFunction *function, const StatusCall *call, void *data);

void each_status_call(RuleContext *ctx, const IrFunction *function, StatusVisitor *visit, void *data);
// Of a call whose status is stored.
NextUse status_next_use(const StatusCall *call);
// The argument that a call, or a constructor of the bindings, puts its status behind; else NULL.
const IrNode *status_argument(const IrNode *node);
// A helper may set or check any variable that is not local.
bool is_local(const IrNode *variable);
bool calls_helper(const IrNode *node);
// Whether the expression is anywhere below `node`.
bool mentions(const IrNode *node, const IrNode *expression);
