#include "kernel/hazard/concretize.h"

#include "base/hash.h"
#include "kernel/body/sample.h"
#include "query/syntax.h"
#include "symbolic/operators.h"

enum { MAX_SYMBOLS = 48, LARGEST_GROUP = 4096, ROUND = 1024 };

// By how many dimensions a kernel's groups have.
static const Shape ordinary_shapes[3][MAX_SHAPES] = {
    {{{64}}, {{256}}, {{128}}, {{32}}, {{16}}, {{512}}, {{1024}}, {{8}}, {{4}}},
    {{{16, 16}},
     {{8, 8}},
     {{32, 8}},
     {{32, 32}},
     {{4, 4}},
     {{16, 4}},
     {{64, 4}},
     {{8, 32}},
     {{64, 1}},
     {{1, 64}}},
    {{{8, 8, 4}}, {{4, 4, 4}}, {{16, 16, 1}}, {{8, 8, 1}}, {{64, 1, 1}}, {{1, 1, 64}}},
};

// A kernel that asks for local ids at all asks for each that its groups have.
static bool groups_extend(const Usage *usage, const Launch *launch, uint32_t d)
{
    bool has_local_ids = usage->variables & variable_bits(VARIABLE_LOCAL_ID);
    return !number_is(launch->global[d], 1) &&
           (usage->variables & variable_bit(has_local_ids ? VARIABLE_LOCAL_ID : VARIABLE_GLOBAL_ID, d));
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

bool choose_shapes(const Signature *signature, const Launch *launch, Shape shapes[MAX_SHAPES],
                   uint32_t *count)
{
    Shape given;
    uint32_t open[3], open_count = 0;
    bool is_given = true;
    for (uint32_t d = 0; d < 3; d++) {
        Number size = launch->local[d].sum && signature->required_group_size[0]
                          ? number_of(signature->required_group_size[d])
                          : launch->local[d];
        given.size[d] = size.sum ? 1 : size.constant;
        is_given &= !size.sum;
        if (size.sum && groups_extend(signature->usage, launch, d))
            open[open_count++] = d;
    }
    shapes[0] = given;
    *count = !open_count;
    for (const Shape *shape = ordinary_shapes[MAX(open_count, 1) - 1]; open_count && shape->size[0];
         shape++) {
        shapes[*count] = given;
        for (uint32_t i = 0; i < open_count; i++) {
            Number global = launch->global[open[i]];
            shapes[*count].size[open[i]] = global.sum || global.constant < 1
                                               ? shape->size[i]
                                               : common_divisor(global.constant, shape->size[i]);
        }
        ++*count;
    }
    return !is_given;
}

static int64_t ordinary_value(Values values, uint64_t key, Interval interval)
{
    // It ends in ones, so that as a mask it keeps ids apart.
    int64_t large =
        (int64_t)(hash_mix(hash_mix(1, key), 1) % (LARGEST_GROUP - 256) + 256) * LARGEST_GROUP - 1;
    int64_t value = values == VALUES_LEAST ? 1 : values == VALUES_ROUND ? ROUND : large;
    // A flag is tried both ways, and a narrow integer is round within its type.
    while (values == VALUES_ROUND && value > MAX(interval.high / 2, 0))
        value /= 2;
    return CLAMP(value, interval.low, interval.high);
}

static int64_t setting(const ConcreteLaunch *concrete, uint64_t key, Interval type)
{
    return ordinary_value(concrete->values, key + LAUNCH_MAX_ARGS + MAX_SYMBOLS, type);
}

// The host's symbols take their values as they are met: those of the local size first, then the global
// size's.
typedef struct {
    Substitution substitution; // first, so that the rest can be found from it
    Values values;
    int64_t next; // the value for a new symbol; 0 for that of an argument
    uint32_t count;
    const Atom *symbols[MAX_SYMBOLS];
    int64_t chosen[MAX_SYMBOLS];
} Chooser;

static Number chosen_value(const Substitution *substitution, const Atom *symbol)
{
    Chooser *chooser = (Chooser *)substitution;
    uint32_t i = 0;
    while (i < chooser->count && chooser->symbols[i] != symbol)
        i++;
    if (i == MAX_SYMBOLS)
        return number_unknown();
    if (i == chooser->count) {
        chooser->symbols[chooser->count++] = symbol;
        chooser->chosen[i] = chooser->next && symbol->interval.high > 1
                                 ? CLAMP(chooser->next, symbol->interval.low, symbol->interval.high)
                                 : ordinary_value(chooser->values, LAUNCH_MAX_ARGS + i, symbol->interval);
    }
    return number_of(chooser->chosen[i]);
}

// A host that rounds its sizes up expects some that do not divide. Any other is taken to know that they do.
static int64_t ordinary_size(const Launch *launch, Values values, uint32_t d)
{
    if (values == VALUES_LEAST)
        return 1;
    if (launch_rounds_up(launch))
        return values == VALUES_LARGE ? 3001 + 10 * d : ROUND - 1;
    return values == VALUES_LARGE ? ROUND * (3 + 2 * (int64_t)d) : ROUND;
}

static bool asks_for_groups(const Usage *usage, uint32_t d)
{
    return usage->variables & (variable_bit(VARIABLE_GROUP_ID, d) | variable_bit(VARIABLE_GROUP_COUNT, d));
}

bool may_be_one_group(const Usage *usage, const Launch *launch)
{
    bool may_be = true;
    for (uint32_t d = 0; d < 3; d++)
        if (launch->global[d].sum)
            may_be &= !asks_for_groups(usage, d) && !launch_rounds_up(launch);
        else if (!launch->local[d].sum)
            may_be &= launch->global[d].constant == launch->local[d].constant;
        else
            may_be &= launch->global[d].constant <= ROUND;
    return may_be;
}

static bool choose_sizes(Launch *sample, Chooser *chooser, const Usage *usage, const Launch *launch,
                         Shape shape)
{
    int64_t volume = 1;
    for (uint32_t d = 0; d < 3; d++) {
        chooser->next = shape.size[d];
        Number local = number_substitute(launch->local[d], &chooser->substitution);
        sample->local[d] = local.sum ? number_of(shape.size[d]) : local;
        if (sample->local[d].constant < 1 || sample->local[d].constant > LARGEST_GROUP / volume)
            return false;
        volume *= sample->local[d].constant;
    }
    for (uint32_t d = 0; d < 3; d++) {
        chooser->next = ordinary_size(launch, chooser->values, d);
        Number global = number_substitute(launch->global[d], &chooser->substitution);
        int64_t local = sample->local[d].constant;
        if (!launch->global[d].sum && (global.constant < 1 || global.constant % local))
            return false;
        int64_t groups = global.sum ? 1 + asks_for_groups(usage, d) : MAX(global.constant / local, 1);
        if (groups > INT32_MAX / local)
            return false;
        sample->global[d] = number_of(groups * local);
    }
    return true;
}

bool concretize(ConcreteLaunch *concrete, const Signature *signature, const Launch *launch, Shape shape,
                Values values)
{
    memset(concrete, 0, sizeof *concrete);
    concrete->setting = setting;
    concrete->values = values;
    Launch *sample = &concrete->launch;
    Chooser chooser = {{chosen_value}, values};
    if (!choose_sizes(sample, &chooser, signature->usage, launch, shape))
        return false;
    sample->dimensions = 3;
    sample->has_local = true;
    memcpy(sample->alias_distance, launch->alias_distance, sizeof sample->alias_distance);
    chooser.next = 0;
    for (int d = 0; d < 3; d++)
        sample->offset[d] =
            number_of(launch->offset[d].sum ? 0 : CLAMP(launch->offset[d].constant, 0, INT32_MAX));
    sample->arg_count = MIN(signature->param_count, LAUNCH_MAX_ARGS);
    for (uint32_t i = 0; i < sample->arg_count; i++) {
        const IrType *type = signature->params[i].type;
        Number value = i < launch->arg_count ? number_substitute(launch->args[i], &chooser.substitution)
                                             : number_unknown();
        if (type->kind == TYPE_INT)
            sample->args[i] = value.sum ? number_of(ordinary_value(values, i, type_interval(type))) : value;
    }
    return true;
}

typedef struct {
    const IrVar *param;
    uint32_t uses, tests;
} FlagSearch;

static bool count_use(const IrNode *node, void *data)
{
    FlagSearch *search = data;
    const IrNode *right = node->kind == IR_BINARY ? ir_without_casts(node->children[1]) : NULL;
    bool is_logic = right && (node->op == OP_AND || node->op == OP_OR);
    bool compares =
        right && (node->op == OP_EQ || node->op == OP_NE) && right->kind == IR_INT && !right->integer;
    if (node->kind == IR_IF || node->kind == IR_CONDITIONAL || node->op == OP_NOT || is_logic || compares)
        search->tests += is_var_casts_aside(node->children[0], search->param) +
                         (is_logic && is_var_casts_aside(right, search->param));
    search->uses += is_var(node, search->param);
    return true;
}

uint64_t flag_parameters(const Signature *signature)
{
    uint64_t flags = 0;
    for (uint32_t i = 0; i < MIN(signature->param_count, LAUNCH_MAX_ARGS); i++) {
        FlagSearch search = {signature->function->vars[i]};
        if (search.param->type->kind == TYPE_INT)
            ir_walk(signature->function->body, count_use, &search);
        flags |= (uint64_t)(search.tests && search.tests == search.uses) << i;
    }
    return flags;
}
