// The search is a branch and bound: intervals rule out most of a box at once, and the rest is halved. Once
// the sizes are constants, that answers in microseconds what would otherwise have to wait for Z3 to load.
#include "kernel/body/item_box.h"

enum { MAX_BOXES = 600 };

static Interval known(Number number, Interval otherwise)
{
    return number.sum ? otherwise : interval_of(number.constant);
}

static Interval position(const Launch *launch, VariableKind kind, uint32_t d, Interval item)
{
    Interval any_size = {1, INT32_MAX}, local = known(launch->local[d], any_size);
    Interval global = known(launch->global[d], any_size);
    Interval offset = known(launch->offset[d], (Interval){0, INT32_MAX});
    switch (kind) {
    case VARIABLE_GLOBAL_ID:
        return interval_add(item, offset);
    case VARIABLE_LOCAL_ID:
        return interval_apply(ATOM_REMAINDER, item, local);
    case VARIABLE_GROUP_ID:
        return interval_apply(ATOM_QUOTIENT, item, local);
    case VARIABLE_GLOBAL_SIZE:
        return global;
    case VARIABLE_LOCAL_SIZE:
        return local;
    case VARIABLE_GROUP_COUNT:
        return interval_add(interval_div(interval_add(global, interval_of(-1)), local), interval_of(1));
    default:
        return offset;
    }
}

static Interval all_items(const Launch *launch, uint32_t d)
{
    Number size = launch->global[d].sum ? launch->local[d] : launch->global[d];
    return (Interval){0, size.sum || size.constant < 1 ? 0 : size.constant - 1};
}

Interval launch_interval(const Launch *launch, VariableKind kind, uint32_t dimension)
{
    return position(launch, kind, dimension, all_items(launch, dimension));
}

ItemBox item_box_new(const Launch *launch)
{
    return (ItemBox){launch};
}

ItemBox item_box_of_all(const Launch *launch)
{
    ItemBox item_box = {launch};
    for (uint32_t d = 0; d < 3; d++)
        item_box.item[d] = all_items(launch, d);
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        item_box.pass[depth] = (Interval){0, INT32_MAX};
    return item_box;
}

static Interval symbol_value(const ItemBox *item_box, const Atom *symbol)
{
    const Variable *variable = symbol->tag;
    const Launch *launch = item_box->launch;
    switch (variable->kind) {
    case VARIABLE_PARAM:
        return variable->index < launch->arg_count ? known(launch->args[variable->index], symbol->interval)
                                                   : symbol->interval;
    case VARIABLE_PASS:
        return item_box->pass[variable->index];
    case VARIABLE_OPAQUE:
        for (uint32_t i = 0; i < item_box->test_count; i++)
            if (item_box->tests[i] == symbol)
                return interval_of(item_box->outcomes >> i & 1);
        return symbol->interval;
    default:
        return position(launch, variable->kind, variable->index, item_box->item[variable->index]);
    }
}

static Interval atom_value(const ItemBox *item_box, const Atom *atom)
{
    if (atom->kind == ATOM_SYMBOL)
        return symbol_value(item_box, atom);
    if (atom->kind == ATOM_CHOICE) {
        Interval condition = item_box_value(item_box, atom->condition);
        if (condition.low == condition.high)
            return item_box_value(item_box, condition.low ? atom->left : atom->right);
        return interval_hull(item_box_value(item_box, atom->left), item_box_value(item_box, atom->right));
    }
    Interval left = item_box_value(item_box, atom->left);
    if (atom->kind == ATOM_BOTH && left.high == 0)
        return left;
    return interval_apply(atom->kind, left, item_box_value(item_box, atom->right));
}

Interval item_box_value(const ItemBox *item_box, Number formula)
{
    if (number_is_unknown(formula))
        return ANY_INTEGER;
    Interval total = interval_of(formula.constant);
    for (uint32_t i = 0; formula.sum && i < formula.sum->count; i++) {
        const Term *term = &formula.sum->terms[i];
        Interval product = atom_value(item_box, term->factors[0]);
        for (int f = 1; f < NUMBER_MAX_FACTORS && term->factors[f]; f++)
            product = interval_mul(product, atom_value(item_box, term->factors[f]));
        if (term->coefficient != 1)
            product = interval_mul(product, interval_of(term->coefficient));
        total = interval_add(total, product);
    }
    return total;
}

typedef struct {
    VariableSet variables;
    bool varies;
} Variation;

static void add_variation(const Atom *atom, void *data)
{
    Variation *variation = data;
    const Variable *variable = atom->kind == ATOM_SYMBOL ? atom->tag : NULL;
    if (!variable)
        return;
    variation->variables |=
        variables_in(variable->kind == VARIABLE_OPAQUE ? variable->source : number_of_atom(atom));
    variation->varies |=
        variable->varies || variable->kind <= VARIABLE_GROUP_ID || variable->kind == VARIABLE_PASS;
}

static Variation variation_of(Number formula)
{
    Variation variation = {0};
    number_visit(formula, add_variation, &variation);
    return variation;
}

static bool may_come_out(const ItemBox *item_box, Number condition, bool wanted)
{
    Interval truth = item_box_value(item_box, condition);
    if (truth.low == truth.high)
        return truth.low == wanted;
    const Atom *atom = number_atom(condition), *operand = atom ? number_atom(atom->left) : NULL;
    if (atom && atom->kind == ATOM_BOTH)
        return may_come_out(item_box, atom->left, wanted) == wanted
                   ? may_come_out(item_box, atom->right, wanted)
                   : !wanted;
    if (atom && atom->kind == ATOM_ZERO && operand && interval_within(operand->interval, (Interval){0, 1}))
        return may_come_out(item_box, atom->left, !wanted);
    return variation_of(condition).varies;
}

Truth item_box_passes(const ItemBox *item_box, const Guard *guard)
{
    Number condition = guard->pass ? guard->has_gone_on : guard->condition;
    Interval truth = item_box_value(item_box, condition);
    if (truth.low == truth.high)
        return truth.low ? TRUTH_YES : TRUTH_NO;
    if (item_box->is_optimistic &&
        (guard->pass || guard->keeps_looping || may_come_out(item_box, condition, true)))
        return TRUTH_YES;
    if (!item_box->enters_loops || !guard->keeps_looping)
        return TRUTH_UNKNOWN;
    VariableSet variables = variation_of(condition).variables;
    for (uint32_t depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        if ((variables & variable_bit(VARIABLE_PASS, depth)) && item_box->pass[depth].high > 0)
            return TRUTH_UNKNOWN;
    return variables & ITEM_VARIABLES ? TRUTH_UNKNOWN : TRUTH_YES;
}

Truth item_box_reaches(const ItemBox *item_box, const Guard *guard)
{
    Truth all = TRUTH_YES;
    for (; guard && all != TRUTH_NO; guard = guard->outer) {
        Truth truth = item_box_passes(item_box, guard);
        all = truth == TRUTH_YES ? all : truth;
    }
    return all;
}

const Guard *item_box_open_guard(Arena *arena, const ItemBox *item_box, const Guard *guard)
{
    const Guard *open = NULL, **last = &open;
    for (; guard; guard = guard->outer) {
        if (item_box_passes(item_box, guard) == TRUTH_YES)
            continue;
        Guard *copy = arena_copy(arena, guard, sizeof *guard);
        *last = copy;
        last = &copy->outer;
    }
    *last = NULL;
    return open;
}

static bool may_reach_from(ItemBox item_box, const Guard *guard, uint32_t depth, int64_t pass)
{
    item_box.pass[depth].low = pass;
    return item_box_reaches(&item_box, guard) != TRUTH_NO;
}

static void trim_loop(ItemBox *item_box, const Guard *loop, const Guard *guard)
{
    for (; loop && !loop->pass; loop = loop->outer) {
    }
    if (!loop)
        return;
    trim_loop(item_box, loop->outer, guard);
    uint32_t depth = loop->pass->index;
    int64_t reached = item_box->pass[depth].low, beyond = reached + 1, last = item_box->pass[depth].high;
    if (beyond > last || may_reach_from(*item_box, guard, depth, last))
        return;
    for (; beyond < last && may_reach_from(*item_box, guard, depth, beyond); beyond = MIN(4 * beyond, last))
        reached = beyond;
    while (beyond - reached > 1) {
        int64_t middle = reached + (beyond - reached) / 2;
        *(may_reach_from(*item_box, guard, depth, middle) ? &reached : &beyond) = middle;
    }
    // The pass that a test such as `i != n` refuses is ruled out only by itself.
    ItemBox alone = *item_box;
    alone.pass[depth] = interval_of(reached);
    item_box->pass[depth].high =
        reached - (reached > item_box->pass[depth].low && item_box_reaches(&alone, guard) == TRUTH_NO);
}

void item_box_trim_passes(ItemBox *item_box, const Guard *guard)
{
    trim_loop(item_box, guard, guard);
}

typedef struct {
    ItemBox *item_box;
    const Guard *guard;
    Number formula;
    Interval wanted;
    Interval *axes[3 + MAX_LOOP_DEPTH];
    int axis_count, boxes_left;
} Search;

static bool may_be_wanted(Interval value, Interval wanted)
{
    return value.high >= wanted.low && value.low <= wanted.high;
}

static bool search_box(Search *search)
{
    Interval value = item_box_value(search->item_box, search->formula);
    if (search->boxes_left-- <= 0 || !may_be_wanted(value, search->wanted))
        return false;
    Truth reaches = item_box_reaches(search->item_box, search->guard);
    if (reaches == TRUTH_NO)
        return false;
    if (reaches == TRUTH_YES && interval_within(value, search->wanted))
        return true;
    Interval *widest = NULL;
    for (int i = 0; i < search->axis_count; i++)
        if (search->axes[i]->high - search->axes[i]->low > (widest ? widest->high - widest->low : 0))
            widest = search->axes[i];
    if (!widest)
        return false;
    Interval whole = *widest;
    int64_t middle = whole.low + (whole.high - whole.low) / 2;
    widest->low = middle + 1;
    if (search_box(search))
        return true;
    *widest = (Interval){whole.low, middle};
    if (search_box(search))
        return true;
    *widest = whole;
    return false;
}

static void add_axes(Search *search)
{
    ItemBox *item_box = search->item_box;
    VariableSet variables = variables_in(search->formula);
    for (const Guard *guard = search->guard; guard; guard = guard->outer)
        variables |= guard->pass ? variables_in(guard->has_gone_on) | guard->variables : guard->variables;
    for (uint32_t d = 0; d < 3; d++)
        if (variables & dimension_variables(d))
            search->axes[search->axis_count++] = &item_box->item[d];
    for (uint32_t depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        if (variables & variable_bit(VARIABLE_PASS, depth))
            search->axes[search->axis_count++] = &item_box->pass[depth];
}

bool item_box_search(ItemBox *item_box, const Guard *guard, Number formula, Interval wanted)
{
    if (number_is_unknown(formula) || !may_be_wanted(item_box_value(item_box, formula), wanted))
        return false;
    Search search = {item_box, guard, formula, wanted, .boxes_left = MAX_BOXES};
    add_axes(&search);
    item_box_trim_passes(item_box, guard);
    // Only the first pass is sure of a loop whose end is not known.
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        if (item_box->pass[depth].high == INT32_MAX)
            item_box->pass[depth].high = item_box->pass[depth].low;
    if (!search_box(&search))
        return false;
    for (int d = 0; d < 3; d++)
        item_box->item[d].low = item_box->item[d].high;
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        item_box->pass[depth].low = item_box->pass[depth].high;
    return true;
}
