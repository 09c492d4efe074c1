// Starts the walk of a kernel, and records the accesses that it finds.
#include "kernel/body/walker.h"

enum { MAX_STEPS = 200000, MAX_ACCESSES = 64 };

static void add_variable(const Atom *symbol, void *set)
{
    const Variable *variable = symbol->tag;
    *(VariableSet *)set |=
        variable_bit(variable->kind, variable->kind < VARIABLE_PARAM ? variable->index : 0);
}

// A parameter and a pass count as dimension 0.
static VariableSet variables_in(Number formula)
{
    VariableSet set = 0;
    formula_symbols(formula, add_variable, &set);
    return set;
}

Number walker_symbol(Walker *walker, Variable variable)
{
    return number_symbol(
        walker->compilation->numbers,
        (Atom){.interval = ANY_INTEGER, .tag = arena_copy(walker->arena, &variable, sizeof variable)});
}

Fact *walker_variable(const Walker *walker, const IrVar *var)
{
    const Frame *frame = walker->frame;
    bool is_tracked =
        var->owner == frame->function && var->storage <= STORAGE_AUTOMATIC && !frame->is_lost[var->slot];
    return is_tracked ? &frame->vars[var->slot] : NULL;
}

void fact_escape(Fact fact)
{
    if (fact.region)
        fact.region->has_unseen_use = fact.region->may_read = fact.region->may_write = true;
}

Fact fact_join(Fact a, Fact b, bool varies)
{
    if (a.region != b.region) {
        fact_escape(a);
        fact_escape(b);
        return fact_unknown(true);
    }
    bool are_equal = a.number.sum == b.number.sum && a.number.constant == b.number.constant &&
                     a.lanes == b.lanes && a.has_truth == b.has_truth && a.truth == b.truth &&
                     a.holder == b.holder && a.varies == b.varies;
    return are_equal ? a : (Fact){number_unknown(), a.region, a.varies || b.varies || varies};
}

static bool is_repeat(const Region *region, const Access *access)
{
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *old = &region->accesses.items[i];
        if (old->offset.sum == access->offset.sum && old->offset.constant == access->offset.constant &&
            old->guard == access->guard && old->size == access->size && old->reads == access->reads &&
            old->writes == access->writes)
            return true;
    }
    return false;
}

void walker_access(Walker *walker, Fact pointer, Access access)
{
    const Compilation *compilation = walker->compilation;
    if (walker->guard == guard_never())
        return;
    bool is_certain = !compilation_in_doubtful_branch(compilation, access.span);
    if (pointer.field && pointer.holder && !pointer.holder->followed && is_certain) {
        pointer.holder->followed = pointer.field;
        pointer.holder->followed_at = listing_origin(compilation->listing, access.span);
    }
    Region *region = pointer.region;
    if (!region)
        return;
    access.is_first = !region->may_write;
    access.offset = access.size && region->element_size ? pointer.number : number_unknown();
    access.variables = variables_in(access.offset);
    access.guard = walker->guard;
    region->may_read |= access.reads;
    region->may_write |= access.writes;
    if (!is_certain || region->accesses.count == MAX_ACCESSES) {
        region->has_unseen_use = true;
    } else if (!is_repeat(region, &access)) {
        access.span = listing_origin(compilation->listing, access.span);
        LIST_PUSH(walker->arena, &region->accesses, access);
    }
}

typedef struct {
    const char *field;
    bool is_found;
} StoreSearch;

static bool find_store(const IrNode *node, void *data)
{
    StoreSearch *search = data;
    const IrNode *target = node->kind == IR_ASSIGN ? node->children[0] : NULL;
    search->is_found |= target && target->kind == IR_MEMBER && target->field->name == search->field;
    return !search->is_found;
}

// A program may build its own lists on the device.
static bool program_stores(const IrUnit *unit, const IrField *field)
{
    StoreSearch search = {field->name};
    for (uint32_t i = 0; i < unit->functions.count; i++)
        ir_walk(unit->functions.items[i]->body, find_store, &search);
    return search.is_found;
}

static Fact argument_for(Walker *walker, const Param *param, uint32_t index)
{
    Region *region = &walker->usage->params[index];
    *region = (Region){param->name, param->span, .element_size = param->data ? MAX(param->data->size, 1) : 0};
    region->is_local = param->kind == PARAM_LOCAL;
    IrTypeKind kind = param->type->kind;
    if (kind == TYPE_INT && param->data)
        return (Fact){walker_symbol(walker, (Variable){VARIABLE_PARAM, index})};
    Fact fact = {.region = region};
    if (param->kind == PARAM_UNKNOWN || param->kind == PARAM_OPAQUE)
        fact_escape(fact);
    return kind == TYPE_POINTER || kind == TYPE_IMAGE || kind == TYPE_RECORD ? fact : fact_unknown(false);
}

static void finish_region(const Walker *walker, Region *region, const IrType *type)
{
    if (walker->steps_left < 0)
        fact_escape((Fact){.region = region});
    if (region->followed && program_stores(walker->compilation->unit, region->followed))
        region->followed = NULL;
    // Short of a cast, which we saw if it was written through.
    bool is_constant = type && type->kind == TYPE_POINTER &&
                       (type->target->is_const || type->target->space == SPACE_CONSTANT);
    if (is_constant || (type && type->kind == TYPE_IMAGE && !type->image_writes)) {
        region->may_write = false;
        for (uint32_t i = 0; i < region->accesses.count; i++)
            region->may_write |= region->accesses.items[i].writes;
    }
}

const Usage *usage_of(Arena *arena, const Compilation *compilation, const IrFunction *kernel,
                      const Signature *signature)
{
    if (!kernel->body)
        return NULL;
    Usage *usage = ARENA_NEW(arena, Usage);
    usage->params = ARENA_ARRAY(arena, Region, signature->param_count);
    Walker walker = {arena, compilation, usage, .steps_left = MAX_STEPS};
    for (VariableKind kind = 0; kind < VARIABLE_PARAM; kind++)
        for (uint32_t dimension = 0; dimension < 3; dimension++)
            walker.work_item[kind][dimension] = walker_symbol(&walker, (Variable){kind, dimension});

    g_autofree Fact *arguments = g_new(Fact, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        arguments[i] = argument_for(&walker, &signature->params[i], i);
    walk_function(&walker, kernel, arguments);

    for (uint32_t i = 0; i < signature->param_count; i++)
        finish_region(&walker, &usage->params[i],
                      signature->params[i].kind ? signature->params[i].type : NULL);
    for (uint32_t i = 0; i < usage->arrays.count; i++)
        finish_region(&walker, usage->arrays.items[i], NULL);
    return usage;
}
