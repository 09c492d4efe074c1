// Calls in a kernel, and the walk of the functions that they lead to.
#include "kernel/body/walker.h"

enum { MAX_ARGUMENTS = 48 };

const IrFunction *kernel_definition(const IrUnit *unit, const IrFunction *function)
{
    for (uint32_t i = 0; !function->body && !function->is_library && i < unit->functions.count; i++)
        if (unit->functions.items[i]->link == function->link)
            return unit->functions.items[i];
    return function;
}

static Fact walk_helper(Walker *walker, const IrNode *call, const IrFunction *helper, const Fact *arguments)
{
    Span outer = walker->at.call;
    if (!outer.file)
        walker->at.call = listing_origin(walker->compilation->listing, call->span);
    Fact result = walk_function(walker, helper, arguments);
    walker->at.call = outer;
    return result;
}

Fact walk_call(Walker *walker, const IrNode *call)
{
    const IrFunction *callee = ir_callee(call);
    uint32_t count = call->count - 1;
    if (!callee || count > MAX_ARGUMENTS)
        return walk_unknown(walker, call);
    Fact *arguments = g_newa0(Fact, count + 1);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = walk_value(walker, call->children[i + 1]);

    callee = kernel_definition(walker->compilation->unit, callee);
    if (!callee->body)
        return walk_builtin(walker, call, arguments);
    if (count == callee->param_count && walker->depth < MAX_CALL_DEPTH &&
        !compilation_in_doubtful_branch(walker->compilation, callee->span))
        return walk_helper(walker, call, callee, arguments);
    for (uint32_t i = 0; i < count; i++)
        fact_escape(arguments[i]);
    walker_end_phase(walker);
    return fact_lost();
}

// These are macros, so only the tokens show them.
static bool reinterprets(const Compilation *compilation, const IrFunction *function)
{
    static const char *const names[] = {"as_float", "as_double", "as_int", "as_uint",
                                        "as_long",  "as_ulong",  NULL};
    TokenRange body = outline_tokens(&compilation->outline, function->body->span);
    for (const Token *token = body.begin; token < body.end; token++)
        if (token->name && has_any_prefix(token->name, names))
            return true;
    return false;
}

Fact walk_function(Walker *walker, const IrFunction *function, const Fact *arguments)
{
    g_autofree Fact *vars = g_new0(Fact, MAX(function->var_count, 1));
    g_autofree bool *is_lost = g_new0(bool, function->var_count);
    for (uint32_t i = 0; i < function->var_count; i++)
        vars[i] = fact_lost();
    Frame frame = {function, vars, is_lost}, *caller = walker->frame;
    const Guard *outer = walker->guard;
    walker->frame = &frame;
    walker->depth++;
    if (!walker->concrete && !walker->is_dry_run && !walker->usage->reinterprets)
        walker->usage->reinterprets = reinterprets(walker->compilation, function);

    // Code that we do not have may guard or change anything.
    bool is_partial = function->is_incomplete ||
                      compilation_doubt(walker->compilation, function->body->span) == DOUBT_SHAPE;
    if (is_partial) {
        walker->usage->is_partial = true;
        frame.is_sure_so_far = !function->is_incomplete;
        if (function->is_incomplete)
            walker_lose_track(walker, function->span);
    }
    for (uint32_t i = 0; i < function->param_count; i++) {
        walk_store(walker, function->vars[i], arguments[i]);
        if (is_partial)
            fact_escape(arguments[i]);
    }
    Flow flow = walk_statement(walker, function->body);
    for (uint32_t i = 0; is_partial && i < function->var_count; i++)
        fact_escape(vars[i]);
    if (is_partial)
        walker_end_phase(walker);

    walker->depth--;
    walker->frame = caller;
    walker->guard = outer;
    return is_partial || !flow.returns ? fact_lost() : fact_convert(flow.result, function->result);
}
