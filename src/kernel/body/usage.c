// Starts the walk of a kernel, and records what it finds.
#include "kernel/body/walker.h"

#include "query/syntax.h"
#include "symbolic/operators.h"

// A concrete launch has more accesses, since it unrolls loops.
enum { MAX_STEPS = 300000, MAX_ACCESSES = 128, MAX_CONCRETE_ACCESSES = 1024, MAX_RECORDS = 1024 };
enum { RECENT_ACCESSES = 16, LARGEST_GROUP = 1 << 16 };

static void add_variable(const Atom *atom, void *set)
{
    const Variable *variable = atom->tag;
    if (atom->kind == ATOM_SYMBOL)
        *(VariableSet *)set |=
            variable_bit(variable->kind, variable->kind == VARIABLE_PARAM ? 0 : variable->index);
}

VariableSet variables_in(Number formula)
{
    VariableSet set = 0;
    number_visit(formula, add_variable, &set);
    return set;
}

Number walker_symbol(Walker *walker, Variable variable, Interval interval)
{
    const Variable *tag = arena_copy(walker->arena, &variable, sizeof variable);
    return number_symbol(walker->numbers, (Atom){.interval = interval, .tag = tag});
}

bool walker_is_in_memory(const IrVar *var)
{
    const IrType *type = var->type;
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD || type->space == SPACE_LOCAL;
}

Fact *walker_variable(const Walker *walker, const IrVar *var)
{
    const Frame *frame = walker->frame;
    bool is_tracked =
        var->owner == frame->function && var->storage <= STORAGE_AUTOMATIC && !frame->is_lost[var->slot];
    return is_tracked ? &frame->vars[var->slot] : NULL;
}

void walker_assume(Walker *walker, Number condition, Span span)
{
    if (!condition.sum || walker->is_dry_run)
        return;
    if (number_is_unknown(condition))
        condition = walker_unknown_condition(walker, true);
    const Guard *outer = walker->guard;
    Guard guard = {outer, condition, span, variables_in(condition) | (outer ? outer->variables : 0)};
    walker->guard = arena_copy(walker->arena, &guard, sizeof guard);
}

// False for code that is not to be recorded, or that another build may not have.
static bool take_point(Walker *walker, const IrNode *node, ProgramPoint *point)
{
    if (walker->is_dry_run || compilation_in_doubtful_branch(walker->compilation, node->span))
        return false;
    walker->at.order++;
    *point = walker->at;
    point->function = walker->frame->function;
    point->span = listing_origin(walker->compilation->listing, node->span);
    return true;
}

static bool is_repeat(const Region *region, const Access *access)
{
    uint32_t count = region->accesses.count;
    for (uint32_t i = count - MIN(count, RECENT_ACCESSES); i < count; i++) {
        const Access *old = &region->accesses.items[i];
        if (old->offset.sum == access->offset.sum && old->offset.constant == access->offset.constant &&
            old->guard == access->guard && number_equal(old->size, access->size) &&
            old->reads == access->reads && old->writes == access->writes && old->kind == access->kind &&
            old->phase == access->phase && number_equal(old->stored, access->stored))
            return true;
    }
    return false;
}

void walker_follow(const Walker *walker, Fact pointer, const IrNode *node)
{
    if (pointer.field && pointer.holder && !pointer.holder->followed &&
        !compilation_in_doubtful_branch(walker->compilation, node->span)) {
        pointer.holder->followed = pointer.field;
        pointer.holder->followed_at = listing_origin(walker->compilation->listing, node->span);
    }
}

void walker_access(Walker *walker, Fact pointer, Access access)
{
    Region *region = pointer.region;
    walker_follow(walker, pointer, access.node);
    if (!region || walker->is_dry_run)
        return;
    bool is_certain = take_point(walker, access.node, &access.at);
    access.is_first = !region->may_write;
    access.offset = region->element_size ? pointer.number : number_unknown();
    access.size = number_is(access.size, 0) ? number_unknown() : access.size;
    access.variables = variables_in(access.offset);
    access.guard = walker->guard;
    access.phase = region->space == SPACE_LOCAL    ? walker->local_phase
                   : region->space == SPACE_GLOBAL ? walker->global_phase
                                                   : 0;
    region->may_read |= access.reads;
    region->may_write |= access.writes;
    if (!is_certain || region->accesses.count == (walker->concrete ? MAX_CONCRETE_ACCESSES : MAX_ACCESSES))
        region->has_unseen_use = true;
    else if (!is_repeat(region, &access))
        LIST_PUSH(walker->arena, &region->accesses, access);
}

void walker_group_call(Walker *walker, GroupCall group_call)
{
    walker->local_phase += (group_call.fences & FENCE_LOCAL) != 0;
    walker->global_phase += (group_call.fences & FENCE_GLOBAL) != 0;
    group_call.guard = walker->guard;
    if (!take_point(walker, group_call.node, &group_call.at))
        return;
    if (walker->usage->group_calls.count < MAX_RECORDS)
        LIST_PUSH(walker->arena, &walker->usage->group_calls, group_call);
    else
        walker->steps_left = -1;
}

void walker_end_phase(Walker *walker)
{
    walker->local_phase++;
    walker->global_phase++;
}

void walker_lose_track(Walker *walker, Span span)
{
    walker->frame->is_sure_so_far = false;
    walker_assume(walker, walker_unknown_condition(walker, true), span);
    walker_end_phase(walker);
}

void walker_use(Walker *walker, Fact fact, const IrNode *node)
{
    VariableUse use = {fact.unset, .guard = walker->guard, .node = node};
    if (fact.unset && walker->usage->unset_uses.count < MAX_RECORDS && take_point(walker, node, &use.at))
        LIST_PUSH(walker->arena, &walker->usage->unset_uses, use);
}

void walker_narrow(Walker *walker, const IrVar *var, const IrNode *declaration, Number value)
{
    VariableUse use = {var, value, walker->guard, .node = declaration};
    if (var->type->kind == TYPE_INT && var->type->size == 2 && (variables_in(value) & POSITION_VARIABLES) &&
        walker->usage->narrowings.count < MAX_RECORDS && take_point(walker, declaration, &use.at))
        LIST_PUSH(walker->arena, &walker->usage->narrowings, use);
}

// An array's length may be a constant of its function, which is in doubt where its value is.
static bool rests_on_doubt(const Compilation *compilation, const IrVar *var, Span span)
{
    if (compilation_doubt(compilation, span))
        return true;
    TokenRange range = outline_tokens(&compilation->outline, span);
    for (uint32_t i = 0; var->owner && i < var->slot; i++) {
        const IrVar *earlier = var->owner->vars[i];
        for (const Token *token = range.begin; earlier->type->is_const && token < range.end; token++) {
            const IrNode *value = token->name == earlier->name ? initializer_of(earlier) : NULL;
            if (value && rests_on_doubt(compilation, earlier, value->span))
                return true;
        }
    }
    return false;
}

Region *walker_region(Walker *walker, const IrVar *var, Span declaration)
{
    const IrType *element = ir_element(var->type);
    Usage *usage = walker->usage;
    Region *region = ARENA_NEW(walker->arena, Region);
    *region =
        (Region){var->name, listing_origin(walker->compilation->listing, var->span),
                 .space = MAX(var->type->space, element->space), .var = var, .id = usage->regions.count};
    bool is_in_doubt = var->type->kind == TYPE_ARRAY ? rests_on_doubt(walker->compilation, var, declaration)
                                                     : compilation_doubt(walker->compilation, declaration);
    if (!is_in_doubt && !compilation_in_doubtful_branch(walker->compilation, declaration)) {
        region->size = var->type->size;
        region->element_size = element->size;
    }
    if (walker->is_dry_run)
        return region;
    LIST_PUSH(walker->arena, &usage->regions, region);
    if (region->space == SPACE_LOCAL && var->type->kind == TYPE_ARRAY)
        LIST_PUSH(walker->arena, &usage->arrays, region);
    return region;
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
    const IrType *type = param->type;
    Region *region = &walker->usage->params[index];
    *region = (Region){param->name, param->span, .element_size = param->data ? MAX(param->data->size, 1) : 0,
                       .space = type->kind == TYPE_POINTER ? ir_element(type->target)->space : SPACE_PRIVATE,
                       .id = index};
    LIST_PUSH(walker->arena, &walker->usage->regions, region);
    if (type->kind == TYPE_INT && param->data && index < LAUNCH_MAX_ARGS)
        return (Fact){walker->concrete
                          ? walker->concrete->launch.args[index]
                          : walker_symbol(walker, (Variable){VARIABLE_PARAM, index}, type_interval(type))};
    Region *twin = walker->concrete && index < LAUNCH_MAX_ARGS
                       ? region - walker->concrete->launch.alias_distance[index]
                       : region;
    if (twin != region && twin->space == region->space && region->element_size) {

        twin->is_shared = true;
        region = twin;
    }
    Fact fact = {.region = region};
    if (param->kind == PARAM_UNKNOWN || param->kind == PARAM_OPAQUE)
        fact_escape(fact);
    return type->kind == TYPE_POINTER || type->kind == TYPE_IMAGE || type->kind == TYPE_RECORD
               ? fact
               : fact_unknown(ORIGIN_SHARED_DATA, number_of(0));
}

static void finish_region(const Walker *walker, Region *region, const IrType *type)
{
    if (walker->usage->is_cut_short)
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

static Number work_item_number(Walker *walker, VariableKind kind, uint32_t dimension)
{
    bool is_size = kind >= VARIABLE_GLOBAL_SIZE && kind <= VARIABLE_GROUP_COUNT;
    bool is_local = kind == VARIABLE_LOCAL_ID || kind == VARIABLE_LOCAL_SIZE;
    Interval interval = {is_size, is_local ? LARGEST_GROUP : INT32_MAX};
    if (walker->concrete)
        interval = launch_interval(&walker->concrete->launch, kind, dimension);
    return interval.low == interval.high ? number_of(interval.low)
                                         : walker_symbol(walker, (Variable){kind, dimension}, interval);
}

static const Usage *walk_kernel(Walker *walker, const Signature *signature)
{
    Usage *usage = walker->usage = ARENA_NEW(walker->arena, Usage);
    usage->compilation = walker->compilation;
    usage->params = ARENA_ARRAY(walker->arena, Region, signature->param_count);
    walker->steps_left = MAX_STEPS;
    for (VariableKind kind = 0; kind < VARIABLE_PARAM; kind++)
        for (uint32_t dimension = 0; dimension < 3; dimension++)
            walker->work_item[kind][dimension] = work_item_number(walker, kind, dimension);

    g_autofree Fact *arguments = g_new(Fact, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        arguments[i] = argument_for(walker, &signature->params[i], i);
    walk_function(walker, signature->function, arguments);

    usage->steps = MAX_STEPS - walker->steps_left;
    usage->is_cut_short = walker->steps_left < 0;
    for (uint32_t i = 0; i < usage->regions.count; i++) {
        bool has_type = i < signature->param_count && signature->params[i].kind;
        finish_region(walker, usage->regions.items[i], has_type ? signature->params[i].type : NULL);
    }
    return usage;
}

const Usage *usage_of(Arena *arena, const Compilation *compilation, const Signature *signature)
{
    Walker walker = {arena, compilation, compilation->numbers};
    return signature->function->body ? walk_kernel(&walker, signature) : NULL;
}

const Usage *usage_in(Arena *arena, NumberPool *numbers, const Signature *signature,
                      const ConcreteLaunch *concrete)
{
    Walker walker = {arena, signature->usage->compilation, numbers, concrete, signature->usage->params};
    return walk_kernel(&walker, signature);
}
