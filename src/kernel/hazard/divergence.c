// Looks for a barrier that one work-item of a group reaches, and another does not.
#include "kernel/hazard/inspection.h"

static void add_divergence(Inspection *inspection, const GroupCall *group_call, const ItemBox *reaches,
                           const ItemBox *misses, const Guard *parting, bool is_of_data)
{
    Hazard hazard = {HAZARD_DIVERGENCE,
                     {group_call->at, group_call->node},
                     .name = group_call->function,
                     .cause = listing_origin(inspection->usage->compilation->listing, parting->span),
                     .is_of_data = is_of_data};
    for (int d = 0; d < 3; d++) {
        hazard.first.item[d] = reaches->item[d].low;
        hazard.second.item[d] = misses->item[d].low;
    }
    inspection_add(inspection, hazard);
}

// The outermost that stops the work-item. A loop's own condition says more than that an earlier pass ended.
static const Guard *stopping_guard(const ItemBox *item_box, const Guard *guard)
{
    const Guard *stops = NULL;
    for (; guard; guard = guard->outer)
        if (item_box_passes(item_box, guard) == TRUTH_NO && (!stops || !guard->pass))
            stops = guard;
    return stops;
}

// Whether some outcomes of the tests let the work-item through, and another outcome of one does not.
static const Guard *guard_decided_by(ItemBox item_box, const Guard *guard, const Tests *tests, uint32_t test)
{
    memcpy(item_box.tests, tests->items, sizeof item_box.tests);
    item_box.test_count = tests->count;
    for (uint32_t outcomes = 0; outcomes < 1U << tests->count; outcomes++) {
        item_box.outcomes = outcomes;
        if (item_box_reaches(&item_box, guard) != TRUTH_YES)
            continue;
        item_box.outcomes ^= 1U << test;
        if (item_box_reaches(&item_box, guard) == TRUTH_NO)
            return stopping_guard(&item_box, guard);
    }
    return NULL;
}

static void check_data(Inspection *inspection, const GroupCall *group_call, const ItemBox *group)
{
    ItemBox first = item_box_first(group), last = first;
    for (int d = 0; d < 3; d++)
        last.item[d] = interval_of(group->item[d].high);
    Tests tests = {0};
    if (!open_tests(&first, group_call->guard, &tests))
        return;
    for (uint32_t i = 0; i < tests.count; i++) {
        const Variable *test = tests.items[i]->tag;
        if (test->origin != ORIGIN_OWN_DATA || !sources_differ(&first, test->source, &last, test->source))
            continue;
        const Guard *parting = guard_decided_by(first, group_call->guard, &tests, i);
        if (parting) {
            add_divergence(inspection, group_call, &first, &last, parting, true);
            return;
        }
    }
}

// The work-item gets there surely, or for some outcome of tests that its whole group shares.
static bool arrives(ItemBox item_box, const Guard *guard)
{
    Tests tests = {0};
    if (!open_tests(&item_box, guard, &tests))
        return false;
    for (; item_box.test_count < tests.count; item_box.test_count++) {
        item_box.tests[item_box.test_count] = tests.items[item_box.test_count];
        if (((const Variable *)tests.items[item_box.test_count]->tag)->origin != ORIGIN_SHARED_DATA)
            return false;
    }
    for (; item_box.outcomes < 1U << tests.count; item_box.outcomes++)
        if (item_box_reaches(&item_box, guard) == TRUTH_YES)
            return true;
    return false;
}

// `group` has one pass of each loop.
static void check_group(Inspection *inspection, const GroupCall *group_call, const ItemBox *group)
{
    const Guard *open = item_box_open_guard(inspection->scratch, group, group_call->guard);
    if (item_box_reaches(group, open) != TRUTH_UNKNOWN)
        return;
    ItemBox item = item_box_first(group), reaches = {0}, misses = {0};
    do {
        inspection->steps_left--;
        Truth truth = item_box_reaches(&item, open);
        if (truth == TRUTH_NO && !misses.launch)
            misses = item;
        else if (truth != TRUTH_NO && !reaches.launch)
            reaches = item;
    } while (!(reaches.launch && misses.launch) && item_box_next(&item, group));
    if (reaches.launch && misses.launch && arrives(reaches, group_call->guard))
        add_divergence(inspection, group_call, &reaches, &misses, stopping_guard(&misses, group_call->guard),
                       false);
    else
        check_data(inspection, group_call, group);
}

static void check_passes(Inspection *inspection, const GroupCall *group_call, const int64_t group[3])
{
    ItemBox first = item_box_of_group(inspection->launch, group, NULL), last = first;
    item_box_trim_passes(&last, group_call->guard);
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++) {
        first.pass[depth] = interval_of(0);
        last.pass[depth] = interval_of(last.pass[depth].high == INT32_MAX ? 0 : last.pass[depth].high);
    }
    check_group(inspection, group_call, &first);
    if (memcmp(first.pass, last.pass, sizeof first.pass) != 0)
        check_group(inspection, group_call, &last);
}

// The first group and the last are those that a test of the data's edge divides.
void find_divergence(Inspection *inspection)
{
    int64_t first[3] = {0}, last[3];
    for (int d = 0; d < 3; d++)
        last[d] = group_count(inspection->launch, d) - 1;
    for (uint32_t i = 0; i < inspection->usage->group_calls.count && inspection->steps_left > 0; i++) {
        const GroupCall *group_call = &inspection->usage->group_calls.items[i];
        if (!group_call->guard ||
            !(group_call->guard->variables & (ITEM_VARIABLES | variable_bits(VARIABLE_OPAQUE))))
            continue;
        check_passes(inspection, group_call, first);
        if (last[0] || last[1] || last[2])
            check_passes(inspection, group_call, last);
    }
}
