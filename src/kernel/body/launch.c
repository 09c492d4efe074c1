// Searches a launch for a witness. Offsets mostly grow with the ids, so it looks among the last work-items.
#include "kernel/body/sample.h"

// Unknown where the offset is.
static Number end_of(const Scene *scene, const Access *access)
{
    return number_add(formula_value(access->offset, &scene->valuation), number_of(access->size));
}

static bool ends_after(const Scene *scene, const Access *access, int64_t limit)
{
    Number end = end_of(scene, access);
    return !end.sum && end.constant > limit;
}

static bool is_reached(const Scene *scene, const Access *access)
{
    return guard_holds(access->guard, &scene->valuation);
}

// The last of the launch, or where its size is unknown, of the first work-group.
static Number last_item(const Launch *launch, int d)
{
    return number_sub(launch->global[d].sum ? launch->local[d] : launch->global[d], number_of(1));
}

static void go_to_last_item(Scene *scene)
{
    for (int d = 0; d < 3; d++)
        scene->item[d] = last_item(scene->launch, d);
}

// One group is as good as another for __local memory, and the first is never a partial one.
static Launch first_group(const Launch *launch)
{
    Launch group = *launch;
    for (int d = 0; d < 3; d++)
        group.global[d] = number_unknown();
    return group;
}

// The highest id in one dimension that gets past the guard, if all below it do. The other ids are 0,
// or some way in, for a guard that leaves out the border.
static Number bisect(Scene scene, const Access *access, int d, bool keeps_off_border)
{
    go_to_last_item(&scene);
    if (scene.item[d].sum)
        return scene.item[d];
    int64_t low = 0, high = scene.item[d].constant + 1;
    for (int other = 0; other < 3; other++)
        if (other != d)
            scene.item[other] = keeps_off_border ? number_div(scene.item[other], number_of(4)) : number_of(0);
    if (is_reached(&scene, access))
        return scene.item[d];
    while (high - low > 1) {
        scene.item[d] = number_of(low + (high - low) / 2);
        if (is_reached(&scene, access))
            low = scene.item[d].constant;
        else
            high = scene.item[d].constant;
    }
    return number_of(low);
}

static bool testify(const Scene *scene, const Access *access, int64_t limit, Witness *witness)
{
    if (!ends_after(scene, access, limit) || !is_reached(scene, access))
        return false;
    witness->access = access;
    witness->end = end_of(scene, access).constant;
    for (int d = 0; d < 3; d++)
        witness->item[d] = number_add(scene->item[d], scene->launch->offset[d]).constant;
    return true;
}

// The last work-item of one dimension that is the first of the others passes a guard with `||` for `&&`.
static bool find_at_corner(Scene *scene, const Access *access, int64_t limit, Witness *witness)
{
    for (uint32_t last = 0; last < scene->launch->dimensions; last++) {
        for (uint32_t d = 0; d < 3; d++)
            scene->item[d] = d == last ? last_item(scene->launch, (int)d) : number_of(0);
        if (testify(scene, access, limit, witness))
            return true;
    }
    return false;
}

// Tries the last work-item, the last group's leader, the last that the guard lets through, and the corners.
static bool find_beyond(Scene *scene, const Access *access, int64_t limit, Witness *witness)
{
    go_to_last_item(scene);
    if (!ends_after(scene, access, limit))
        return false;
    if (testify(scene, access, limit, witness))
        return true;
    for (int d = 0; d < 3; d++)
        scene->item[d] = number_sub(scene->item[d], number_mod(scene->item[d], scene->launch->local[d]));
    if (testify(scene, access, limit, witness))
        return true;
    for (int keeps_off_border = 0; keeps_off_border <= (scene->launch->dimensions > 1); keeps_off_border++) {
        for (int d = 0; d < 3; d++)
            scene->item[d] = bisect(*scene, access, d, keeps_off_border);
        if (testify(scene, access, limit, witness))
            return true;
    }
    return find_at_corner(scene, access, limit, witness);
}

static bool find_in_any_pass(Scene *scene, const Access *access, int64_t limit, Witness *witness)
{
    scene->pass = PASS_LAST;
    if (find_beyond(scene, access, limit, witness))
        return true;
    scene->pass = PASS_FIRST;
    return (access->variables & variable_bits(VARIABLE_PASS)) && find_beyond(scene, access, limit, witness);
}

static bool overruns(Scene *scene, Number size, Witness *witness, const void *access)
{
    return !size.sum && size.constant > 0 && find_in_any_pass(scene, access, size.constant, witness);
}

// Where the driver chooses the work-groups, the least and the largest must both overrun.
static bool overruns_in_any_group(const Launch *launch, const Access *access, Number size, Witness *witness)
{
    Launch least = *launch, largest = *launch;
    for (int d = 0; d < 3; d++) {
        least.local[d] = number_of(1);
        largest.local[d] = launch->global[d];
    }
    return scene_always(&largest, size, overruns, witness, access) &&
           scene_always(&least, size, overruns, witness, access);
}

bool launch_overruns(const Launch *launch, const Region *region, Number size, Witness *witness)
{
    Launch group;
    if (region->is_local && launch->has_local) {
        group = first_group(launch);
        launch = &group;
    }
    for (uint32_t i = 0; !number_is_unknown(size) && i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        if (number_is_unknown(access->offset))
            continue;
        bool is_left_to_driver =
            !launch->has_local && !region->is_local && access->variables & variable_bits(VARIABLE_GROUP_ID);
        if (is_left_to_driver ? overruns_in_any_group(launch, access, size, witness)
                              : scene_always(launch, size, overruns, witness, access))
            return true;
    }
    return false;
}

// Few offsets subtract anything, and only those are worth a search.
static bool goes_back(Number offset)
{
    for (uint32_t i = 0; offset.sum && i < offset.sum->count; i++)
        if (offset.sum->terms[i].coefficient < 0)
            return true;
    return offset.constant < 0;
}

static bool underruns(Scene *scene, Number size, Witness *witness, const void *data)
{
    (void)size;
    const Access *access = data;
    Number offset = formula_value(access->offset, &scene->valuation);
    witness->access = access;
    return !offset.sum && offset.constant < 0 && is_reached(scene, access);
}

bool launch_underruns(const Launch *launch, const Region *region, Witness *witness)
{
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        if (goes_back(access->offset) && scene_always(launch, number_of(0), underruns, witness, access))
            return true;
    }
    return false;
}

// Whether the last work-item, on its last pass, has the greatest offset.
static bool only_grows(Number offset)
{
    for (uint32_t i = 0; offset.sum && i < offset.sum->count; i++) {
        const Term *term = &offset.sum->terms[i];
        for (int f = 0; f < NUMBER_MAX_FACTORS && term->factors[f]; f++) {
            const Variable *variable = term->factors[f]->tag;
            if (term->coefficient < 0 || term->factors[f]->kind != ATOM_SYMBOL ||
                (variable->kind == VARIABLE_PASS && (variable->last.sum || variable->last.constant == 0)))
                return false;
        }
    }
    return true;
}

static bool underfills(Scene *scene, Number size, Witness *witness, const void *data)
{
    (void)size;
    const Region *array = data;
    const Access *accesses = array->accesses.items, *end = accesses + array->accesses.count;
    int64_t filled = 0;
    go_to_last_item(scene);
    scene->pass = PASS_LAST;
    for (const Access *access = accesses; access < end; access++) {
        Number reach = access->writes ? end_of(scene, access) : number_of(0);
        if (reach.sum || (access->writes && !only_grows(access->offset)))
            return false;
        filled = MAX(filled, reach.constant);
    }
    // A write to one member of an element counts for all of it.
    filled = number_round_up(number_of(filled), number_of(array->element_size)).constant;
    for (const Access *access = accesses; filled && access < end; access++)
        if (!access->writes && find_in_any_pass(scene, access, filled, witness))
            return true;
    return false;
}

bool launch_underfills(const Launch *launch, const Region *array, Witness *witness)
{
    Launch group = first_group(launch);
    return array->size && !array->has_unseen_use &&
           scene_always(&group, number_of(0), underfills, witness, array);
}

typedef struct {
    const Access *access;
    uint32_t dimension;
} Question;

// A launch of width * height items in one dimension does the work of `y * width + x` as well.
static bool first_dimension_covers(Scene scene, const Access *access, int64_t end)
{
    Number start = end_of(&scene, access);
    scene.item[0] = number_of(1);
    Number stride = number_sub(end_of(&scene, access), start);
    if (stride.sum || stride.constant <= 0)
        return stride.sum;
    scene.item[0] = number_of((end - start.constant) / stride.constant);
    return number_is(end_of(&scene, access), end) &&
           !number_exceeds(scene.item[0], last_item(scene.launch, 0)) && is_reached(&scene, access);
}

static bool misses(Scene *scene, Number size, Witness *witness, const void *data)
{
    const Question *question = data;
    Launch wider = *scene->launch;
    wider.global[question->dimension] = number_of(2);
    Scene next_row = scene_new(&wider);
    next_row.item[question->dimension] = number_of(1);
    Number first_end = end_of(scene, question->access);
    return !size.sum && !first_end.sum && testify(&next_row, question->access, first_end.constant, witness) &&
           witness->end <= size.constant && !first_dimension_covers(*scene, question->access, witness->end);
}

bool launch_misses_dimension(const Launch *launch, const Region *region, Number size, uint32_t dimension,
                             Witness *witness)
{
    VariableSet ids =
        variable_bit(VARIABLE_GLOBAL_ID, dimension) | variable_bit(VARIABLE_GROUP_ID, dimension);
    // A kernel that multiplies by the launch's own sizes suits a launch of any shape.
    VariableSet sizes = variable_bits(VARIABLE_GLOBAL_SIZE) | variable_bits(VARIABLE_GROUP_COUNT);
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        if (access->writes && (access->variables & ids) && !(access->variables & sizes) &&
            scene_usually(launch, size, misses, witness, &(Question){access, dimension}))
            return true;
    }
    return false;
}

static bool bounds(Scene *scene, Number size, Witness *witness, const void *data)
{
    (void)size;
    (void)witness;
    const Question *question = data;
    Launch wider = *scene->launch;
    wider.global[question->dimension] = number_of(INT32_MAX);
    Scene last_row = scene_new(&wider);
    last_row.item[question->dimension] = last_item(&wider, (int)question->dimension);
    return !is_reached(&last_row, question->access);
}

bool launch_bounds_dimension(const Launch *launch, const Access *access, uint32_t dimension)
{
    return scene_usually(launch, number_of(0), bounds, &(Witness){0}, &(Question){access, dimension});
}

bool launch_may_reach(const Launch *launch, const Guard *guard, bool on_first_pass)
{
    Scene scene = scene_new(launch);
    scene.valuation.is_hopeful = true;
    scene.pass = on_first_pass ? PASS_FIRST : PASS_ANY;
    for (int d = 0; d < 3; d++)
        scene.item[d] = number_unknown();
    return guard_holds(guard, &scene.valuation);
}

bool launch_skips_start(const Launch *launch, const Region *region)
{
    // The first work-item of a launch of any size.
    Launch plain = *launch;
    for (int d = 0; d < 3; d++) {
        plain.global[d] = plain.local[d] = number_of(1);
        plain.offset[d] = number_of(0);
    }
    Scene scene = scene_new(&plain);
    scene.valuation.is_hopeful = true;
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        bool is_first = number_is_unknown(access->offset) ||
                        number_is(formula_value(access->offset, &scene.valuation), 0);
        if (access->writes && is_first && is_reached(&scene, access))
            return false;
    }
    return true;
}
