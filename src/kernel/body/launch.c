// Searches a launch for a witness.
#include "base/hash.h"
#include "kernel/body/item_box.h"
#include "kernel/body/sample.h"

// One group is as good as another for __local memory, and the first is never a partial one.
static Launch first_group(const Launch *launch)
{
    Launch group = *launch;
    for (int d = 0; d < 3; d++)
        group.global[d] = number_unknown();
    return group;
}

static bool find_beyond(ItemBox *item_box, const Access *access, int64_t limit, Witness *witness)
{
    if (!item_box_search(item_box, access->guard, access_end(access), interval_from(limit + 1)))
        return false;
    witness->access = access;
    witness->end = item_box_value(item_box, access_end(access)).low;
    for (int d = 0; d < 3; d++)
        witness->item[d] = item_box->item[d].low + item_box->launch->offset[d].constant;
    return true;
}

typedef struct {
    const Region *region;
    const Access *access;
    uint32_t dimension;
} Question;

// To a search, one formula is as unknown as another.
static uint64_t hash_launch(const Launch *launch, int64_t size)
{
    int64_t numbers[1 + 3 * 3 + LAUNCH_MAX_ARGS] = {size};
    size_t count = 1;
    const Number *lists[] = {launch->global, launch->local, launch->offset, launch->args};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (uint32_t i = 0; i < (lists[list] == launch->args ? launch->arg_count : 3); i++)
            numbers[count++] = lists[list][i].sum ? INT64_MIN : lists[list][i].constant;
    return hash_bytes(0, numbers, count * sizeof *numbers);
}

static bool overruns(const Launch *launch, Number size, Witness *witness, const void *data)
{
    const Question *question = data;
    ItemBox item_box = item_box_of_all(launch);
    // A buffer may be empty where its loop is.
    item_box.enters_loops = question->region->space == SPACE_LOCAL;
    if (size.sum || size.constant <= 0 || size.constant == INT64_MAX)
        return false;
    // Every path through the host code asks again.
    uint64_t key = hash_launch(launch, size.constant);
    uint64_t *remembered = (uint64_t *)&question->access->fitting[key % FITTING_LAUNCHES];
    if (*remembered == key)
        return false;
    if (find_beyond(&item_box, question->access, size.constant, witness))
        return true;
    *remembered = key;
    return false;
}

// Where the driver chooses the work-groups, the least and the largest must both overrun.
static bool overruns_in_any_group(const Launch *launch, const Question *question, Number size,
                                  Witness *witness)
{
    Launch least = *launch, largest = *launch;
    for (int d = 0; d < 3; d++) {
        least.local[d] = number_of(1);
        largest.local[d] = launch->global[d];
    }
    return sample_always(&largest, size, overruns, witness, question) &&
           sample_always(&least, size, overruns, witness, question);
}

bool launch_overruns(const Launch *launch, const Region *region, Number size, Witness *witness)
{
    Launch group;
    if (region->space == SPACE_LOCAL && launch->has_local) {
        group = first_group(launch);
        launch = &group;
    }
    for (uint32_t i = 0; !number_is_unknown(size) && i < region->accesses.count; i++) {
        Question question = {region, &region->accesses.items[i]};
        if (number_is_unknown(access_end(question.access)))
            continue;
        bool is_left_to_driver = !launch->has_local && region->space != SPACE_LOCAL &&
                                 question.access->variables & variable_bits(VARIABLE_GROUP_ID);
        if (is_left_to_driver ? overruns_in_any_group(launch, &question, size, witness)
                              : sample_always(launch, size, overruns, witness, &question))
            return true;
    }
    return false;
}

bool access_outgrows(const Access *access)
{
    bool is_by_ids = access->offset.sum && !access->offset.constant;
    FOR_EACH_FACTOR (factor, access->offset) {
        const Variable *variable = (*factor)->kind == ATOM_SYMBOL ? (*factor)->tag : NULL;
        is_by_ids &=
            variable && (variable->kind == VARIABLE_LOCAL_ID || variable->kind == VARIABLE_LOCAL_SIZE);
    }
    return is_by_ids && (access->variables & variable_bits(VARIABLE_LOCAL_ID));
}

static bool underruns(const Launch *launch, Number size, Witness *witness, const void *data)
{
    (void)size;
    const Access *access = data;
    ItemBox item_box = item_box_new(launch);
    witness->access = access;
    return item_box_value(&item_box, access->offset).high < 0 &&
           item_box_reaches(&item_box, access->guard) == TRUTH_YES;
}

bool launch_underruns(const Launch *launch, const Region *region, Witness *witness)
{
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        if (!number_is_unknown(access_end(access)) && number_interval(access->offset, NULL).low < 0 &&
            sample_always(launch, number_of(0), underruns, witness, access))
            return true;
    }
    return false;
}

static bool underfills(const Launch *launch, Number size, Witness *witness, const void *data)
{
    (void)size;
    const Region *array = data;
    const Access *accesses = array->accesses.items, *end = accesses + array->accesses.count;
    int64_t filled = 0;
    for (int d = 0; d < 3; d++)
        if (launch->local[d].sum)
            return false;
    for (const Access *access = accesses; access < end; access++) {
        if (!access->writes)
            continue;
        ItemBox item_box = item_box_of_all(launch);
        item_box_trim_passes(&item_box, access->guard);
        filled = MAX(filled, item_box_value(&item_box, access_end(access)).high);
        if (filled >= (array->size ? (int64_t)array->size : INT32_MAX))
            return false;
    }
    // A write to one member of an element counts for all of it.
    filled = number_round_up(number_of(filled), number_of(array->element_size)).constant;
    for (const Access *access = accesses; filled && access < end; access++) {
        ItemBox item_box = item_box_of_all(launch);
        if (!access->writes && find_beyond(&item_box, access, filled, witness))
            return true;
    }
    return false;
}

bool launch_underfills(const Launch *launch, const Region *array, Witness *witness)
{
    Launch group = first_group(launch);
    return array->element_size && !array->has_unseen_use &&
           sample_always(&group, number_of(0), underfills, witness, array);
}

// A launch of width * height items in one dimension does the work of `y * width + x` as well.
static bool first_dimension_covers(const Launch *launch, const Access *access, int64_t start, int64_t end)
{
    ItemBox item_box = item_box_new(launch);
    int64_t next, reached;
    item_box.item[0] = interval_of(1);
    if (!item_box_constant(&item_box, access_end(access), &next))
        return true;
    if (next <= start)
        return false;
    item_box.item[0] = interval_of((end - start) / (next - start));
    bool is_launched = launch->global[0].sum || item_box.item[0].low < launch->global[0].constant;
    return item_box_constant(&item_box, access_end(access), &reached) && reached == end && is_launched &&
           item_box_reaches(&item_box, access->guard) == TRUTH_YES;
}

static bool misses(const Launch *launch, Number size, Witness *witness, const void *data)
{
    const Question *question = data;
    Launch wider = *launch;
    wider.global[question->dimension] = number_of(2);
    ItemBox first_row = item_box_new(launch), next_row = item_box_new(&wider);
    next_row.item[question->dimension] = interval_of(1);
    int64_t first_end;
    return !size.sum && item_box_constant(&first_row, access_end(question->access), &first_end) &&
           first_end > 0 && find_beyond(&next_row, question->access, first_end, witness) &&
           witness->end <= size.constant &&
           !first_dimension_covers(launch, question->access, first_end, witness->end);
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
            sample_usually(launch, size, misses, witness, &(Question){region, access, dimension}))
            return true;
    }
    return false;
}

static bool bounds(const Launch *launch, Number size, Witness *witness, const void *data)
{
    (void)size;
    (void)witness;
    const Question *question = data;
    Launch wider = *launch;
    wider.global[question->dimension] = number_of(INT32_MAX);
    ItemBox last_row = item_box_new(&wider);
    last_row.item[question->dimension] = interval_of(INT32_MAX - 1);
    return item_box_reaches(&last_row, question->access->guard) != TRUTH_YES;
}

bool launch_bounds_dimension(const Launch *launch, const Access *access, uint32_t dimension)
{
    return sample_usually(launch, number_of(0), bounds, &(Witness){0}, &(Question){NULL, access, dimension});
}

bool launch_may_reach(const Launch *launch, const Guard *guard, bool on_first_pass)
{
    ItemBox item_box = on_first_pass ? item_box_new(launch) : item_box_of_all(launch);
    item_box.is_optimistic = true;
    for (int d = 0; d < 3; d++)
        item_box.item[d] = (Interval){0, INT32_MAX};
    return item_box_reaches(&item_box, guard) == TRUTH_YES;
}

bool launch_skips_start(const Launch *launch, const Region *region)
{
    // The first work-item of a launch of any size.
    Launch plain = *launch;
    for (int d = 0; d < 3; d++) {
        plain.global[d] = plain.local[d] = number_of(1);
        plain.offset[d] = number_of(0);
    }
    ItemBox item_box = item_box_new(&plain);
    item_box.is_optimistic = true;
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        int64_t offset;
        bool is_first = number_is_unknown(access->offset) ||
                        (item_box_constant(&item_box, access->offset, &offset) && !offset);
        if (access->writes && is_first && item_box_reaches(&item_box, access->guard) == TRUTH_YES)
            return false;
    }
    return true;
}
