// Finds the queries of limits in the code, and follows their answers.
#include "rules/launches/limits.h"

#include "query/syntax.h"
#include "rules/phrases.h"

#include <string.h>

typedef struct {
    RuleContext *ctx;
    const IrFunction *function;
    Limit limit;
} Search;

// The bindings take the query's name as a template argument, which only the text shows.
static bool asks(RuleContext *ctx, const IrNode *node, Limit limit)
{
    static const char *const names[][3] = {
        [LIMIT_DEVICE_GROUP] = {"CL_DEVICE_MAX_WORK_GROUP_SIZE"},
        [LIMIT_KERNEL_GROUP] = {"CL_KERNEL_WORK_GROUP_SIZE"},
        [LIMIT_GROUP] = {"CL_KERNEL_WORK_GROUP_SIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
        [LIMIT_LOCAL_MEMORY] = {"CL_DEVICE_LOCAL_MEM_SIZE"},
        [LIMIT_CONSTANT_BUFFER] = {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
    };
    bool calls_opencl = node->kind == IR_CALL &&
                        (node->api || (ir_callee(node) && g_str_has_prefix(ir_callee(node)->name, "cl::")));
    const char *text = calls_opencl ? spelling(ctx, node) : NULL;
    for (const char *const *name = names[limit]; text && *name; name++)
        if (strstr(text, *name))
            return true;
    return false;
}

const IrNode *group_limit_query(RuleContext *ctx, const Call *call, uint32_t dimension)
{
    Value local = argument_item(call_argument(call, ROLE_LOCAL_SIZE), dimension);
    const IrNode *query = number_atom(value_number(local)) ? local.origin : NULL;
    return query && asks(ctx, query, LIMIT_GROUP) ? query : NULL;
}

// A member is known by its name, since each function reaches it in its own way.
static bool names_answer(const IrNode *node, const void *data)
{
    const IrNode *holder = data;
    if (holder->kind == IR_MEMBER)
        return node->kind == IR_MEMBER && node->field->name == holder->field->name;
    return (holder->kind == IR_VAR || holder->kind == IR_DECLARE) ? is_var(node, holder->var)
                                                                  : node == holder;
}

static bool compares_answer(const IrNode *node, const void *holder)
{
    return is_comparison(node) && find_node(node, names_answer, holder);
}

// The variable, declaration or member that gets the answer; else the query itself.
static const IrNode *holder_of(const IrFunction *function, const IrNode *query)
{
    const IrNode *out = addressed(api_argument(query, ROLE_INFO_VALUE)), *user = parent_of(function, query);
    while (user && user->kind == IR_CAST)
        user = parent_of(function, user);
    if (out || !user)
        return out ? out : query;
    return user->kind == IR_DECLARE ? user : user->kind == IR_ASSIGN ? user->children[0] : query;
}

static bool is_compared_query(const IrNode *node, const void *data)
{
    const Search *search = data;
    if (!asks(search->ctx, node, search->limit))
        return false;
    const IrNode *holder = holder_of(search->function, node);
    const IrUnit *unit = search->function->unit;
    for (uint32_t i = 0; i < unit->functions.count; i++)
        if (find_node(unit->functions.items[i]->body, compares_answer, holder))
            return true;
    return false;
}

static bool unit_compares_limit(RuleContext *ctx, const IrUnit *unit, Limit limit)
{
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        if (find_node(function->body, is_compared_query, &(Search){ctx, function, limit}))
            return true;
    }
    return false;
}

bool compares_limit(RuleContext *ctx, const Site *site, Limit limit)
{
    return site && site->function &&
           (unit_compares_limit(ctx, site->function->unit, limit) ||
            compares_limit(ctx, site->caller, limit));
}

static bool is_query(const IrNode *node, const void *data)
{
    const Search *search = data;
    return asks(search->ctx, node, search->limit);
}

static bool asks_for_kernel_limit(RuleContext *ctx, const Site *site)
{
    if (!site || !site->function)
        return false;
    const IrUnit *unit = site->function->unit;
    bool is_searched = site->caller && site->caller->function && site->caller->function->unit == unit;
    for (uint32_t i = 0; !is_searched && i < unit->functions.count; i++)
        if (find_node(unit->functions.items[i]->body, is_query, &(Search){ctx, NULL, LIMIT_KERNEL_GROUP}))
            return true;
    return asks_for_kernel_limit(ctx, site->caller);
}

// Whether the node gives the variable a value that a call computes from the answer, as `fit(count, limit)`
// does.
static bool derives(const IrNode *node, const void *data)
{
    const IrNode *const *ends = data;
    const IrNode *value = declares(node, ends[0]->var) ? ir_child(node, 0)
                          : node->kind == IR_ASSIGN && is_var(node->children[0], ends[0]->var)
                              ? node->children[1]
                              : NULL;
    value = ir_without_casts(value);
    for (uint32_t i = 1; value && value->kind == IR_CALL && ir_callee(value) && i < value->count; i++)
        if (!ir_callee(value)->is_library && names_answer(ir_without_casts(value->children[i]), ends[1]))
            return true;
    return false;
}

// A helper that searches for a size leaves a value that we have lost track of, so only the code shows its
// source.
static const IrNode *query_behind_helper(RuleContext *ctx, const Call *call)
{
    const IrFunction *function = call->site->function;
    const IrNode *size = addressed(call_argument(call, ROLE_LOCAL_SIZE)->node);
    const IrNode *query =
        size && size->kind == IR_VAR
            ? find_node(function->body, is_query, &(Search){ctx, function, LIMIT_DEVICE_GROUP})
            : NULL;
    return query && find_node(function->body, derives, (const IrNode *[]){size, holder_of(function, query)})
               ? query
               : NULL;
}

const IrNode *device_limit_behind(RuleContext *ctx, const Call *call)
{
    const IrNode *query = group_limit_query(ctx, call, 0);
    if (!query)
        query = query_behind_helper(ctx, call);
    return query && asks(ctx, query, LIMIT_DEVICE_GROUP) && !asks_for_kernel_limit(ctx, call->site) ? query
                                                                                                    : NULL;
}
