// A hazard counts only if each concrete form of a launch has it. Most kernels have none in the first, so that
// is all that they cost. Where nobody gives the local size, sizes that do not suit the kernel's __local
// memory are left out, unless none does.
#include "kernel/hazard/concretize.h"
#include "kernel/hazard/inspection.h"
#include "kernel/state.h"

enum { MAX_INSPECTIONS = 48, STEPS_FOR_A_LAUNCH = 600000, STEPS_FOR_A_KERNEL = 4 * STEPS_FOR_A_LAUNCH };

// All that is known of one kernel's hazards.
typedef struct {
    KernelLibrary *library;
    const Signature *signature;
    Hazards slips;
    uint64_t flags; // see flag_parameters()
    uint32_t entry; // in the library's list of checked kernels
    uint32_t inspections;
    int64_t steps;
} Record;

static Record *record_of(KernelLibrary *library, const Signature *signature)
{
    GByteArray *key = key_new(KEY_HAZARDS);
    key_add_pointer(key, signature);
    const void **known = library_memo(library, key);
    if (!*known) {
        Record record = {library, signature, find_slips(&library->arena, signature),
                         flag_parameters(signature), library->checked.count};
        LIST_PUSH(&library->arena, &library->checked,
                  (CheckedKernel){signature->name, signature->span, signature->usage->is_partial});
        *known = arena_copy(&library->arena, &record, sizeof record);
    }
    return (Record *)*known;
}

static Hazards inspect(Record *record, const ConcreteLaunch *concrete)
{
    Arena scratch = {0};
    NumberPool *numbers = number_pool_new();
    Inspection inspection = {
        &record->library->arena,          usage_in(&scratch, numbers, record->signature, concrete),
        record->signature->usage,         &concrete->launch,
        .steps_left = STEPS_FOR_A_LAUNCH, .scratch = &scratch};
    find_divergence(&inspection);
    find_bad_accesses(&inspection);
    find_races(&inspection);
    record->inspections++;
    record->steps += STEPS_FOR_A_LAUNCH - inspection.steps_left + inspection.usage->steps;
    record->library->checked.items[record->entry].is_cut_short |=
        inspection.usage->is_cut_short || inspection.steps_left <= 0 || record->steps > STEPS_FOR_A_KERNEL;
    number_pool_free(numbers);
    arena_clear(&scratch);
    return inspection.hazards;
}

// NULL once the kernel has had its share of time.
static const Hazards *hazards_of(Record *record, const ConcreteLaunch *concrete)
{
    GByteArray *key = key_new(KEY_HAZARDS);
    key_add_pointer(key, record);
    const Launch *launch = &concrete->launch;
    g_byte_array_append(key, (const guint8 *)concrete,
                        (const char *)&launch->args[launch->arg_count] - (const char *)concrete);
    if (record->inspections == MAX_INSPECTIONS || record->steps > STEPS_FOR_A_KERNEL)
        return library_recall(record->library, key);
    const void **known = library_memo(record->library, key);
    if (!*known) {
        Hazards hazards = inspect(record, concrete);
        *known = arena_copy(&record->library->arena, &hazards, sizeof hazards);
    }
    return *known;
}

static const Hazard *find_same(const Hazards *hazards, const Hazard *hazard)
{
    for (uint32_t i = 0; hazards && i < hazards->count; i++)
        if (hazard_same(&hazards->items[i], hazard))
            return &hazards->items[i];
    return NULL;
}

// With the least values no loop has a second pass, and no second work-item has anything to do.
static bool must_show_in(const Hazard *hazard, Values values)
{
    return values != VALUES_LEAST || hazard->kind == HAZARD_OVERRUN || hazard->kind == HAZARD_UNFILLED;
}

static bool holds_for_all_values(Record *record, const Launch *launch, Shape shape, Hazard *hazard)
{
    hazard->is_exact = true;
    for (Values values = VALUES_ROUND; values < VALUES_COUNT; values++) {
        ConcreteLaunch concrete;
        if (!must_show_in(hazard, values))
            continue;
        if (!concretize(&concrete, record->signature, launch, shape, values))
            return false;
        const Hazard *same = find_same(hazards_of(record, &concrete), hazard);
        if (!same)
            return false;
        hazard->is_exact &= same->first.offset == hazard->first.offset;
    }
    // An index that moves with a value of ours may be right for the real one.
    return hazard->is_exact || hazard->kind != HAZARD_OVERRUN;
}

// False where the shape gives no launch.
static bool hazards_at(Record *record, Arena *arena, const Launch *launch, Shape shape, Hazards *kept)
{
    ConcreteLaunch concrete;
    *kept = (Hazards){0};
    if (!concretize(&concrete, record->signature, launch, shape, VALUES_LARGE))
        return false;
    const Hazards *found = hazards_of(record, &concrete);
    for (uint32_t i = 0; found && i < found->count; i++) {
        Hazard hazard = found->items[i];
        if (!(hazard.is_across_groups && may_be_one_group(record->signature->usage, launch)) &&
            holds_for_all_values(record, launch, shape, &hazard))
            LIST_PUSH(arena, kept, hazard);
    }
    return true;
}

static bool suits(const Hazards *hazards)
{
    for (const Hazard *hazard = hazards->items; hazard && hazard < hazards->items + hazards->count; hazard++)
        if (hazard->kind == HAZARD_UNFILLED ||
            (hazard->kind == HAZARD_OVERRUN && hazard->space == SPACE_LOCAL))
            return false;
    return true;
}

static void keep_shared(Hazards *hazards, const Hazards *others)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < hazards->count; i++)
        if (find_same(others, &hazards->items[i]))
            hazards->items[count++] = hazards->items[i];
    hazards->count = count;
}

static Hazards hazards_of_launch(Record *record, Arena *arena, const Launch *launch)
{
    Shape shapes[MAX_SHAPES];
    uint32_t count;
    bool is_chosen = choose_shapes(record->signature, launch, shapes, &count);
    // Those of the shapes that do not suit it, and of those that do.
    Hazards shared[2] = {0};
    bool has_shape[2] = {false};
    for (uint32_t i = 0; i < count && (!has_shape[true] || shared[true].count); i++) {
        Hazards hazards;
        if (!hazards_at(record, arena, launch, shapes[i], &hazards))
            continue;
        bool side = suits(&hazards);
        if (has_shape[side])
            keep_shared(&shared[side], &hazards);
        else
            shared[side] = hazards;
        has_shape[side] = true;
    }
    // One of a family of kernels, with a member for each size, may be meant for tiny groups.
    for (int64_t size = 2; size && is_chosen && has_shape[false] && !has_shape[true]; size--)
        has_shape[true] =
            hazards_at(record, arena, launch, (Shape){{size, 1, 1}}, &shared[true]) && suits(&shared[true]);
    Hazards hazards = shared[has_shape[true]];
    for (uint32_t i = 0; i < hazards.count; i++)
        hazards.items[i].is_local_chosen = is_chosen;
    return hazards;
}

// A kernel that tests a flag provides for both of its values.
static void add_with_flags_off(Record *record, Arena *arena, const Launch *launch, Hazards *all)
{
    Launch off = *launch;
    bool differs = false;
    off.arg_count = MIN(record->signature->param_count, LAUNCH_MAX_ARGS);
    for (uint32_t i = 0; i < off.arg_count; i++) {
        off.args[i] = i < launch->arg_count ? launch->args[i] : number_unknown();
        if ((record->flags >> i & 1) && number_is_unknown(off.args[i])) {
            off.args[i] = number_of(0);
            differs = true;
        }
    }
    Hazards more = differs ? hazards_of_launch(record, arena, &off) : (Hazards){0};
    for (uint32_t i = 0; i < more.count; i++)
        if (!find_same(all, &more.items[i]))
            LIST_PUSH(arena, all, more.items[i]);
}

// One missing barrier makes many races, and one short array many overruns.
static bool follows_from(const Hazard *hazard, const Hazard *earlier)
{
    if (hazard->kind == HAZARD_RACE && earlier->kind == HAZARD_RACE && hazard->space == earlier->space)
        return hazard->phase == earlier->phase ? hazard->space == SPACE_LOCAL || hazard->name == earlier->name
                                               : hazard->second.node == earlier->second.node;
    return hazard->kind == earlier->kind && hazard->kind != HAZARD_SLIP &&
           (hazard->kind == HAZARD_DIVERGENCE ? hazard->first.node == earlier->first.node
                                              : span_equal(hazard->cause, earlier->cause));
}

// The races that are nearest to their cause go first.
static int by_order(const void *first, const void *second, void *unused)
{
    (void)unused;
    const Hazard *a = first, *b = second;
    uint32_t left = MAX(a->first.at.order, a->second.at.order),
             right = MAX(b->first.at.order, b->second.at.order);
    return left != right ? (left > right) - (left < right)
                         : (a->first.at.order < b->first.at.order) - (a->first.at.order > b->first.at.order);
}

Hazards kernel_hazards(KernelLibrary *library, Arena *arena, const Signature *signature, const Launch *launch)
{
    Record *record = record_of(library, signature);
    Hazards all = hazards_of_launch(record, arena, launch), causes = {0};
    add_with_flags_off(record, arena, launch, &all);
    if (all.count)
        g_qsort_with_data(all.items, (int)all.count, sizeof(Hazard), by_order, NULL);
    for (uint32_t i = 0; i < all.count; i++) {
        bool is_cause = all.items[i].kind != HAZARD_UNFILLED;
        for (uint32_t j = 0; j < i && is_cause; j++)
            is_cause = !follows_from(&all.items[i], &all.items[j]);
        if (is_cause)
            LIST_PUSH(arena, &causes, all.items[i]);
    }
    for (uint32_t i = 0; i < record->slips.count; i++)
        LIST_PUSH(arena, &causes, record->slips.items[i]);
    for (uint32_t i = 0; i < causes.count; i++)
        causes.items[i].signature = signature;
    return causes;
}

Launch launch_without_host(const uint64_t local[3], const uint64_t global[3])
{
    Launch launch = {3, local[0]};
    for (int d = 0; d < 3; d++) {
        launch.local[d] = local[0] ? number_of((int64_t)MAX(local[d], 1)) : number_unknown();
        launch.global[d] = global[0] ? number_of((int64_t)MAX(global[d], 1)) : number_unknown();
    }
    return launch;
}
