// Chooses the entry points: each `main`, then whatever has to do with OpenCL and has not been reached yet.
#include "host/analysis.h"

#include "host/explore/interlude.h"
#include "host/library/builtin.h"
#include "witness/trial.h"

enum {
    STEPS_FOR_AN_ENTRY = 5 * STEPS_FOR_A_PATH,
    PATHS_FOR_AN_ENTRY = 200,
    // Clean-up after a failure is a small part of the findings, and would else be most of the time.
    STEPS_FOR_FAILURES = STEPS_FOR_A_PATH / 4,
    STEPS_FOR_A_SMALL_PROGRAM = STEPS_FOR_A_PATH / 2,
};

typedef struct {
    World *world;
    const IrFunction *entry;
    int64_t steps_left;
} Reruns;

static bool rerun(const Route *route, uint32_t decision, uint32_t way, void *data)
{
    Reruns *reruns = data;
    if (reruns->steps_left < 0)
        return false;
    explorer_rerun(reruns->world->explorer, route, decision, way);
    reruns->steps_left -= run_path(reruns->world, reruns->entry);
    return true;
}

typedef struct {
    int64_t steps;
    bool is_complete;
} Exploration;

static Exploration explore(World *world, const IrFunction *entry)
{
    Explorer *explorer = world->explorer;
    bool is_observed = world->observer.observe;
    int64_t steps = 0, failure_steps = 0;
    bool is_complete = true;
    explorer_restart(explorer);
    for (int paths = 0;
         explorer_next(explorer, is_observed && has_unreached_calls(world->reach, world->spellings, entry));
         paths++) {
        bool supposes_failure = explorer_supposes_failure(explorer);
        if (supposes_failure && (!is_observed || failure_steps > STEPS_FOR_FAILURES))
            break;
        if (!supposes_failure && (steps > STEPS_FOR_AN_ENTRY || paths >= PATHS_FOR_AN_ENTRY)) {
            is_complete = false;
            break;
        }
        *(supposes_failure ? &failure_steps : &steps) += run_path(world, entry);
    }
    is_complete &= try_claims(world->evidence, rerun, &(Reruns){world, entry, STEPS_FOR_A_PATH + steps});
    // What a life cycle leaves unreached gets a run of its own.
    if (!is_complete && !world->cycle)
        reach_cut_short(world->reach, entry);
    return (Exploration){steps, is_complete};
}

static bool find_count_test(const IrNode *node, void *data)
{
    bool *found = data;
    for (uint32_t i = 0; node->kind == IR_BINARY && node->op >= OP_EQ && node->op <= OP_GE && i < 2; i++) {
        const IrNode *operand = ir_without_casts(node->children[i]);
        *found |=
            operand->kind == IR_VAR && operand->var->storage == STORAGE_PARAMETER && operand->var->slot == 0;
    }
    return !*found;
}

// In `n = argc > 1 ? atoi(argv[1]) : 1000` the default is lost among all other values, but it is the one that
// most runs have. What goes wrong with the defaults is judged by itself.
static void explore_defaults(const World *world, const IrFunction *entry)
{
    bool tests_count = false;
    ir_walk(entry->body, find_count_test, &tests_count);
    if (!tests_count)
        return;
    World bare = *world;
    bare.has_no_arguments = true;
    bare.reach = reach_new();
    bare.explorer = explorer_new(world->evidence);
    explore(&bare, entry);
    reach_free(bare.reach);
    explorer_free(bare.explorer);
}

static void add_relevant(GPtrArray *functions, const Analysis *analysis, const Part *part)
{
    for (uint32_t i = 0; i < part->functions.count; i++)
        if (!part->functions.items[i]->is_installed &&
            function_effects(analysis->effect_table, part->functions.items[i]).flags & EFFECT_OPENCL)
            g_ptr_array_add(functions, (void *)part->functions.items[i]);
}

typedef enum { RANK_MAIN, RANK_UNCALLED, RANK_CALLED } Rank;

static Rank rank_of(const World *world, const IrFunction *function)
{
    if (is_main(function))
        return RANK_MAIN;
    return is_called(world->effect_table, function) || function->is_lambda ? RANK_CALLED : RANK_UNCALLED;
}

static bool is_entry(const World *world, const IrFunction *function, Rank rank)
{
    return rank_of(world, function) == rank &&
           (rank != RANK_CALLED || has_unreached_calls(world->reach, world->spellings, function));
}

static bool has_entries_left(const World *world, const GPtrArray *functions)
{
    for (guint i = 0; i < functions->len; i++)
        if (is_entry(world, functions->pdata[i], RANK_UNCALLED) ||
            is_entry(world, functions->pdata[i], RANK_CALLED))
            return true;
    return false;
}

static bool is_novel(const World *world, const IrFunction *function)
{
    return function_effects(world->effect_table, function).flags & EFFECT_IS_NOVEL;
}

static void explore_rank(World *world, const GPtrArray *functions, Rank rank)
{
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        if (!is_novel(world, function) || !is_entry(world, function, rank))
            continue;
        if (explore(world, function).steps < STEPS_FOR_A_SMALL_PROGRAM && rank == RANK_MAIN)
            explore_defaults(world, function);
    }
}

static bool add_callee(const IrNode *node, void *links)
{
    const IrFunction *callee = ir_invoked(node);
    if (callee)
        g_hash_table_add(links, (void *)callee->link);
    return true;
}

// Runs the functions that make kernels with no rule watching, only to see where the kernels are kept. First
// come those that no other in this part calls, whether or not another part does.
static void learn_fields(const World *world, const GPtrArray *functions)
{
    g_autoptr(GPtrArray) makers = g_ptr_array_new();
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        if (!(function_effects(world->effect_table, function).flags & EFFECT_MAKES_KERNELS))
            continue;
        ir_walk(function->body, add_callee, called);
        if (!is_main(function) && !function->is_lambda)
            g_ptr_array_add(makers, (void *)function);
    }
    World collecting = unwatched_world(world);
    for (guint i = 0; i < makers->len; i++)
        if (!g_hash_table_contains(called, ((const IrFunction *)makers->pdata[i])->link))
            explore(&collecting, makers->pdata[i]);
    for (guint i = 0; i < makers->len; i++)
        if (g_hash_table_contains(called, ((const IrFunction *)makers->pdata[i])->link) &&
            has_unreached_calls(world->reach, world->spellings, makers->pdata[i]) &&
            has_unreached_calls(collecting.reach, world->spellings, makers->pdata[i]))
            explore(&collecting, makers->pdata[i]);
    unwatched_world_free(&collecting);
    field_summaries_complete(world->fields);
}

static void plan_life_cycles(const World *world, const GPtrArray *functions, LifeCycles *cycles)
{
    for (guint i = 0; i < functions->len; i++)
        if (is_entry(world, functions->pdata[i], RANK_UNCALLED) ||
            is_entry(world, functions->pdata[i], RANK_CALLED))
            life_cycles_plan(cycles, functions->pdata[i]);
}

static void free_summary(void *summary)
{
    if (summary)
        set_up_summary_free(summary);
}

// What is known so far of a library's set-ups.
typedef struct {
    World learning;
    GHashTable *summaries; // by set_up_key(); NULL where the set-up fails, or has too many paths
    GPtrArray *too_long;   // the cycles whose set-up has too many paths
    int64_t steps;         // that learning them took
} SetUps;

static bool extends_one_too_long(const SetUps *set_ups, const LifeCycle *cycle)
{
    for (guint i = 0; i < set_ups->too_long->len; i++)
        if (set_up_includes(cycle, set_ups->too_long->pdata[i]))
            return true;
    return false;
}

static SetUpSummary *summary_of(SetUps *set_ups, const LifeCycle *cycle)
{
    uint64_t key = set_up_key(cycle);
    void *known = NULL;
    if (g_hash_table_lookup_extended(set_ups->summaries, &key, NULL, &known) ||
        extends_one_too_long(set_ups, cycle))
        return known;
    World learning = set_ups->learning;
    learning.cycle = cycle;
    learning.set_up = set_up_summary_new();
    Exploration exploration = explore(&learning, last_step(cycle)->routine->function);
    set_ups->steps += exploration.steps;
    if (!exploration.is_complete)
        g_ptr_array_add(set_ups->too_long, (void *)cycle);
    if (!exploration.is_complete || !set_up_summary_complete(learning.set_up))
        g_clear_pointer(&learning.set_up, set_up_summary_free);
    g_hash_table_insert(set_ups->summaries, g_memdup2(&key, sizeof key), learning.set_up);
    return learning.set_up;
}

// A switch in a large library's set-up would have all of the library run again, and seldom bears on the rest.
static bool is_worth_running(const SetUps *set_ups, const LifeCycle *cycle)
{
    bool counts_set_up = cycle->ends_record || set_ups->steps < STEPS_FOR_AN_ENTRY;
    for (uint32_t i = counts_set_up ? 0 : cycle->count - 1; i < cycle->count; i++)
        if (is_novel(&set_ups->learning, cycle->steps[i]->routine->function))
            return true;
    return false;
}

// False where its set-up has no summary.
static bool explore_life_cycle(World world, SetUps *set_ups, const LifeCycle *cycle)
{
    if (!is_worth_running(set_ups, cycle))
        return true;
    world.cycle = cycle;
    world.set_up = summary_of(set_ups, cycle);
    if (world.set_up)
        explore(&world, last_step(cycle)->routine->function);
    return world.set_up;
}

// A function that has run after its set-up needs no run of its own, unless that left some of it unreached.
// The cycles with a culprit come last, so that they only add what takes one.
static void explore_library(World *world, const Part *part, GPtrArray *functions)
{
    LifeCycles *cycles = life_cycles_new(world->linker, world->effect_table, part);
    plan_life_cycles(world, functions, cycles);
    World harming = *world;
    harming.explorer = explorer_new(world->evidence);
    g_autoptr(GHashTable) summaries =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_summary);
    g_autoptr(GPtrArray) too_long = g_ptr_array_new();
    SetUps set_ups = {unwatched_world(world), summaries, too_long};
    bool has_run = false;
    for (uint32_t i = 0; i < cycles->count; i++) {
        const LifeCycle *cycle = &cycles->items[i];
        const IrFunction *last = last_step(cycle)->routine->function;
        if (cycle->culprit || (cycle->is_fallback && has_run))
            continue;
        has_run = explore_life_cycle(*world, &set_ups, cycle);
        if (has_run && !has_unreached_calls(world->reach, world->spellings, last))
            g_ptr_array_remove(functions, (void *)last);
    }
    explore_rank(world, functions, RANK_UNCALLED);
    explore_rank(world, functions, RANK_CALLED);
    for (uint32_t i = 0; i < cycles->count; i++)
        if (cycles->items[i].culprit)
            explore_life_cycle(harming, &set_ups, &cycles->items[i]);
    explorer_free(harming.explorer);
    unwatched_world_free(&set_ups.learning);
    life_cycles_free(cycles);
}

void analyse(const Analysis *analysis, const Part *part, KernelLibrary *kernels, Observer observer,
             Evidence *evidence, Reach *reach, SiteSet *sites)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    add_relevant(functions, analysis, part);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL), clocks = g_hash_table_new(NULL, NULL);
    World world = {.linker = analysis->linker,
                   .effect_table = analysis->effect_table,
                   .fields = field_summaries_new(),
                   .kernel_stores = kernel_stores_new(analysis->linker, analysis->effect_table, part),
                   .reach = reach,
                   .spellings = analysis->spellings,
                   .sites = sites,
                   .evidence = evidence,
                   .explorer = explorer_new(evidence),
                   .observer = observer,
                   .builtins = analysis->builtins,
                   .rows = rows,
                   .clocks = clocks,
                   .kernels = kernels};
    explore_rank(&world, functions, RANK_MAIN);
    if (part->kinds_stored && has_entries_left(&world, functions)) {
        if (part->kinds_stored & (1U << HANDLE_KERNEL | 1U << HANDLE_PROGRAM))
            learn_fields(&world, functions);
        explore_library(&world, part, functions);
    } else {
        explore_rank(&world, functions, RANK_UNCALLED);
        explore_rank(&world, functions, RANK_CALLED);
    }
    explorer_free(world.explorer);
    field_summaries_free(world.fields);
    kernel_stores_free(world.kernel_stores);
}

void analysis_list_functions(const Analysis *analysis, GPtrArray *functions)
{
    for (uint32_t i = 0; i < analysis->parts.count; i++)
        add_relevant(functions, analysis, &analysis->parts.items[i]);
}

// The table works things out when it is first asked, which threads must not make it do.
static void complete_effect_table(EffectTable *effect_table, const IrUnit *unit)
{
    for (uint32_t i = 0; i < unit->named_functions.count; i++) {
        function_effects(effect_table, &unit->named_functions.items[i]);
        node_effects(effect_table, unit->named_functions.items[i].body);
    }
    for (uint32_t i = 0; i < unit->named_vars.count; i++)
        node_effects(effect_table, unit->named_vars.items[i].initializer);
}

Analysis *analysis_new(const Project *project)
{
    Analysis *analysis = g_new0(Analysis, 1);
    analysis->linker = linker_new(project);
    analysis->effect_table = effect_table_new(project, analysis->linker);
    for (uint32_t i = 0; i < project->units.count; i++)
        complete_effect_table(analysis->effect_table, project->units.items[i]);
    analysis->builtins = builtins_new();
    analysis->spellings = spellings_new(project, analysis->linker, analysis->effect_table);
    analysis->parts = parts_find(&analysis->arena, project, analysis->linker, analysis->effect_table);
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    g_hash_table_unref(analysis->builtins);
    spellings_free(analysis->spellings);
    effect_table_free(analysis->effect_table);
    linker_free(analysis->linker);
    arena_clear(&analysis->arena);
    g_free(analysis);
}
