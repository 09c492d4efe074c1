// What the searches for each kind of hazard share.
#include "kernel/hazard/inspection.h"

enum { MAX_HAZARDS = 64 };

bool hazard_same(const Hazard *a, const Hazard *b)
{
    if (a->kind == HAZARD_UNFILLED || a->kind == HAZARD_DIVERGENCE)
        return a->kind == b->kind && span_equal(a->cause, b->cause);
    return a->kind == b->kind && a->name == b->name && a->first.node == b->first.node &&
           a->second.node == b->second.node;
}

void inspection_add(Inspection *inspection, Hazard hazard)
{
    Hazards *hazards = &inspection->hazards;
    for (uint32_t i = 0; i < hazards->count; i++)
        if (hazard_same(&hazards->items[i], &hazard))
            return;
    for (int d = 0; d < 3; d++)
        hazard.local[d] = inspection->launch->local[d].constant;
    if (hazards->count < MAX_HAZARDS)
        LIST_PUSH(inspection->arena, hazards, hazard);
}

Party party_of(const ItemBox *item_box, const Access *access)
{
    return (Party){access->at,
                   access->node,
                   access->reads,
                   access->writes,
                   access->kind,
                   {item_box->item[0].low, item_box->item[1].low, item_box->item[2].low},
                   item_box_value(item_box, access->offset).low,
                   item_box_value(item_box, access->size).low};
}

Hazard hazard_in(HazardKind kind, const Region *region)
{
    return (Hazard){kind,
                    .name = region->name,
                    .cause = region->span,
                    .var = region->var,
                    .space = region->space,
                    .size = region->size,
                    .element_size = region->element_size,
                    .is_shared = region->is_shared};
}

static void settle_loops(ItemBox *item_box, const Guard *guard)
{
    if (!guard)
        return;
    settle_loops(item_box, guard->outer);
    if (!guard->pass || !guard->has_barrier)
        return;
    ItemBox trimmed = *item_box;
    item_box_trim_passes(&trimmed, &(Guard){guard, guard->condition});
    int64_t last = trimmed.pass[guard->pass->index].high;
    item_box->pass[guard->pass->index] = interval_of(last == INT32_MAX ? 0 : last);
}

ItemBox item_box_of_group(const Launch *launch, const int64_t group[3], const Guard *guard)
{
    ItemBox item_box = item_box_of_all(launch);
    item_box.enters_loops = true;
    for (int d = 0; d < 3; d++) {
        int64_t size = launch->local[d].constant;
        item_box.item[d] = (Interval){group[d] * size, (group[d] + 1) * size - 1};
    }
    settle_loops(&item_box, guard);
    return item_box;
}

ItemBox item_box_first(const ItemBox *box)
{
    ItemBox item_box = *box;
    for (int d = 0; d < 3; d++)
        item_box.item[d].high = item_box.item[d].low;
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        item_box.pass[depth].high = item_box.pass[depth].low;
    return item_box;
}

static bool advance(Interval *point, Interval range)
{
    *point = interval_of(point->low < range.high ? point->low + 1 : range.low);
    return point->low != range.low;
}

bool item_box_next(ItemBox *item_box, const ItemBox *box)
{
    for (int d = 0; d < 3; d++)
        if (advance(&item_box->item[d], box->item[d]))
            return true;
    for (int depth = MAX_LOOP_DEPTH - 1; depth >= 0; depth--)
        if (advance(&item_box->pass[depth], box->pass[depth]))
            return true;
    return false;
}

typedef struct {
    Tests *tests;
    bool is_lost;
} TestSearch;

static void add_test(const Atom *atom, void *data)
{
    TestSearch *search = data;
    Tests *tests = search->tests;
    const Variable *variable = atom->kind == ATOM_SYMBOL ? atom->tag : NULL;
    if (!variable || variable->kind != VARIABLE_OPAQUE)
        return;
    for (uint32_t i = 0; i < tests->count; i++)
        if (tests->items[i] == atom)
            return;
    search->is_lost |= variable->origin == ORIGIN_LOST || tests->count == MAX_OUTCOMES;
    if (!search->is_lost)
        tests->items[tests->count++] = atom;
}

bool open_tests(const ItemBox *item_box, const Guard *guard, Tests *tests)
{
    TestSearch search = {tests};
    for (; guard && !search.is_lost; guard = guard->outer) {
        Truth truth = item_box_passes(item_box, guard);
        search.is_lost = truth == TRUTH_NO || (truth == TRUTH_UNKNOWN && guard->pass);
        if (truth == TRUTH_UNKNOWN)
            number_visit(guard->condition, add_test, &search);
    }
    return !search.is_lost;
}

bool sources_differ(const ItemBox *a, Number a_source, const ItemBox *b, Number b_source)
{
    Interval common = interval_meet(item_box_value(a, a_source), item_box_value(b, b_source));
    return common.low > common.high;
}
