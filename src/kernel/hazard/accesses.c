// Looks for what one work-item does wrong by itself: it leaves an array, misaligns a pointer, reads what was
// never stored, or cuts its id short.
#include "kernel/hazard/inspection.h"

#include "symbolic/operators.h"

static bool find(Inspection *inspection, Hazard hazard, const Access *access, Number formula, Interval wanted)
{
    ItemBox item_box = item_box_of_all(inspection->launch);
    item_box.enters_loops = true;
    if (!item_box_search(&item_box, access->guard, formula, wanted))
        return false;
    hazard.first = party_of(&item_box, access);
    inspection_add(inspection, hazard);
    return true;
}

static void check_bounds(Inspection *inspection, const Region *array, const Access *access)
{
    Hazard hazard = hazard_in(HAZARD_OVERRUN, array);
    // In the concrete launch, a loop's step looks like a constant.
    const Usage *general = inspection->general;
    for (uint32_t r = 0; r < general->arrays.count; r++)
        for (uint32_t i = 0;
             general->arrays.items[r]->var == array->var && i < general->arrays.items[r]->accesses.count;
             i++) {
            const Access *same = &general->arrays.items[r]->accesses.items[i];
            hazard.is_group_too_large |= same->node == access->node && access_outgrows(same);
        }
    if (!find(inspection, hazard, access, access_end(access), interval_from((int64_t)array->size + 1)))
        find(inspection, hazard, access, access->offset, (Interval){INT64_MIN, -1});
}

// A buffer starts at an address that suits any type. Compilers place arrays so too.
static void check_alignment(Inspection *inspection, const Region *region, const Access *access)
{
    Hazard hazard = hazard_in(HAZARD_MISALIGNED, region);
    hazard.alignment = access->alignment;
    Number rest = number_mod(access->offset, number_of((int64_t)access->alignment));
    find(inspection, hazard, access, rest, interval_from(1));
}

// A later pass may find what the first has stored.
static bool on_first_passes(const Inspection *inspection, const Guard *guard, ItemBox *item_box)
{
    *item_box = item_box_of_all(inspection->launch);
    item_box->enters_loops = true;
    memset(item_box->pass, 0, sizeof item_box->pass);
    return item_box_search(item_box, guard, number_of(0), interval_of(0));
}

static void check_first_read(Inspection *inspection, const Region *region)
{
    bool is_array = region->var && region->var->type->kind == TYPE_ARRAY;
    if (region->space != SPACE_LOCAL && !is_array)
        return;
    for (uint32_t i = 0; i < region->accesses.count && region->accesses.items[i].is_first; i++) {
        const Access *access = &region->accesses.items[i];
        ItemBox item_box;
        if (!access->reads || access->is_moved || access->kind == ACCESS_ATOMIC_SWAP ||
            !on_first_passes(inspection, access->guard, &item_box))
            continue;
        Hazard hazard = hazard_in(HAZARD_UNSET, region);
        hazard.first = party_of(&item_box, access);
        inspection_add(inspection, hazard);
        return;
    }
}

static Hazard hazard_of_use(const Inspection *inspection, HazardKind kind, const VariableUse *use,
                            const ItemBox *item_box)
{
    return (Hazard){kind,
                    {use->at, use->node, .reads = true,
                     .item = {item_box->item[0].low, item_box->item[1].low, item_box->item[2].low},
                     .offset = item_box_value(item_box, use->value).low},
                    .name = use->var->name,
                    .cause = listing_origin(inspection->general->compilation->listing, use->var->span),
                    .var = use->var};
}

// Whether a store was skipped must not hang on an argument that we chose, so these take the general usage.
static void check_variables(Inspection *inspection)
{
    const Usage *usage = inspection->general;
    ItemBox item_box;
    for (uint32_t i = 0; i < usage->regions.count; i++)
        check_first_read(inspection, usage->regions.items[i]);
    for (uint32_t i = 0; i < usage->unset_uses.count; i++)
        if (on_first_passes(inspection, usage->unset_uses.items[i].guard, &item_box))
            inspection_add(inspection,
                           hazard_of_use(inspection, HAZARD_UNSET, &usage->unset_uses.items[i], &item_box));
    for (uint32_t i = 0; i < usage->narrowings.count; i++) {
        const VariableUse *use = &usage->narrowings.items[i];
        item_box = item_box_of_all(inspection->launch);
        if (item_box_search(&item_box, use->guard, use->value,
                            interval_from(type_interval(use->var->type).high + 1)))
            inspection_add(inspection, hazard_of_use(inspection, HAZARD_CUT, use, &item_box));
    }
}

void find_bad_accesses(Inspection *inspection)
{
    for (uint32_t r = 0; r < inspection->usage->regions.count; r++) {
        const Region *region = inspection->usage->regions.items[r];
        for (uint32_t i = 0; i < region->accesses.count; i++) {
            const Access *access = &region->accesses.items[i];
            if (region->size)
                check_bounds(inspection, region, access);
            if (region->is_recast && access->alignment > 1)
                check_alignment(inspection, region, access);
        }
        if (region->space == SPACE_LOCAL && launch_underfills(inspection->launch, region, &(Witness){0}))
            inspection_add(inspection, hazard_in(HAZARD_UNFILLED, region));
    }
    check_variables(inspection);
}
