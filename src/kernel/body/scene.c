// The search is a branch and bound: intervals rule out most of a box at once, and the rest is halved. Once
// the sizes are constants, that answers in microseconds what would otherwise have to wait for Z3 to load.
#include "kernel/body/scene.h"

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

Scene scene_new(const Launch *launch)
{
    return (Scene){launch};
}

Scene scene_of_all(const Launch *launch)
{
    Scene scene = {launch};
    for (uint32_t d = 0; d < 3; d++)
        scene.item[d] = all_items(launch, d);
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        scene.pass[depth] = (Interval){0, INT32_MAX};
    return scene;
}

static Interval symbol_value(const Scene *scene, const Atom *symbol)
{
    const Variable *variable = symbol->tag;
    const Launch *launch = scene->launch;
    switch (variable->kind) {
    case VARIABLE_PARAM:
        return variable->index < launch->arg_count ? known(launch->args[variable->index], symbol->interval)
                                                   : symbol->interval;
    case VARIABLE_PASS:
        return scene->pass[variable->index];
    case VARIABLE_OPAQUE:
        for (uint32_t i = 0; i < scene->test_count; i++)
            if (scene->tests[i] == symbol)
                return interval_of(scene->outcomes >> i & 1);
        return symbol->interval;
    default:
        return position(launch, variable->kind, variable->index, scene->item[variable->index]);
    }
}

static Interval atom_value(const Scene *scene, const Atom *atom)
{
    if (atom->kind == ATOM_SYMBOL)
        return symbol_value(scene, atom);
    if (atom->kind == ATOM_CHOICE) {
        Interval condition = scene_value(scene, atom->condition);
        if (condition.low == condition.high)
            return scene_value(scene, condition.low ? atom->left : atom->right);
        return interval_hull(scene_value(scene, atom->left), scene_value(scene, atom->right));
    }
    Interval left = scene_value(scene, atom->left);
    if (atom->kind == ATOM_BOTH && left.high == 0)
        return left;
    return interval_apply(atom->kind, left, scene_value(scene, atom->right));
}

Interval scene_value(const Scene *scene, Number formula)
{
    if (number_is_unknown(formula))
        return ANY_INTEGER;
    Interval total = interval_of(formula.constant);
    for (uint32_t i = 0; formula.sum && i < formula.sum->count; i++) {
        const Term *term = &formula.sum->terms[i];
        Interval product = atom_value(scene, term->factors[0]);
        for (int f = 1; f < NUMBER_MAX_FACTORS && term->factors[f]; f++)
            product = interval_mul(product, atom_value(scene, term->factors[f]));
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

static bool may_come_out(const Scene *scene, Number condition, bool wanted)
{
    Interval truth = scene_value(scene, condition);
    if (truth.low == truth.high)
        return truth.low == wanted;
    const Atom *atom = number_atom(condition), *operand = atom ? number_atom(atom->left) : NULL;
    if (atom && atom->kind == ATOM_BOTH)
        return may_come_out(scene, atom->left, wanted) == wanted ? may_come_out(scene, atom->right, wanted)
                                                                 : !wanted;
    if (atom && atom->kind == ATOM_ZERO && operand && interval_within(operand->interval, (Interval){0, 1}))
        return may_come_out(scene, atom->left, !wanted);
    return variation_of(condition).varies;
}

Truth scene_passes(const Scene *scene, const Guard *guard)
{
    Number condition = guard->pass ? guard->has_gone_on : guard->condition;
    Interval truth = scene_value(scene, condition);
    if (truth.low == truth.high)
        return truth.low ? TRUTH_YES : TRUTH_NO;
    if (scene->is_hopeful && (guard->pass || guard->keeps_looping || may_come_out(scene, condition, true)))
        return TRUTH_YES;
    if (!scene->enters_loops || !guard->keeps_looping)
        return TRUTH_UNKNOWN;
    VariableSet variables = variation_of(condition).variables;
    for (uint32_t depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        if ((variables & variable_bit(VARIABLE_PASS, depth)) && scene->pass[depth].high > 0)
            return TRUTH_UNKNOWN;
    return variables & ITEM_VARIABLES ? TRUTH_UNKNOWN : TRUTH_YES;
}

Truth scene_reaches(const Scene *scene, const Guard *guard)
{
    Truth all = TRUTH_YES;
    for (; guard && all != TRUTH_NO; guard = guard->outer) {
        Truth truth = scene_passes(scene, guard);
        all = truth == TRUTH_YES ? all : truth;
    }
    return all;
}

static bool may_reach_from(Scene scene, const Guard *guard, uint32_t depth, int64_t pass)
{
    scene.pass[depth].low = pass;
    return scene_reaches(&scene, guard) != TRUTH_NO;
}

static void trim_loop(Scene *scene, const Guard *loop, const Guard *guard)
{
    for (; loop && !loop->pass; loop = loop->outer) {
    }
    if (!loop)
        return;
    trim_loop(scene, loop->outer, guard);
    uint32_t depth = loop->pass->index;
    int64_t reached = scene->pass[depth].low, beyond = reached + 1, last = scene->pass[depth].high;
    if (beyond > last || may_reach_from(*scene, guard, depth, last))
        return;
    for (; beyond < last && may_reach_from(*scene, guard, depth, beyond); beyond = MIN(4 * beyond, last))
        reached = beyond;
    while (beyond - reached > 1) {
        int64_t middle = reached + (beyond - reached) / 2;
        *(may_reach_from(*scene, guard, depth, middle) ? &reached : &beyond) = middle;
    }
    // The pass that a test such as `i != n` refuses is ruled out only by itself.
    Scene alone = *scene;
    alone.pass[depth] = interval_of(reached);
    scene->pass[depth].high =
        reached - (reached > scene->pass[depth].low && scene_reaches(&alone, guard) == TRUTH_NO);
}

void scene_trim_passes(Scene *scene, const Guard *guard)
{
    trim_loop(scene, guard, guard);
}

typedef struct {
    Scene *scene;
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
    Interval value = scene_value(search->scene, search->formula);
    if (search->boxes_left-- <= 0 || !may_be_wanted(value, search->wanted))
        return false;
    Truth reaches = scene_reaches(search->scene, search->guard);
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
    Scene *scene = search->scene;
    VariableSet variables = variables_in(search->formula);
    for (const Guard *guard = search->guard; guard; guard = guard->outer)
        variables |= guard->pass ? variables_in(guard->has_gone_on) | guard->variables : guard->variables;
    for (uint32_t d = 0; d < 3; d++)
        if (variables & dimension_variables(d))
            search->axes[search->axis_count++] = &scene->item[d];
    for (uint32_t depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        if (variables & variable_bit(VARIABLE_PASS, depth))
            search->axes[search->axis_count++] = &scene->pass[depth];
}

bool scene_search(Scene *scene, const Guard *guard, Number formula, Interval wanted)
{
    if (number_is_unknown(formula) || !may_be_wanted(scene_value(scene, formula), wanted))
        return false;
    Search search = {scene, guard, formula, wanted, .boxes_left = MAX_BOXES};
    add_axes(&search);
    scene_trim_passes(scene, guard);
    // Only the first pass is sure of a loop whose end is not known.
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        if (scene->pass[depth].high == INT32_MAX)
            scene->pass[depth].high = scene->pass[depth].low;
    if (!search_box(&search))
        return false;
    for (int d = 0; d < 3; d++)
        scene->item[d].low = scene->item[d].high;
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        scene->pass[depth].low = scene->pass[depth].high;
    return true;
}
