// Searches and compares trees, with no regard to the values on any path.
#include "query/syntax.h"

#include <string.h>

typedef struct {
    NodeTest *test;
    const void *data;
    const IrNode *found;
} Search;

static bool try_node(const IrNode *node, void *data)
{
    Search *search = data;
    if (!search->found && search->test(node, search->data))
        search->found = node;
    return !search->found;
}

const IrNode *find_node(const IrNode *root, NodeTest *test, const void *data)
{
    Search search = {test, data};
    if (root)
        ir_walk(root, try_node, &search);
    return search.found;
}

typedef struct {
    bool (*passes)(const IrNode *node);
} PlainTest;

static bool passes_plain_test(const IrNode *node, const void *test)
{
    return ((const PlainTest *)test)->passes(node);
}

const IrNode *find_where(const IrNode *root, bool (*test)(const IrNode *node))
{
    return find_node(root, passes_plain_test, &(PlainTest){test});
}

bool is_node(const IrNode *node, const void *other)
{
    return node == other;
}

bool is_var(const IrNode *node, const void *var)
{
    return node && node->kind == IR_VAR && node->var == var;
}

bool is_var_casts_aside(const IrNode *node, const void *var)
{
    return is_var(ir_without_casts(node), var);
}

bool assigns_to(const IrNode *node, const void *expression)
{
    return node->kind == IR_ASSIGN && same_expression(node->children[0], expression);
}

bool declares(const IrNode *node, const void *var)
{
    return node->kind == IR_DECLARE && node->var == var;
}

bool shares_address(const IrNode *node, const void *var)
{
    for (uint32_t i = 0; node->kind != IR_CAST && i < node->count; i++)
        if (is_var(addressed(node->children[i]), var) && !(node->kind == IR_CALL && node->api))
            return true;
    return false;
}

bool measures(const IrNode *node, const void *var)
{
    return (node->kind == IR_SIZEOF || node->kind == IR_FOR_EACH) && is_var(ir_child(node, 0), var);
}

static bool is_of_kind(const IrNode *node, const void *kind)
{
    return node->kind == *(const IrKind *)kind;
}

const IrNode *find_kind(const IrNode *root, IrKind kind)
{
    return find_node(root, is_of_kind, &kind);
}

const IrNode *find_var(const IrNode *root, const IrVar *var)
{
    return find_node(root, is_var, var);
}

static bool does_action(const IrNode *node, const void *action)
{
    return node->kind == IR_CALL && node->api && node->api->action == *(const ApiAction *)action;
}

const IrNode *find_action(const IrNode *root, ApiAction action)
{
    return find_node(root, does_action, &action);
}

bool holds_node(const IrNode *root, const IrNode *node)
{
    return find_node(root, is_node, node);
}

static bool has_child(const IrNode *node, const void *child)
{
    for (uint32_t index = 0; index < node->count; index++)
        if (node->children[index] == child)
            return true;
    return false;
}

const IrNode *parent_of(const IrFunction *function, const IrNode *node)
{
    return find_node(function->body, has_child, node);
}

bool is_loop(const IrNode *node)
{
    return node->kind == IR_LOOP || node->kind == IR_DO || node->kind == IR_FOR_EACH;
}

bool is_comparison(const IrNode *node)
{
    return node->kind == IR_BINARY && node->op >= OP_EQ && node->op <= OP_GE;
}

bool is_update(const IrNode *node)
{
    return node->kind == IR_ASSIGN || (node->kind == IR_UNARY && node->op >= OP_PRE_INCREMENT);
}

bool leaves(const IrNode *node)
{
    return node->kind == IR_RETURN || node->kind == IR_THROW || node->kind == IR_GOTO ||
           (node->kind == IR_CALL && ir_callee(node) && ir_callee(node)->is_noreturn);
}

static bool does_more_than_read(const IrNode *node)
{
    return node->kind == IR_CALL || node->kind == IR_UNKNOWN || is_update(node);
}

bool has_effects(const IrNode *node)
{
    return find_where(node, does_more_than_read);
}

bool is_constant(const IrNode *node)
{
    if (!node || node->kind == IR_INT || node->kind == IR_SIZEOF)
        return node;
    bool is_operator = node->kind == IR_CAST || node->kind == IR_UNARY || node->kind == IR_BINARY;
    for (uint32_t i = 0; is_operator && i < node->count; i++)
        if (!is_constant(node->children[i]))
            return false;
    return is_operator;
}

bool is_template(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->unit->functions.count; i++) {
        const IrFunction *other = function->unit->functions.items[i];
        if (other != function && span_equal(other->span, function->span))
            return true;
    }
    return false;
}

bool same_expression(const IrNode *a, const IrNode *b)
{
    a = ir_without_casts(a);
    b = ir_without_casts(b);
    if (!a || !b || a->kind != b->kind)
        return false;
    switch (a->kind) {
    case IR_VAR:
        return a->var == b->var;
    case IR_INT:
        return a->integer == b->integer;
    case IR_FLOAT:
        return a->real == b->real;
    case IR_UNARY:
        return a->op == b->op && !is_update(a) && same_expression(a->children[0], b->children[0]);
    case IR_MEMBER:
        return a->field->name == b->field->name && same_expression(a->children[0], b->children[0]);
    case IR_DEREF:
    case IR_ADDRESS:
        return same_expression(a->children[0], b->children[0]);
    case IR_INDEX:
    case IR_BINARY:
        return a->op == b->op && same_expression(a->children[0], b->children[0]) &&
               same_expression(a->children[1], b->children[1]);
    default:
        return false;
    }
}

const IrNode *initializer_of(const IrVar *var)
{
    if (!var || var->storage != STORAGE_AUTOMATIC)
        return var ? var->initializer : NULL;
    const IrNode *declaration = find_node(var->owner->body, declares, var);
    return declaration ? ir_child(declaration, 0) : NULL;
}

const IrNode *addressed(const IrNode *node)
{
    node = ir_without_casts(node);
    return node && node->kind == IR_ADDRESS ? node->children[0] : NULL;
}

const IrNode *api_argument(const IrNode *call, ApiRole role)
{
    int index = call && call->kind == IR_CALL && call->api ? api_param_index(call->api, role) : -1;
    return index < 0 ? NULL : ir_child(call, index + 1);
}

// A `sizeof` does nothing to its operand.
static bool is_mentioned_before(const IrNode *node, const IrNode *mention)
{
    if (!node || node->kind == IR_SIZEOF)
        return false;
    for (uint32_t i = 0; i < node->count; i++)
        if (is_mentioned_before(node->children[i], mention))
            return true;
    return is_var(node, mention->var) && node != mention && node->span.begin <= mention->span.begin;
}

bool is_first_mention(const IrNode *node)
{
    node = addressed(node) ? addressed(node) : ir_without_casts(node);
    if (!node || node->kind != IR_VAR || node->var->storage != STORAGE_AUTOMATIC ||
        node->type->kind == TYPE_RECORD)
        return false;
    return !node->var->owner->is_incomplete && !is_mentioned_before(node->var->owner->body, node);
}

bool is_simple_statement(const IrNode *statement)
{
    return statement->kind < IR_BLOCK || statement->kind == IR_DECLARE || statement->kind == IR_RETURN;
}

bool literal_value(const IrNode *node, int64_t *value)
{
    node = ir_without_casts(node);
    if (node && node->kind == IR_UNARY && node->op == OP_NEGATE && literal_value(node->children[0], value))
        return !__builtin_sub_overflow(0, *value, value);
    *value = node && node->kind == IR_INT ? node->integer : 0;
    return node && node->kind == IR_INT;
}

bool is_zero(const IrNode *node)
{
    int64_t value;
    return literal_value(node, &value) && value == 0;
}

const char *short_name(const IrFunction *function)
{
    // A conversion's own name may hold colons: `operator cl::Buffer`.
    const char *conversion = strchr(function->name, ' ') ? strstr(function->name, "::operator ") : NULL;
    const char *colon = conversion ? conversion + 1 : strrchr(function->name, ':');
    return colon ? colon + 1 : function->name;
}
