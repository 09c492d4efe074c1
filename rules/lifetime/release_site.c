// The call that makes the handle must come first on every path, and the code between may only use the handle.
#include "rules/lifetime/release_site.h"

#include "query/syntax.h"

enum { DEEPEST_HELPER = 4 };

// The code between the making of a handle and its release.
typedef struct {
    const IrVar *var;
    const IrNode *exit;
    uint32_t begin, end;
    bool is_function; // a helper's whole body, after which its caller goes on
    int depth;
} Stretch;

static bool always_runs(const IrNode *code, const IrNode *node)
{
    if (!code || code == node)
        return code;
    if (code->kind == IR_DO)
        return always_runs(ir_child(code, 1), node);
    bool branches = code->kind == IR_IF || code->kind == IR_SWITCH || code->kind == IR_CONDITIONAL ||
                    is_loop(code) || (code->kind == IR_BINARY && (code->op == OP_AND || code->op == OP_OR));
    for (uint32_t i = 0; code->kind != IR_TRY && i < (branches ? 1 : code->count); i++)
        if (always_runs(code->children[i], node))
            return true;
    return false;
}

static bool jumps_within_function(const IrNode *node)
{
    return node->kind == IR_GOTO || node->kind == IR_BREAK || node->kind == IR_CONTINUE;
}

// A branch that ends in `return` or `exit()`, and so never comes to the release.
static bool is_dead_end(const Stretch *stretch, const IrNode *node)
{
    const IrNode *last = node->kind == IR_BLOCK && node->count ? node->children[node->count - 1] : node;
    return !stretch->is_function && last && leaves(last) && last->kind != IR_THROW &&
           !find_where(node, jumps_within_function) && !holds_node(node, stretch->exit);
}

static bool only_uses(const Stretch *stretch, const IrNode *node);

// Whether the node takes the handle, or its address, as child `index`, and leaves the reference alone.
static bool borrows(const Stretch *stretch, const IrNode *node, uint32_t index, bool is_address)
{
    if (node->kind == IR_CALL && node->api) {
        const IrNode *argument = node->children[index];
        ApiAction action = node->api->action;
        bool only_reads = (action == ACTION_SET_ARG || action == ACTION_WAIT || api_enqueues(node->api)) &&
                          argument != api_argument(node, ROLE_EVENT_OUT);
        return is_address ? only_reads
                          : action != ACTION_RELEASE && argument != api_argument(node, ROLE_USER_DATA);
    }
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (callee)
        return !is_address && callee->body && index <= callee->param_count &&
               stretch->depth < DEEPEST_HELPER &&
               only_uses(&(Stretch){callee->vars[index - 1], NULL, 0, UINT32_MAX, true, stretch->depth + 1},
                         callee->body);
    return is_comparison(node) || node->kind == IR_SIZEOF || node->kind == IR_IF || node->op == OP_NOT ||
           node->op == OP_AND || node->op == OP_OR;
}

static bool only_uses(const Stretch *stretch, const IrNode *node)
{
    if (!node || is_dead_end(stretch, node))
        return true;
    for (uint32_t i = 0; i < node->count; i++) {
        const IrNode *child = ir_without_casts(node->children[i]),
                     *named = addressed(child) ? addressed(child) : child;
        if (!is_var(named, stretch->var)) {
            if (!only_uses(stretch, child))
                return false;
        } else if (stretch->begin <= named->span.begin && named->span.begin < stretch->end &&
                   !borrows(stretch, node, i, named != child)) {
            return false;
        }
    }
    return true;
}

static bool is_within(const Stretch *stretch, const IrNode *node)
{
    return stretch->begin <= node->span.begin && node->span.begin < stretch->end;
}

typedef struct {
    const Stretch *stretch;
    const char *label;
} Target;

static bool is_target(const IrNode *node, const void *data)
{
    const Target *target = data;
    return node->kind == IR_LABEL && node->label == target->label && is_within(target->stretch, node);
}

static bool jumps_in(const IrNode *node, const void *data)
{
    const Stretch *stretch = data;
    return node->kind == IR_GOTO && !is_within(stretch, node) &&
           find_node(stretch->var->owner->body, is_target, &(Target){stretch, node->label});
}

static bool is_loop_around(const IrNode *node, const void *data)
{
    const Stretch *stretch = data;
    return is_loop(node) && is_within(stretch, node) && holds_node(node, stretch->exit);
}

// A command that fails leaves its event unset. A release then does new harm, unless the code stops, or goes
// on to use the event anyway.
static bool is_event_set(const Stretch *stretch, const IrNode *block, uint32_t first)
{
    const IrNode *making = block->children[first];
    if (find_where(making, leaves) ||
        (is_zero(initializer_of(stretch->var)) && find_node(block, declares, stretch->var)))
        return true;
    for (uint32_t i = first + 1; i < block->count && is_within(stretch, block->children[i]); i++)
        if (always_runs(block->children[i], find_var(block->children[i], stretch->var)))
            return true;
    return false;
}

bool owns_handle_at(const IrVar *var, const IrNode *making, const IrNode *exit, bool at_end)
{
    const IrFunction *function = var->owner;
    const IrNode *block = making, *statement;
    do {
        statement = block;
        block = parent_of(function, block);
    } while (block && !holds_node(block, exit));
    if (!block || block->kind != IR_BLOCK || holds_node(statement, exit) || !always_runs(statement, making))
        return false;

    Stretch stretch = {var, exit, statement->span.end, at_end ? exit->span.end : exit->span.begin};
    if (stretch.begin > stretch.end)
        return false;
    const IrNode *loop = find_node(block, is_loop_around, &stretch);
    stretch.end = loop ? loop->span.end : stretch.end;
    uint32_t first = 0;
    while (block->children[first] != statement)
        first++;
    for (uint32_t i = first + 1; i < block->count; i++)
        if (block->children[i]->kind == IR_CASE && block->children[i]->span.begin <= stretch.end)
            return false;
    bool is_event = is_var(addressed(api_argument(making, ROLE_EVENT_OUT)), var);
    if (find_node(function->body, jumps_in, &stretch) || find_node(function->body, shares_address, var) ||
        (is_event && !is_event_set(&stretch, block, first)))
        return false;
    // The statement that makes it may go on to test it, or to give it away.
    stretch.begin = making->span.end;
    return only_uses(&stretch, block);
}
