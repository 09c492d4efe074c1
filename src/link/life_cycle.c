// Works back from the last call: who makes its handles, who sets its kernels' arguments, who may spoil them.
#include "link/life_cycle.h"

#include "query/syntax.h"
#include "query/types.h"
#include "query/words.h"

enum {
    LONGEST_SET_UP = LONGEST_CYCLE - 2, // leaves room for a culprit and the last step
    MOST_CULPRITS = 4,
    MOST_RIVALS = 4, // a place that more functions fill holds data, of which none of them tells
};

static uint32_t kinds_of(const Operation *operation, const StateVar *var)
{
    return routine_mentions(operation->routine, var);
}

static bool performs(const Operation *operation, ApiAction action)
{
    return operation->routine->all_actions >> action & 1;
}

static bool is_set_in(const LifeCycle *cycle, const StateVar *var)
{
    for (uint32_t i = 0; i < cycle->count; i++)
        if (kinds_of(cycle->steps[i], var) & MENTION_SET)
            return true;
    return false;
}

static bool is_run_in(const LifeCycle *cycle, const Routine *routine)
{
    for (uint32_t i = 0; i < cycle->count; i++)
        if (routine_reaches(cycle->steps[i]->routine, routine))
            return true;
    return false;
}

static bool calls_a_step(const LifeCycle *cycle, const Operation *operation)
{
    for (uint32_t i = 0; i < cycle->count; i++)
        if (routine_reaches(operation->routine, cycle->steps[i]->routine))
            return true;
    return false;
}

static bool is_needed(Mention mention)
{
    return needs_maker(mention.var->handle, mention.kinds);
}

// How much of what the last step uses the maker sets: its handles first, and then the record's other fields.
static uint64_t supply_of(const LifeCycle *cycle, const Operation *maker, const Operation *last)
{
    uint64_t supply = 0;
    for (uint32_t i = 0; i < last->routine->all_mentions.count; i++) {
        Mention used = last->routine->all_mentions.items[i];
        if (kinds_of(maker, used.var) & MENTION_SET)
            supply += is_needed(used) ? 1 << 16 : derives_from(cycle->family->record, used.var->owner);
    }
    return supply;
}

static bool may_come_before(const LifeCycle *cycle, const Operation *operation, const Operation *last)
{
    if (!operation->is_callable || operation->stage > STAGE_USE || operation->stage > last->stage ||
        routine_reaches(operation->routine, last->routine) ||
        routine_reaches(last->routine, operation->routine))
        return false;
    for (uint32_t i = 0; i < cycle->count; i++)
        if (operation->stage == STAGE_CONSTRUCT && cycle->steps[i]->stage == STAGE_CONSTRUCT)
            return false;
    return !is_run_in(cycle, operation->routine) && !calls_a_step(cycle, operation);
}

static bool is_better_maker(const LifeCycle *cycle, const Operation *a, const Operation *b,
                            const Operation *last)
{
    if (a->stage != b->stage)
        return a->stage < b->stage;
    uint64_t first = supply_of(cycle, a, last), second = supply_of(cycle, b, last);
    if (first != second)
        return first > second;
    // A record's outer function does the rest of its set-up, but one for static variables that of all files.
    return routine_reaches(cycle->family->record ? a->routine : b->routine,
                           cycle->family->record ? b->routine : a->routine);
}

// A step that makes a handle for itself needs no other user to make it first.
static const Operation *best_maker(const LifeCycle *cycle, const StateVar *var, const Operation *last)
{
    const GPtrArray *mentioners = family_mentioners(cycle->family, var, MENTION_SET);
    const Operation *best = NULL;
    uint32_t rivals = 0;
    for (guint i = 0; i < mentioners->len && rivals <= MOST_RIVALS; i++) {
        const Operation *maker = mentioners->pdata[i];
        rivals += maker->is_outermost && maker->stage <= STAGE_USE;
        if (may_come_before(cycle, maker, last) &&
            (maker->stage < last->stage || !(kinds_of(last, var) & MENTION_SET)) &&
            (!best || is_better_maker(cycle, maker, best, last)))
            best = maker;
    }
    return rivals <= MOST_RIVALS ? best : NULL;
}

static void add_step(LifeCycle *cycle, const Operation *step)
{
    uint32_t at = cycle->count++;
    for (; at > 0 && cycle->steps[at - 1]->stage > step->stage; at--)
        cycle->steps[at] = cycle->steps[at - 1];
    cycle->steps[at] = step;
}

static void add_makers(LifeCycle *cycle, const Operation *last, bool of_kernels)
{
    for (uint32_t i = 0; i < last->routine->all_mentions.count && cycle->count < LONGEST_SET_UP; i++) {
        Mention used = last->routine->all_mentions.items[i];
        if (!is_needed(used) || (used.var->handle == HANDLE_KERNEL) != of_kernels ||
            is_set_in(cycle, used.var))
            continue;
        const Operation *maker = best_maker(cycle, used.var, last);
        if (maker)
            add_step(cycle, maker);
    }
}

// Those that set arguments for a launch elsewhere.
static void add_binders(LifeCycle *cycle, const Operation *last)
{
    for (uint32_t i = 0; performs(last, ACTION_LAUNCH) && i < last->routine->all_mentions.count; i++) {
        const StateVar *var = last->routine->all_mentions.items[i].var;
        if (var->handle != HANDLE_KERNEL || !is_set_in(cycle, var))
            continue;
        const GPtrArray *mentioners = family_mentioners(cycle->family, var, MENTION_ANY);
        for (guint k = 0; k < mentioners->len; k++) {
            const Operation *binder = mentioners->pdata[k];
            if (cycle->count < LONGEST_SET_UP && binder->is_outermost && performs(binder, ACTION_SET_ARG) &&
                !performs(binder, ACTION_LAUNCH) && !(kinds_of(binder, var) & MENTION_SET) &&
                may_come_before(cycle, binder, last))
                add_step(cycle, binder);
        }
    }
}

// What a clean-up forgets, it does not name. So it follows whatever makes the record, or sets it up.
static void add_set_up(LifeCycle *cycle, const Operation *last)
{
    for (uint32_t i = 0; i < cycle->family->operations.count; i++) {
        const Operation *maker = &cycle->family->operations.items[i];
        for (uint32_t k = 0; maker->is_outermost && k < maker->routine->all_mentions.count; k++) {
            Mention made = maker->routine->all_mentions.items[k];
            if (cycle->count < LONGEST_SET_UP && made.kinds & MENTION_SET &&
                made.var->type->kind != TYPE_RECORD && made.var->handle > HANDLE_DEVICE &&
                derives_from(cycle->family->record, made.var->owner) && !is_set_in(cycle, made.var) &&
                may_come_before(cycle, maker, last))
                add_step(cycle, maker);
        }
    }
}

// With one constructor alone, each record begins as that leaves it.
static void add_constructor(LifeCycle *cycle, const Operation *last)
{
    const Operation *found = NULL;
    for (uint32_t i = 0; i < cycle->family->operations.count; i++) {
        const Operation *operation = &cycle->family->operations.items[i];
        if (operation->stage != STAGE_CONSTRUCT || !operation->is_callable || !operation->is_outermost)
            continue;
        if (found)
            return;
        found = operation;
    }
    if (found && cycle->family->record && cycle->count < LONGEST_SET_UP &&
        may_come_before(cycle, found, last))
        add_step(cycle, found);
}

static void finish(LifeCycle cycle, const Operation *culprit, const Operation *last, LifeCycles *cycles)
{
    if (culprit && (culprit == last || !is_run_in(&cycle, culprit->routine)))
        cycle.steps[cycle.count++] = culprit;
    cycle.steps[cycle.count++] = last;
    cycle.culprit = culprit;
    cycle.between = g_hash_table_new(NULL, NULL);
    LIST_PUSH(&cycles->arena, cycles, cycle);
}

// What makes the context is a set-up, whatever it is called.
static bool always_makes_context(const Routine *routine)
{
    for (uint32_t i = 0; i < routine->all_mentions.count; i++) {
        Mention mention = routine->all_mentions.items[i];
        if (mention.var->handle == HANDLE_CONTEXT && mention.kinds & MENTION_SET &&
            !(mention.kinds & MENTION_TEST))
            return true;
    }
    return false;
}

// Whether it stores a new object in a place that nobody empties between two of its calls.
static bool is_worth_repeating(const LifeCycle *cycle, const Operation *last)
{
    bool is_repeated = last->routine->all_actions >> ACTION_COMMAND ||
                       mentions_word(short_name(last->routine->function), WORDS_RUNS_AGAIN);
    if (last->stage != STAGE_USE || !is_repeated || always_makes_context(last->routine))
        return false;
    for (uint32_t i = 0; i < last->routine->all_mentions.count; i++) {
        Mention mention = last->routine->all_mentions.items[i];
        if (mention.var->handle > HANDLE_QUEUE && mention.kinds & MENTION_SET &&
            (!mention.var->owner || derives_from(cycle->family->record, mention.var->owner)))
            return true;
    }
    return false;
}

// A function that tests a handle trusts it to be null once it is gone. Another that releases it, and leaves
// it as it was, breaks that trust. Only the record's end may follow a clean-up.
static void add_culprits(const LifeCycle *set_up, const Operation *last, LifeCycles *cycles)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < last->routine->all_mentions.count; i++) {
        Mention used = last->routine->all_mentions.items[i];
        const GPtrArray *mentioners = family_mentioners(set_up->family, used.var, MENTION_RELEASE);
        LifeCycle made = *set_up;
        // What it makes on first use, it has made in an earlier call.
        if (used.kinds & MENTION_SET && !is_set_in(set_up, used.var) && made.count < LONGEST_SET_UP)
            add_step(&made, last);
        for (guint k = 0; used.var->handle && used.kinds & MENTION_TEST && k < mentioners->len; k++) {
            const Operation *culprit = mentioners->pdata[k];
            bool is_allowed = culprit->stage == STAGE_USE ||
                              (culprit->stage == STAGE_CLEAN_UP && last->stage == STAGE_DESTROY);
            if (is_allowed && culprit != last && culprit->is_callable && culprit->is_outermost &&
                (kinds_of(culprit, used.var) & (MENTION_RELEASE | MENTION_SET | MENTION_CLEAR)) ==
                    MENTION_RELEASE &&
                is_set_in(&made, used.var) && g_hash_table_size(tried) < MOST_CULPRITS &&
                g_hash_table_add(tried, (void *)culprit))
                finish(made, culprit, last, cycles);
        }
    }
}

static bool has_own_step(const LifeCycle *cycle, const Operation *last)
{
    for (uint32_t i = 0; i <= cycle->count; i++) {
        const IrFunction *function = (i < cycle->count ? cycle->steps[i] : last)->routine->function;
        if (function->kind == FUNCTION_PLAIN || !cycle->family->record ||
            derives_from(ir_class_of(function), cycle->family->record))
            return true;
    }
    return false;
}

static bool is_final_clean_up(const Family *family, const Operation *last)
{
    if (last->stage < STAGE_CLEAN_UP || !performs(last, ACTION_RELEASE) || !family->record || family->is_base)
        return false;
    for (uint32_t i = 0; last->stage == STAGE_CLEAN_UP && i < family->operations.count; i++) {
        const Operation *other = &family->operations.items[i];
        if (other != last && other->is_callable && other->is_outermost && other->stage >= STAGE_CLEAN_UP)
            return false;
    }
    return true;
}

static void plan_for(LifeCycles *cycles, const Operation *last)
{
    if (!last->is_callable || !last->is_outermost || last->stage == STAGE_CONSTRUCT)
        return;
    LifeCycle set_up = {cycles->table, last->family, .ends_record = is_final_clean_up(last->family, last)};
    add_makers(&set_up, last, true);
    LifeCycle for_kernels = set_up;
    add_makers(&set_up, last, false);
    add_binders(&set_up, last);
    if (set_up.ends_record)
        add_set_up(&set_up, last);
    if (!has_own_step(&set_up, last))
        return;
    bool has_maker = set_up.count > 0;
    add_constructor(&set_up, last);
    if (has_maker)
        finish(set_up, NULL, last, cycles);
    for_kernels.is_fallback = true;
    for_kernels.ends_record = false;
    if (for_kernels.count && for_kernels.count < set_up.count)
        finish(for_kernels, NULL, last, cycles);
    if (is_worth_repeating(&set_up, last))
        finish(set_up, last, last, cycles);
    add_culprits(&set_up, last, cycles);
}

void life_cycles_plan(LifeCycles *cycles, const IrFunction *entry)
{
    GQueue waiting = G_QUEUE_INIT;
    for (Routine *routine = routine_of(cycles->table, entry); routine; routine = g_queue_pop_head(&waiting)) {
        if (!g_hash_table_add(cycles->planned, routine))
            continue;
        for (const GSList *role = g_hash_table_lookup(cycles->roles, routine); role; role = role->next)
            plan_for(cycles, role->data);
        for (uint32_t i = 0; i < routine->callees.count; i++)
            g_queue_push_tail(&waiting, routine->callees.items[i]);
    }
}

LifeCycles *life_cycles_new(const Linker *linker, EffectTable *effect_table, const Part *part)
{
    LifeCycles *cycles = g_new(LifeCycles, 1);
    *cycles = (LifeCycles){.table = mention_table_new(linker, effect_table),
                           .roles = g_hash_table_new(NULL, NULL),
                           .planned = g_hash_table_new(NULL, NULL)};
    cycles->families = families_find(&cycles->arena, cycles->table, part);
    for (uint32_t i = cycles->families.count; i-- > 0;)
        for (uint32_t k = 0; k < cycles->families.items[i]->operations.count; k++) {
            Operation *operation = &cycles->families.items[i]->operations.items[k];
            GSList role = {operation, g_hash_table_lookup(cycles->roles, operation->routine)};
            g_hash_table_insert(cycles->roles, operation->routine,
                                arena_copy(&cycles->arena, &role, sizeof role));
        }
    return cycles;
}

void life_cycles_free(LifeCycles *cycles)
{
    for (uint32_t i = 0; i < cycles->count; i++)
        g_hash_table_unref(cycles->items[i].between);
    g_hash_table_unref(cycles->roles);
    g_hash_table_unref(cycles->planned);
    families_clear(&cycles->families);
    mention_table_free(cycles->table);
    arena_clear(&cycles->arena);
    g_free(cycles);
}

// Where two functions each load a kernel for the last step, the one that also gives it more is the one meant.
static bool is_lesser_rival(const LifeCycle *cycle, const Operation *other, const StateVar *var)
{
    for (uint32_t i = 0; var->handle == HANDLE_KERNEL && i + 1 < cycle->count; i++) {
        const Operation *maker = cycle->steps[i];
        if (maker->stage != STAGE_CONSTRUCT && kinds_of(maker, var) & kinds_of(other, var) & MENTION_SET)
            return supply_of(cycle, other, last_step(cycle)) < supply_of(cycle, maker, last_step(cycle));
    }
    return false;
}

static uint32_t own_kinds(const Routine *routine, const StateVar *var)
{
    for (uint32_t i = 0; i < routine->mentions.count; i++)
        if (routine->mentions.items[i].var == var)
            return routine->mentions.items[i].kinds;
    return 0;
}

// No constructor runs between two calls, nor does a clean-up unless the last is one too.
static bool may_run_between(const LifeCycle *cycle, const Routine *routine, Stage stage)
{
    bool is_constructed = cycle->steps[0]->stage == STAGE_CONSTRUCT && cycle->family->record;
    return !is_run_in(cycle, routine) &&
           (stage < STAGE_CLEAN_UP || last_step(cycle)->stage >= STAGE_CLEAN_UP) &&
           !(stage == STAGE_CONSTRUCT && is_constructed && last_step(cycle)->stage >= STAGE_CLEAN_UP);
}

static uint32_t find_mentions_between(const LifeCycle *cycle, const StateVar *var)
{
    uint32_t kinds = 0;
    for (MentionKind kind = 1; kind < MENTION_ANY; kind <<= 1) {
        const GPtrArray *mentioners = family_mentioners(cycle->family, var, kind);
        for (guint i = 0; i < mentioners->len && !(kinds & kind); i++) {
            const Operation *other = mentioners->pdata[i];
            if (may_run_between(cycle, other->routine, other->stage) && !is_lesser_rival(cycle, other, var))
                kinds |= calls_a_step(cycle, other) ? own_kinds(other->routine, var) : kinds_of(other, var);
        }
    }
    // Any function can reach a static variable.
    for (uint32_t i = 0; var && !var->owner && i < var->mentions.count; i++) {
        Mention mention = var->mentions.items[i];
        if (mention.kinds & ~kinds &&
            may_run_between(cycle, mention.routine,
                            mention.routine->is_named_clean_up ? STAGE_CLEAN_UP : STAGE_USE))
            kinds |= mention.kinds;
    }
    return kinds;
}

uint32_t mentions_between(const LifeCycle *cycle, const StateVar *var)
{
    void *kinds;
    if (!g_hash_table_lookup_extended(cycle->between, var, NULL, &kinds)) {
        kinds = GUINT_TO_POINTER(find_mentions_between(cycle, var));
        g_hash_table_insert(cycle->between, (void *)var, kinds);
    }
    return GPOINTER_TO_UINT(kinds);
}

bool set_up_includes(const LifeCycle *cycle, const LifeCycle *other)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i + 1 < cycle->count && found + 1 < other->count; i++)
        found += cycle->steps[i]->routine == other->steps[found]->routine;
    return found + 1 == other->count;
}
