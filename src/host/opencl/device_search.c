#include "host/opencl/device_search.h"

#include "query/syntax.h"

static bool steps(const IrNode *node, const void *var)
{
    return is_update(node) && node->op != OP_NONE && is_var(node->children[0], var);
}

// Whether the node is a variable that the loop counts or walks with.
static bool is_cursor(const IrNode *node, const void *data)
{
    const IrNode *loop = data;
    return node->kind == IR_VAR && (loop->kind == IR_FOR_EACH ? loop->var == node->var
                                                              : find_node(loop, steps, node->var) ||
                                                                    find_var(ir_child(loop, 2), node->var));
}

static bool sets_item(const IrNode *node, const void *array)
{
    return node->kind == IR_ASSIGN && node->children[0]->kind == IR_INDEX &&
           same_expression(node->children[0]->children[0], array);
}

static bool moves_with(const IrNode *platform, const IrNode *loop)
{
    platform = ir_without_casts(platform);
    if (!platform || find_node(platform, is_cursor, loop))
        return platform;
    const IrNode *source = platform->kind == IR_VAR ? find_node(loop, declares, platform->var) : NULL;
    if (!find_node(source, is_cursor, loop))
        source = find_node(loop, assigns_to, platform);
    if (!source)
        source = find_node(loop, sets_item, platform);
    return find_node(source, is_cursor, loop);
}

// Whether the loop may pass the call over, as one does that looks for a platform by its name or number.
static bool passes_over(const IrNode *node, const void *call)
{
    if (node->kind == IR_CONTINUE)
        return node->span.begin < ((const IrNode *)call)->span.begin;
    // A test of a version or a size lets many platforms through.
    return node->kind == IR_IF && (node->children[0]->op < OP_LT || node->children[0]->op > OP_GE) &&
           (holds_node(ir_child(node, 1), call) || holds_node(ir_child(node, 2), call));
}

static bool asks_each_platform(const Call *call)
{
    const IrNode *loop = call->site->loop;
    bool lists = call->function->id == API_clGetDeviceIDs;
    // A list whose length was asked for before is known to have a device.
    if (!loop || call->through_bindings || (lists && call_number(call, ROLE_COUNT).sum) ||
        !moves_with(call_argument(call, lists ? ROLE_PLATFORM : ROLE_PROPERTIES)->node, loop))
        return false;
    const Site *site = call->site;
    while (site && !holds_node(loop, site->node))
        site = site->caller;
    return site && !find_node(loop, passes_over, site->node) && !find_kind(loop, IR_TRY);
}

void note_device_query(Machine *m, const Call *call)
{
    if ((call->function->id != API_clGetDeviceIDs && call->function->id != API_clCreateContextFromType) ||
        has_failed(m) || m->weak.before || !asks_each_platform(call))
        return;
    if (call->status == 0)
        explorer_suppose_failure(m->world->explorer, call->site->node, 0, call->site->place);
    else
        m->calls.search = (FailedSearch){call->site, m->symbols.forks};
}

// A way out that the path chose may have nothing to do with the failure.
void note_search_pass(Machine *m, const IrNode *loop)
{
    const Site *query = m->calls.search.query;
    if (!query || query->loop != loop)
        return;
    Control control = m->control;
    m->calls.search.query = NULL;
    if (control.flow == FLOW_NEXT || control.flow == FLOW_STOP || m->symbols.forks != m->calls.search.forks ||
        (control.flow == FLOW_GOTO && find_kind(loop, IR_LABEL)))
        return;
    m->control.flow = FLOW_NEXT;
    emit(m, (Step){STEP_SEARCH_END, site_at(m, loop), .failed = query});
    m->control = control;
}
