// Questions about how code is written.
#pragma once

#include "ir/ir.h"

typedef bool NodeTest(const IrNode *node, const void *data);

// These give the first node at or below `root` that passes, parents first, or NULL. They accept NULL.
const IrNode *find_node(const IrNode *root, NodeTest *test, const void *data);
const IrNode *find_where(const IrNode *root, bool (*test)(const IrNode *node));
const IrNode *find_kind(const IrNode *root, IrKind kind);
const IrNode *find_var(const IrNode *root, const IrVar *var);
// A call of OpenCL.
const IrNode *find_action(const IrNode *root, ApiAction action);

// Tests for find_node().
bool is_node(const IrNode *node, const void *other);
bool is_var(const IrNode *node, const void *var);
bool is_var_casts_aside(const IrNode *node, const void *var);
bool declares(const IrNode *node, const void *var);
bool assigns_to(const IrNode *node, const void *expression);
// Takes the variable's address, and for anything but a call of OpenCL.
bool shares_address(const IrNode *node, const void *var);
// Depends on the array's length, as `sizeof` and a range `for` do.
bool measures(const IrNode *node, const void *var);

bool holds_node(const IrNode *root, const IrNode *node);
// NULL where the function does not hold the node.
const IrNode *parent_of(const IrFunction *function, const IrNode *node);

bool is_loop(const IrNode *node);
// `<`, `==` and their like.
bool is_comparison(const IrNode *node);
// An assignment, `++` or `--`, which changes its first child.
bool is_update(const IrNode *node);
// A `return`, a `throw`, a `goto`, or a call that never returns.
bool leaves(const IrNode *node);
// Whether the expression may change anything, so that it cannot be dropped or repeated. Accepts NULL.
bool has_effects(const IrNode *node);
// Whether the expression is made of literals and `sizeof`s alone. Accepts NULL.
bool is_constant(const IrNode *node);
// Whether the unit has another function from the same text.
bool is_template(const IrFunction *function);
// Whether the node is a local variable with no constructor, or its address, that no earlier code mentions.
// Accepts NULL.
bool is_first_mention(const IrNode *node);
// Whether the statement holds no others.
bool is_simple_statement(const IrNode *statement);
// Whether the two name the same thing, or are the same constant, casts aside.
bool same_expression(const IrNode *a, const IrNode *b);

// What the variable is declared with, or NULL. Accepts NULL.
const IrNode *initializer_of(const IrVar *var);
// `x` of `&x`, casts aside; else NULL. Accepts NULL.
const IrNode *addressed(const IrNode *node);
// The argument in that role, where the node calls OpenCL; else NULL. Accepts NULL.
const IrNode *api_argument(const IrNode *call, ApiRole role);
// The value of a literal, or of a negated one.
bool literal_value(const IrNode *node, int64_t *value);
bool is_zero(const IrNode *node);
// The name without its class or namespace.
const char *short_name(const IrFunction *function);
