// Follows a reading of the clock through a function's own variables.
#include "rules/ordering/pacing.h"

#include "query/clocks.h"
#include "query/syntax.h"

typedef struct {
    const IrNode *reading;
    GHashTable *variables; // the variables that hold the time, or something computed from it
    bool paces, is_used_otherwise;
} Flow;

static bool is_tracked_variable(const IrNode *node, const void *flow)
{
    return node->kind == IR_VAR && g_hash_table_contains(((const Flow *)flow)->variables, node->var);
}

// The function's own variable that the node sets, or sets a member of; else NULL.
static const IrVar *local_set_by(const IrNode *node)
{
    if (node->kind == IR_DECLARE)
        return node->var;
    const IrNode *target = node->kind == IR_ASSIGN ? node->children[0] : NULL;
    while (target && target->kind == IR_MEMBER)
        target = target->children[0];
    bool is_local = target && target->kind == IR_VAR && target->var->owner &&
                    target->var->type->kind != TYPE_POINTER && target->var->type->kind != TYPE_REFERENCE;
    return is_local ? target->var : NULL;
}

static bool follow(const IrNode *node, void *data)
{
    Flow *flow = data;
    if (node == flow->reading || !find_node(node, is_tracked_variable, flow))
        return false;
    if (is_sleep(node)) {
        flow->paces = true;
    } else if (local_set_by(node)) {
        g_hash_table_add(flow->variables, (void *)local_set_by(node));
    } else if (node->kind == IR_IF || node->kind == IR_LOOP || node->kind == IR_DO) {
        flow->paces |= find_node(node->children[0], is_tracked_variable, flow) != NULL;
        for (uint32_t i = 1; i < node->count; i++)
            if (node->children[i])
                ir_walk(node->children[i], follow, flow);
    } else {
        flow->is_used_otherwise |= node->kind == IR_VAR;
        return true;
    }
    return false;
}

bool only_paces(const IrFunction *function, const IrNode *statement, const IrVar *keeper)
{
    if (!keeper || !keeper->owner)
        return is_sleep(statement);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_hash_table_add(variables, (void *)keeper);
    Flow flow = {statement, variables};
    for (guint known = 0; known < g_hash_table_size(variables) && !flow.is_used_otherwise;) {
        known = g_hash_table_size(variables);
        ir_walk(function->body, follow, &flow);
    }
    return flow.paces && !flow.is_used_otherwise;
}
