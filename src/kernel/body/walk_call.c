// Calls in a kernel: into its own functions, and to OpenCL C's built-in ones.
#include "kernel/body/walker.h"

enum { MAX_ARGUMENTS = 24 };

typedef struct {
    const IrNode *node;
    const char *name;
    const Fact *arguments;
    uint32_t count;
} Builtin;

static const char *const work_item_functions[VARIABLE_PARAM] = {
    [VARIABLE_GLOBAL_ID] = "get_global_id",         [VARIABLE_LOCAL_ID] = "get_local_id",
    [VARIABLE_GROUP_ID] = "get_group_id",           [VARIABLE_GLOBAL_SIZE] = "get_global_size",
    [VARIABLE_LOCAL_SIZE] = "get_local_size",       [VARIABLE_GROUP_COUNT] = "get_num_groups",
    [VARIABLE_GLOBAL_OFFSET] = "get_global_offset",
};

static Fact work_item_fact(Walker *walker, VariableKind kind, Number dimension)
{
    int64_t index;
    if (!number_constant(dimension, &index) || index < 0 || index > 2)
        return fact_unknown(kind <= VARIABLE_GROUP_ID);
    walker->usage->variables |= variable_bit(kind, index);
    return (Fact){walker->work_item[kind][index], .varies = kind <= VARIABLE_GROUP_ID};
}

static uint64_t pointee_size(const Builtin *call, uint32_t index)
{
    const IrType *type = call->node->children[index + 1]->type;
    return type->target ? type->target->size : 0;
}

static void access_argument(Walker *walker, const Builtin *call, uint32_t index, bool reads, bool writes,
                            uint64_t size)
{
    walker_access(walker, call->arguments[index],
                  (Access){reads, writes, .size = size, .span = call->node->span});
}

// vload4(offset, p) and vstore4(data, offset, p).
static void vector_transfer(Walker *walker, const Builtin *call)
{
    const char *digits = strpbrk(call->name, "123468");
    uint64_t size = pointee_size(call, call->count - 1) * (digits ? g_ascii_strtoull(digits, NULL, 10) : 1);
    Fact pointer = call->arguments[call->count - 1];
    pointer.number =
        number_add(pointer.number, number_mul(call->arguments[call->count - 2].number, number_of(size)));
    bool writes = g_str_has_prefix(call->name, "vstore");
    walker_access(walker, pointer, (Access){!writes, writes, .size = size, .span = call->node->span});
}

static void atomic(Walker *walker, const Builtin *call)
{
    bool only_writes = strstr(call->name, "_store") || strstr(call->name, "_init") ||
                       strstr(call->name, "_xchg") || g_str_has_prefix(call->name, "atomic_exchange");
    access_argument(walker, call, 0, !only_writes, !strstr(call->name, "_load"), pointee_size(call, 0));
    if (only_writes && call->arguments[0].region)
        call->arguments[0].region->may_read = true;
}

static void group_copy(Walker *walker, const Builtin *call)
{
    access_argument(walker, call, 1, true, false, 0);
    access_argument(walker, call, 0, false, true, 0);
}

static void texel(Walker *walker, const Builtin *call)
{
    bool writes = *call->name == 'w';
    access_argument(walker, call, 0, !writes, writes, 0);
    Region *image = call->arguments[0].region;
    TexelKind kind = g_str_has_suffix(call->name, "ui")  ? TEXEL_UINT
                     : g_str_has_suffix(call->name, "i") ? TEXEL_INT
                                                         : TEXEL_FLOAT;
    if (image && !image->texels[kind].function && walker->guard != guard_never() &&
        !compilation_in_doubtful_branch(walker->compilation, call->node->span))
        image->texels[kind] = (TexelUse){call->name, walker->guard,
                                         listing_origin(walker->compilation->listing, call->node->span)};
}

// Those that take a pointer or an image. The last few leave its memory alone.
static const struct {
    const char *prefix;
    uint32_t least_arguments;
    void (*apply)(Walker *walker, const Builtin *call);
} memory_functions[] = {
    {"vload", 2, vector_transfer},
    {"vstore", 3, vector_transfer},
    {"atomic_", 1, atomic},
    {"atom_", 1, atomic},
    {"async_work_group_", 2, group_copy},
    {"read_image", 1, texel},
    {"write_image", 1, texel},
    {"get_image_"},
    {"prefetch"},
    {"printf"},
};

static Fact builtin(Walker *walker, const Builtin *call)
{
    const Fact *arguments = call->arguments;
    for (VariableKind kind = 0; kind < VARIABLE_PARAM; kind++)
        if (call->count == 1 && strcmp(call->name, work_item_functions[kind]) == 0)
            return work_item_fact(walker, kind, arguments[0].number);

    walker->usage->cooperates |= strstr(call->name, "barrier") || strstr(call->name, "_group_");
    Fact result = fact_unknown(g_str_has_suffix(call->name, "_id"));
    for (uint32_t i = 0; i < call->count; i++)
        result.varies |= arguments[i].varies;
    for (size_t i = 0; i < G_N_ELEMENTS(memory_functions); i++) {
        if (!g_str_has_prefix(call->name, memory_functions[i].prefix) ||
            call->count < memory_functions[i].least_arguments)
            continue;
        if (memory_functions[i].apply)
            memory_functions[i].apply(walker, call);
        return result;
    }
    for (uint32_t i = 0; i < call->count; i++)
        fact_escape(arguments[i]);
    if (call->count == 2 && strcmp(call->name, "mul24") == 0)
        result.number = number_mul(arguments[0].number, arguments[1].number);
    if (call->count == 3 && strcmp(call->name, "mad24") == 0)
        result.number = number_add(number_mul(arguments[0].number, arguments[1].number), arguments[2].number);
    return result;
}

// The callee of a call may be an earlier declaration.
static const IrFunction *definition_of(const IrUnit *unit, const IrFunction *function)
{
    for (uint32_t i = 0; !function->body && !function->is_library && i < unit->functions.count; i++)
        if (unit->functions.items[i]->link == function->link)
            return unit->functions.items[i];
    return function;
}

Fact walk_call(Walker *walker, const IrNode *call)
{
    const IrFunction *callee = ir_callee(call);
    uint32_t count = call->count - 1;
    if (!callee || count > MAX_ARGUMENTS)
        return walk_unknown(walker, call);
    Fact arguments[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = walk_value(walker, call->children[i + 1]);

    callee = definition_of(walker->compilation->unit, callee);
    if (!callee->body)
        return builtin(walker, &(Builtin){call, callee->name, arguments, count});
    if (count == callee->param_count && walker->depth < MAX_CALL_DEPTH &&
        !compilation_in_doubtful_branch(walker->compilation, callee->span))
        return walk_function(walker, callee, arguments);
    for (uint32_t i = 0; i < count; i++)
        fact_escape(arguments[i]);
    return fact_unknown(false);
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
    g_autofree Fact *vars = g_new(Fact, function->var_count);
    g_autofree bool *is_lost = g_new0(bool, function->var_count);
    for (uint32_t i = 0; i < function->var_count; i++)
        vars[i] = fact_unknown(false);
    Frame frame = {function, vars, is_lost, fact_unknown(false)}, *caller = walker->frame;
    const Guard *outer = walker->guard;
    walker->frame = &frame;
    walker->depth++;
    walker->usage->reinterprets |= reinterprets(walker->compilation, function);

    // Code that we do not have may guard or change anything.
    bool is_partial = function->is_incomplete ||
                      compilation_doubt(walker->compilation, function->body->span) == DOUBT_SHAPE;
    if (is_partial)
        walker->guard = guard_and(walker->arena, outer, guard_opaque(true));
    for (uint32_t i = 0; i < function->param_count; i++) {
        walk_store(walker, function->vars[i], arguments[i]);
        if (is_partial)
            fact_escape(arguments[i]);
    }
    walk_statement(walker, function->body);
    for (uint32_t i = 0; is_partial && i < function->var_count; i++)
        fact_escape(vars[i]);

    walker->depth--;
    walker->frame = caller;
    walker->guard = outer;
    return is_partial ? fact_unknown(false) : frame.result;
}
