// OpenCL C's built-in functions.
#include "kernel/body/walker.h"

typedef struct {
    const IrNode *node;
    const char *name;
    const Fact *arguments;
    uint32_t count;
    Fact result; // starts as an unknown value that is computed from the arguments
} Builtin;

static const char *const work_item_functions[VARIABLE_PARAM] = {
    [VARIABLE_GLOBAL_ID] = "get_global_id",         [VARIABLE_LOCAL_ID] = "get_local_id",
    [VARIABLE_GROUP_ID] = "get_group_id",           [VARIABLE_GLOBAL_SIZE] = "get_global_size",
    [VARIABLE_LOCAL_SIZE] = "get_local_size",       [VARIABLE_GROUP_COUNT] = "get_num_groups",
    [VARIABLE_GLOBAL_OFFSET] = "get_global_offset",
};

// One that differs between work-items in a way that we do not know.
static Fact private_value(const Walker *walker)
{
    return fact_unknown(ORIGIN_LOST, walker->work_item[VARIABLE_GLOBAL_ID][0]);
}

static Fact work_item_fact(Walker *walker, VariableKind kind, Number dimension)
{
    int64_t index;
    if (!number_constant(dimension, &index) || index < 0 || index > 2)
        return kind <= VARIABLE_GROUP_ID ? private_value(walker) : fact_lost();
    walker->usage->variables |= variable_bit(kind, index);
    return (Fact){walker->work_item[kind][index], .has_id = kind <= VARIABLE_GROUP_ID};
}

static void enqueued_size(Walker *walker, Builtin *call)
{
    call->result = work_item_fact(walker, VARIABLE_LOCAL_SIZE, call->arguments[0].number);
}

static void linear_id(Walker *walker, Builtin *call)
{
    bool is_local = strstr(call->name, "local");
    VariableKind id = is_local ? VARIABLE_LOCAL_ID : VARIABLE_GLOBAL_ID;
    Number total = number_of(0);
    for (int d = 2; d >= 0; d--) {
        total =
            number_mul(total, walker->work_item[is_local ? VARIABLE_LOCAL_SIZE : VARIABLE_GLOBAL_SIZE][d]);
        total = number_add(total, walker->work_item[id][d]);
        total = is_local ? total : number_sub(total, walker->work_item[VARIABLE_GLOBAL_OFFSET][d]);
    }
    walker->usage->variables |= variable_bit(id, 0);
    call->result = (Fact){total, .has_id = true};
}

static const IrType *type_of(const Builtin *call, uint32_t index)
{
    return call->node->children[index + 1]->type;
}

static int64_t pointee_size(const Builtin *call, uint32_t index)
{
    return type_of(call, index)->target ? (int64_t)type_of(call, index)->target->size : 0;
}

static void use_argument(Walker *walker, const Builtin *call, uint32_t index)
{
    walker_use(walker, call->arguments[index], call->node->children[index + 1]);
}

// vload4(offset, p) and vstore4(data, offset, p).
static void vector_transfer(Walker *walker, Builtin *call)
{
    const char *digits = strpbrk(call->name, "123468");
    int64_t element = pointee_size(call, call->count - 1),
            count = digits ? g_ascii_strtoll(digits, NULL, 10) : 1;
    int64_t stride = element * (count == 3 && strstr(call->name, "a_half") ? 4 : count);
    Fact pointer = call->arguments[call->count - 1], index = call->arguments[call->count - 2];
    Fact address =
        fact_derive(number_add(pointer.number, number_mul(index.number, number_of(stride))), pointer, index);
    walker_follow(walker, pointer, call->node);
    address.region = pointer.region;
    bool writes = g_str_has_prefix(call->name, "vstore");
    use_argument(walker, call, call->count - 2);
    if (writes && pointer.region && pointer.region->space == SPACE_GLOBAL)
        use_argument(walker, call, 0);
    Number stored = writes ? fact_source(call->arguments[0]) : number_of(0);
    walker_access(
        walker, address,
        (Access){!writes, writes, .size = number_of(element * count), .stored = stored, .node = call->node});
    call->result = walker_load(walker, address, call->node->type);
}

static void atomic(Walker *walker, Builtin *call)
{
    static const char *const swaps[] = {"xchg", "exchange", "_min", "_max", "_or", "_and", "_store", "_load"};
    bool only_writes = strstr(call->name, "_store") || strstr(call->name, "_init") ||
                       strstr(call->name, "_xchg") || g_str_has_prefix(call->name, "atomic_exchange");
    Access access = {!only_writes, !strstr(call->name, "_load"), .kind = ACCESS_ATOMIC,
                     .size = number_of(pointee_size(call, 0)), .node = call->node};
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++)
        if (strstr(call->name, swaps[i]))
            access.kind = ACCESS_ATOMIC_SWAP;
    walker_access(walker, call->arguments[0], access);
    if (only_writes && call->arguments[0].region)
        call->arguments[0].region->may_read = true;
    for (uint32_t i = 1; i < call->count; i++) {
        fact_escape(call->arguments[i]);
        use_argument(walker, call, i);
    }
    walker->atomics++;
    call->result = private_value(walker);
}

// (to, from, count, event), with a stride for the __global side before the event in the strided one.
static void group_copy(Walker *walker, Builtin *call)
{
    walker_group_call(walker, (GroupCall){call->name, .node = call->node});
    bool is_flat = !strstr(call->name, "2D") && !strstr(call->name, "3D");
    for (int side = 1; side >= 0; side--) {
        const Region *region = call->arguments[side].region;
        Number count = is_flat ? call->arguments[2].number : number_unknown();
        bool is_strided = call->count > 4 && region && region->space != SPACE_LOCAL;
        if (is_strided)
            count = number_add(number_mul(number_sub(count, number_of(1)), call->arguments[3].number),
                               number_of(1));
        walker_access(walker, call->arguments[side],
                      (Access){side == 1, side == 0, .is_partial = is_strided, .kind = ACCESS_COPY,
                               .size = number_mul(count, number_of(pointee_size(call, side))),
                               .node = call->node});
    }
    for (uint32_t i = 2; i < call->count; i++)
        fact_escape(call->arguments[i]);
}

static void barrier(Walker *walker, Builtin *call)
{
    int64_t flags;
    bool is_known = number_constant(call->arguments[0].number, &flags);
    walker_group_call(walker, (GroupCall){call->name, .is_barrier = true,
                                          .fences = is_known ? (unsigned)flags : FENCE_LOCAL | FENCE_GLOBAL,
                                          .node = call->node});
}

// A wait makes no promise about other accesses, but every driver's is a barrier, and programs lean on that.
static void wait_for_copies(Walker *walker, Builtin *call)
{
    walker_group_call(walker, (GroupCall){call->name, .is_wait = true, .fences = FENCE_LOCAL | FENCE_GLOBAL,
                                          .node = call->node});
}

static void group_function(Walker *walker, Builtin *call)
{
    walker_group_call(walker, (GroupCall){call->name, .node = call->node});
    walker_end_phase(walker);
    call->result = strstr(call->name, "scan") ? private_value(walker) : fact_lost();
}

// Which work-items share a sub-group is the device's choice, so any two may have met here.
static void sub_group_function(Walker *walker, Builtin *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        fact_escape(call->arguments[i]);
    walker_end_phase(walker);
    call->result = fact_lost();
}

static void touch_axes(Walker *walker, const Builtin *call, Region *image, bool writes)
{
    const IrType *type = type_of(call, 1);
    Fact coordinates = call->arguments[1];
    if (!image->axes) {
        image->axes = ARENA_ARRAY(walker->arena, Region, IMAGE_AXES);
        for (int d = 0; d < IMAGE_AXES; d++)
            image->axes[d] = (Region){image->name, .element_size = 1};
    }
    for (uint64_t d = 0; d < (type->kind == TYPE_VECTOR ? MIN(type->count, IMAGE_AXES) : 1); d++)
        walker_access(walker,
                      (Fact){coordinates.lanes ? coordinates.lanes[d] : coordinates.number, &image->axes[d]},
                      (Access){!writes, writes, .size = number_of(1), .node = call->node});
}

static void texel(Walker *walker, Builtin *call)
{
    bool writes = *call->name == 'w';
    walker_access(walker, call->arguments[0], (Access){!writes, writes, .node = call->node});
    for (uint32_t i = 1; i < call->count; i++)
        use_argument(walker, call, i);
    call->result.origin = MAX(call->result.origin, ORIGIN_SHARED_DATA);
    Region *image = call->arguments[0].region;
    if (image && call->count == 2U + writes)
        touch_axes(walker, call, image, writes);
    TexelKind kind = g_str_has_suffix(call->name, "ui")  ? TEXEL_UINT
                     : g_str_has_suffix(call->name, "i") ? TEXEL_INT
                                                         : TEXEL_FLOAT;
    if (image && !image->texels[kind].function && !walker->is_dry_run &&
        !compilation_in_doubtful_branch(walker->compilation, call->node->span) &&
        !compilation_doubt(walker->compilation, call->node->children[0]->span))
        image->texels[kind] = (TexelUse){call->name, walker->guard,
                                         listing_origin(walker->compilation->listing, call->node->span)};
}

// The first whose prefix fits counts. Those with no function leave memory alone.
static const struct {
    const char *prefix;
    uint32_t least_arguments;
    void (*apply)(Walker *walker, Builtin *call);
} builtins[] = {
    {"vload", 2, vector_transfer},
    {"vstore", 3, vector_transfer},
    {"atomic_work_item_fence"},
    {"atomic_", 1, atomic},
    {"atom_", 1, atomic},
    {"async_work_group_", 4, group_copy},
    {"wait_group_events", 2, wait_for_copies},
    {"barrier", 1, barrier},
    {"work_group_barrier", 1, barrier},
    {"work_group_", 1, group_function},
    {"sub_group_", 0, sub_group_function},
    {"intel_sub_group_", 0, sub_group_function},
    {"get_enqueued_local_size", 1, enqueued_size},
    {"get_local_linear_id", 0, linear_id},
    {"get_global_linear_id", 0, linear_id},
    {"read_image", 1, texel},
    {"write_image", 1, texel},
    {"get_image_"},
    {"prefetch"},
    {"printf"},
};

static Number extreme(Walker *walker, const Builtin *call, IrOp op, Number a, Number b)
{
    return number_choice(integer_apply(walker, op, a, b, call->node->type), a, b);
}

static Number integer_function(Walker *walker, const Builtin *call)
{
    const char *name = call->name;
    Number zero = number_of(0), a = call->arguments[0].number, b = call->arguments[call->count > 1].number;
    Number c = call->arguments[call->count - 1].number;
    if (g_str_equal(name, "min") || g_str_equal(name, "max"))
        return extreme(walker, call, g_str_equal(name, "min") ? OP_LT : OP_GT, a, b);
    if (g_str_equal(name, "clamp"))
        return extreme(walker, call, OP_LT, extreme(walker, call, OP_GT, a, b), c);
    if (g_str_equal(name, "mul24") || g_str_equal(name, "mad24"))
        return number_add(number_mul(a, b), call->count == 3 ? c : zero);
    if (g_str_equal(name, "abs") && type_of(call, 0)->is_signed)
        return number_max(a, number_sub(zero, a));
    if (g_str_equal(name, "select"))
        return number_choice(c, b, a);
    if (g_str_has_prefix(name, "convert_") && !strstr(name, "_sat"))
        return fact_convert(call->arguments[0], call->node->type).number;
    return number_unknown();
}

// Clang declares a built-in function where it is first called.
static bool is_declared_by_user(const Walker *walker, const IrFunction *function)
{
    const Token *name = outline_tokens(&walker->compilation->outline, function->span).begin;
    return !function->is_library && name && !name->in_function && !function->span.in_macro;
}

Fact walk_builtin(Walker *walker, const IrNode *node, const Fact *arguments)
{
    const IrFunction *callee = ir_callee(node);
    Builtin call = {node, callee->name, arguments, node->count - 1, fact_lost()};
    for (VariableKind kind = 0; kind < VARIABLE_PARAM; kind++)
        if (call.count == 1 && g_str_equal(call.name, work_item_functions[kind]))
            return work_item_fact(walker, kind, arguments[0].number);
    walker->usage->cooperates |= strstr(call.name, "barrier") || strstr(call.name, "_group_");
    if (g_str_has_suffix(call.name, "_id"))
        call.result = private_value(walker);
    for (uint32_t i = 0; i < call.count; i++)
        call.result = fact_derive(number_unknown(), arguments[i], i ? call.result : arguments[i]);

    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (!g_str_has_prefix(call.name, builtins[i].prefix) || call.count < builtins[i].least_arguments)
            continue;
        if (builtins[i].apply)
            builtins[i].apply(walker, &call);
        return call.result;
    }
    for (uint32_t i = 0; i < call.count; i++) {
        fact_escape(arguments[i]);
        if (!g_str_has_suffix(call.name, "select") && !g_str_has_prefix(call.name, "shuffle"))
            use_argument(walker, &call, i);
    }
    // A function of another file, or of a vendor.
    if (is_declared_by_user(walker, callee)) {
        walker_end_phase(walker);
        return fact_lost();
    }
    if (call.count && node->type->kind == TYPE_INT)
        call.result.number = integer_function(walker, &call);
    if (!number_is_unknown(call.result.number)) {
        call.result.origin = ORIGIN_FORMULA;
        for (uint32_t i = 0; i < call.count; i++)
            call.result.origin = MAX(call.result.origin, arguments[i].origin);
    }
    return call.result;
}
