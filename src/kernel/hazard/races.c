// Looks for races. Every work-item of a few groups is tried at each access, in the first passes of its loops;
// the writes are sorted by address, and each access is held against those that it overlaps.
#include "kernel/hazard/inspection.h"

enum { MAX_GROUPS = 5, MAX_NEIGHBOURS = 12, MAX_TOUCHES = 8192, MAX_GLOBAL_TOUCHES = 1024, MAX_PASSES = 64 };
// Whether data allows two accesses together seldom depends on which work-items make them.
enum { MAX_SUPPOSITIONS = 2000 };

// One work-item makes one access.
typedef struct {
    int64_t start, end;
    const Access *access;
    int32_t item[3], pass[MAX_LOOP_DEPTH];
    uint8_t group;
    bool is_sure;
} Touch;

typedef struct {
    Inspection *inspection;
    const Region *region;
    int64_t groups[MAX_GROUPS][3];
    int group_count;
    GArray *writes; // of Touch
    int64_t widest;
    int suppositions_left;
    const Access *raced[2]; // the pair that was last reported
} RaceSearch;

static ItemBox item_box_of_touch(const RaceSearch *search, const Touch *touch)
{
    ItemBox item_box = item_box_new(search->inspection->launch);
    item_box.enters_loops = true;
    for (int d = 0; d < 3; d++)
        item_box.item[d] = interval_of(touch->item[d]);
    for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
        item_box.pass[depth] = interval_of(touch->pass[depth]);
    return item_box;
}

static bool is_atomic(const Access *access)
{
    return access->kind == ACCESS_ATOMIC || access->kind == ACCESS_ATOMIC_SWAP;
}

// Work-items that store the same value do no harm, and nor does reading it back after one's own store.
static bool is_harmless(const ItemBox *writer, const Access *write, const ItemBox *other,
                        const Access *access)
{
    if (write->reads || is_atomic(access) || (access->reads && access->writes))
        return false;
    if (access->writes)
        return !sources_differ(writer, write->stored, other, access->stored);
    ItemBox reader = *writer;
    memcpy(reader.item, other->item, sizeof reader.item);
    return write->at.order < access->at.order && item_box_reaches(&reader, write->guard) != TRUTH_NO &&
           !sources_differ(writer, write->offset, &reader, write->offset) &&
           !sources_differ(writer, write->stored, &reader, write->stored);
}

// Two tests of data may exclude each other in ways that we do not see. So one access must wait for no test
// that the other does not, and each test that they share must come out alike in both work-items. Programs
// pick one writer of __global memory by its data, so there every test must be such.
static bool data_allows(const RaceSearch *search, ItemBox a, const Guard *a_guard, ItemBox b,
                        const Guard *b_guard)
{
    Tests of_a = {0}, of_b = {0};
    if (!open_tests(&a, a_guard, &of_a) || !open_tests(&b, b_guard, &of_b))
        return false;
    Tests all = of_a;
    if (!open_tests(&b, b_guard, &all) || all.count > MAX(of_a.count, of_b.count))
        return false;
    const Tests *shared = search->region->space != SPACE_LOCAL ? &all
                          : of_a.count < of_b.count            ? &of_a
                                                               : &of_b;
    for (uint32_t i = 0; i < shared->count; i++) {
        const Variable *test = shared->items[i]->tag;
        if (test->origin == ORIGIN_OWN_DATA || sources_differ(&a, test->source, &b, test->source))
            return false;
    }
    memcpy(a.tests, all.items, sizeof a.tests);
    memcpy(b.tests, all.items, sizeof b.tests);
    a.test_count = b.test_count = all.count;
    for (; a.outcomes < 1U << all.count; b.outcomes = ++a.outcomes)
        if (item_box_reaches(&a, a_guard) == TRUTH_YES && item_box_reaches(&b, b_guard) == TRUTH_YES)
            return true;
    return false;
}

static void add_race(Inspection *inspection, const Region *region, Hazard race, Party a, Party b)
{
    race.first = a.at.order <= b.at.order ? a : b;
    race.second = a.at.order <= b.at.order ? b : a;
    for (uint32_t i = 0; i < inspection->usage->group_calls.count && !race.is_across_groups; i++) {
        const GroupCall *group_call = &inspection->usage->group_calls.items[i];
        if (group_call->is_barrier &&
            !(group_call->fences & (region->space == SPACE_LOCAL ? FENCE_LOCAL : FENCE_GLOBAL)) &&
            group_call->at.order > race.first.at.order && group_call->at.order < race.second.at.order)
            race.weak_barrier = (Party){group_call->at, group_call->node};
    }
    inspection_add(inspection, race);
}

// Groups that count themselves in with an atomic can tell by their data which of them is the last.
static bool has_global_atomic(const Usage *usage)
{
    for (uint32_t r = 0; r < usage->regions.count; r++) {
        const Region *region = usage->regions.items[r];
        for (uint32_t i = 0; region->space == SPACE_GLOBAL && i < region->accesses.count; i++)
            if (is_atomic(&region->accesses.items[i]))
                return true;
    }
    return false;
}

static void compare(RaceSearch *search, const Touch *write, const Touch *other)
{
    const Access *a = write->access, *b = other->access;
    bool is_across_groups = write->group != other->group, is_sure = write->is_sure && other->is_sure;
    if ((!is_across_groups && a->phase != b->phase) ||
        memcmp(write->item, other->item, sizeof write->item) == 0 || (is_atomic(a) && is_atomic(b)) ||
        (a->kind == ACCESS_ATOMIC_SWAP && !b->writes) || (b->kind == ACCESS_ATOMIC_SWAP && !b->writes) ||
        (search->raced[0] == a && search->raced[1] == b) || (!is_sure && search->suppositions_left-- <= 0))
        return;
    search->inspection->steps_left--;
    ItemBox writer = item_box_of_touch(search, write), rival = item_box_of_touch(search, other);
    if (is_harmless(&writer, a, &rival, b) ||
        (!is_sure && (!data_allows(search, writer, a->guard, rival, b->guard) ||
                      (is_across_groups && has_global_atomic(search->inspection->usage)))))
        return;
    search->raced[0] = a;
    search->raced[1] = b;
    Hazard race = hazard_in(HAZARD_RACE, search->region);
    race.phase = a->phase;
    race.is_across_groups = is_across_groups;
    add_race(search->inspection, search->region, race, party_of(&writer, a), party_of(&rival, b));
}

static void compare_from(RaceSearch *search, const Touch *touch, guint index)
{
    const Touch *writes = (const Touch *)search->writes->data;
    for (guint i = index;
         i < MIN(search->writes->len, index + MAX_NEIGHBOURS) && writes[i].start < touch->end; i++)
        if (writes[i].end > touch->start)
            compare(search, &writes[i], touch);
}

static void add_write(RaceSearch *search, const Touch *touch)
{
    g_array_append_vals(search->writes, touch, 1);
    search->widest = MAX(search->widest, touch->end - touch->start);
}

static void check_read(RaceSearch *search, const Touch *touch)
{
    guint low = 0, high = search->writes->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(search->writes, Touch, middle).start + search->widest <= touch->start)
            low = middle + 1;
        else
            high = middle;
    }
    compare_from(search, touch, low);
}

// Keeps of a group and its passes what can tell one touch from another, and of that as much as we can afford.
static void trim_box(ItemBox *box, const Access *access, int64_t most)
{
    VariableSet deciders = access->variables | (access->guard ? access->guard->variables : 0);
    int64_t count = 1;
    for (uint32_t d = 0; d < 3; d++) {
        // Of two work-items that read alike, one is not the writer.
        if (!access->writes && !(deciders & dimension_variables(d)))
            box->item[d].high = MIN(box->item[d].high, box->item[d].low + 1);
        count *= box->item[d].high - box->item[d].low + 1;
    }
    if (access->variables & variable_bits(VARIABLE_PASS))
        item_box_trim_passes(box, access->guard);
    int loops = __builtin_popcountll(access->variables & variable_bits(VARIABLE_PASS));
    for (int depth = MAX_LOOP_DEPTH - 1; depth >= 0; depth--) {
        Interval *pass = &box->pass[depth];
        int64_t share = 1;
        if (access->variables & variable_bit(VARIABLE_PASS, depth)) {
            loops--;
            share = CLAMP((most / count) >> loops, 2, MAX_PASSES);
        }
        pass->high = MIN(pass->high, pass->low + share - 1);
        count *= pass->high - pass->low + 1;
    }
}

static void each_touch(RaceSearch *search, const Access *access,
                       void (*visit)(RaceSearch *search, const Touch *touch))
{
    Inspection *inspection = search->inspection;
    if (access->is_partial || access->kind == ACCESS_COPY || access->size.sum ||
        number_is_unknown(access->offset))
        return;
    for (int g = 0; g < search->group_count && inspection->steps_left > 0; g++) {
        ItemBox box = item_box_of_group(inspection->launch, search->groups[g], access->guard);
        trim_box(&box, access, search->region->space == SPACE_LOCAL ? MAX_TOUCHES : MAX_GLOBAL_TOUCHES);
        const Guard *open = item_box_open_guard(inspection->scratch, &box, access->guard);
        if (item_box_reaches(&box, open) == TRUTH_NO)
            continue;
        ItemBox item_box = item_box_first(&box);
        do {
            Truth truth = item_box_reaches(&item_box, open);
            Touch touch = {.access = access, .group = g, .is_sure = truth == TRUTH_YES};
            if (truth == TRUTH_NO || !item_box_constant(&item_box, access->offset, &touch.start) ||
                __builtin_add_overflow(touch.start, access->size.constant, &touch.end) ||
                touch.end > INT64_MAX / 2)
                continue;
            for (int d = 0; d < 3; d++)
                touch.item[d] = (int32_t)item_box.item[d].low;
            for (int depth = 0; depth < MAX_LOOP_DEPTH; depth++)
                touch.pass[depth] = (int32_t)item_box.pass[depth].low;
            visit(search, &touch);
        } while (inspection->steps_left-- > 0 && item_box_next(&item_box, &box));
    }
}

static int by_address(const void *first, const void *second)
{
    const Touch *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

static void compare_accesses(RaceSearch *search, const Access *begin, const Access *end)
{
    g_array_set_size(search->writes, 0);
    for (const Access *access = begin; access < end; access++)
        if (access->writes)
            each_touch(search, access, add_write);
    g_array_sort(search->writes, by_address);
    for (guint i = 0; i < search->writes->len; i++)
        compare_from(search, &g_array_index(search->writes, Touch, i), i + 1);
    for (const Access *access = begin; access < end && search->writes->len; access++)
        if (!access->writes)
            each_touch(search, access, check_read);
}

// The first, its neighbours, and the one at the end of its row, which may spill into the next.
static void choose_groups(RaceSearch *search)
{
    const Launch *launch = search->inspection->launch;
    search->group_count = 1;
    for (int d = 0; d < 3 && search->region->space == SPACE_GLOBAL; d++)
        if (group_count(launch, d) > 1)
            search->groups[search->group_count++][d] = 1;
    if (search->region->space == SPACE_GLOBAL && group_count(launch, 0) > 2)
        search->groups[search->group_count++][0] = group_count(launch, 0) - 1;
}

static void check_touches(Inspection *inspection, const Region *region)
{
    g_autoptr(GArray) writes = g_array_new(FALSE, FALSE, sizeof(Touch));
    RaceSearch search = {inspection, region, .writes = writes, .suppositions_left = MAX_SUPPOSITIONS};
    choose_groups(&search);
    // No barrier orders two groups, so all phases of __global memory are one search.
    const Access *begin = region->accesses.items, *end = begin + region->accesses.count;
    for (const Access *next = begin; begin < end; begin = next) {
        while (next < end && (next->phase == begin->phase || region->space == SPACE_GLOBAL))
            next++;
        compare_accesses(&search, begin, next);
    }
}

// Counting means that the data repeats, so two work-items that count may meet.
static void check_count(Inspection *inspection, const Region *region, const Access *access)
{
    ItemBox box = item_box_of_group(inspection->launch, (int64_t[3]){0}, access->guard);
    trim_box(&box, access, 0);
    ItemBox item_box = item_box_first(&box), first = {0};
    do {
        if (!open_tests(&item_box, access->guard, &(Tests){0}))
            continue;
        if (!first.launch) {
            first = item_box;
        } else if (sources_differ(&first, access->stored, &item_box, access->stored)) {
            Hazard race = hazard_in(HAZARD_RACE, region);
            race.phase = access->phase;
            race.is_of_data = true;
            add_race(inspection, region, race, party_of(&first, access), party_of(&item_box, access));
            return;
        }
    } while (inspection->steps_left-- > 0 && item_box_next(&item_box, &box));
}

static uint32_t next_wait(const Usage *usage, uint32_t order)
{
    for (uint32_t i = 0; i < usage->group_calls.count; i++)
        if (usage->group_calls.items[i].is_wait && usage->group_calls.items[i].at.order > order)
            return usage->group_calls.items[i].at.order;
    return UINT32_MAX;
}

// A copy is under way from the barrier before it to the wait after it.
static void check_copy(Inspection *inspection, const Region *region, const Access *copy)
{
    const int64_t group[3] = {0};
    ItemBox box = item_box_of_group(inspection->launch, group, copy->guard), copier = item_box_first(&box);
    int64_t start, end;
    if (copy->is_partial || !item_box_constant(&copier, copy->offset, &start) ||
        !item_box_constant(&copier, access_end(copy), &end) || end <= start ||
        item_box_reaches(&copier, copy->guard) != TRUTH_YES)
        return;
    uint32_t wait = next_wait(inspection->usage, copy->at.order);
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        bool is_during =
            access->at.order > copy->at.order ? access->at.order < wait : access->phase == copy->phase;
        if (access->kind == ACCESS_COPY || !is_during || !(access->writes || copy->writes))
            continue;
        ItemBox item_box = item_box_of_group(inspection->launch, group, access->guard);
        if (!item_box_search(&item_box, access->guard, access->offset, (Interval){start, end - 1}))
            continue;
        Hazard race = hazard_in(HAZARD_RACE, region);
        race.phase = copy->phase;
        add_race(inspection, region, race, party_of(&copier, copy), party_of(&item_box, access));
    }
}

void find_races(Inspection *inspection)
{
    for (uint32_t r = 0; r < inspection->usage->regions.count; r++) {
        const Region *region = inspection->usage->regions.items[r];
        if ((region->space != SPACE_LOCAL && region->space != SPACE_GLOBAL) || !region->may_write ||
            !region->accesses.count)
            continue;
        check_touches(inspection, region);
        for (uint32_t i = 0; i < region->accesses.count; i++) {
            const Access *access = &region->accesses.items[i];
            if (access->kind == ACCESS_COUNT)
                check_count(inspection, region, access);
            else if (access->kind == ACCESS_COPY)
                check_copy(inspection, region, access);
        }
    }
}
