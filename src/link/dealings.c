#include "link/dealings.h"

#include "query/types.h"

enum { LOOKS = MENTION_READ | MENTION_TEST | MENTION_LAUNCH };

struct Dealings {
    const MentionTable *table;
    GHashTable *own, *reached; // StateVar to MentionKind flags: without callees, and with them
    GHashTable *exposed;       // the spans of the records that other files may get from these, or give them
};

static uint32_t kinds_in(GHashTable *mentions, const StateVar *var)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(mentions, var));
}

static void add_mentions(GHashTable *all, const Routine *routine)
{
    for (uint32_t i = 0; i < routine->mentions.count; i++) {
        Mention mention = routine->mentions.items[i];
        g_hash_table_insert(all, mention.var, GUINT_TO_POINTER(kinds_in(all, mention.var) | mention.kinds));
    }
}

static void expose(Dealings *dealings, const IrType *type)
{
    const IrType *record = record_behind(type);
    if (record)
        g_hash_table_add(dealings->exposed, (void *)&record->span);
}

static void add_own(Dealings *dealings, EffectTable *effect_table, const Routine *routine)
{
    const IrFunction *function = routine->function;
    add_mentions(dealings->own, routine);
    for (uint32_t i = 0; i < routine->mentions.count; i++) {
        const StateVar *var = routine->mentions.items[i].var;
        if (var->file != function->unit->file)
            expose(dealings, var->type);
    }
    if (function->is_internal && is_called(effect_table, function))
        return;
    expose(dealings, function->result);
    for (uint32_t i = 0; i < function->param_count; i++)
        expose(dealings, function->vars[i]->type);
}

Dealings *dealings_new(MentionTable *table, EffectTable *effect_table, const GPtrArray *units)
{
    Dealings *dealings = g_new(Dealings, 1);
    *dealings = (Dealings){table, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                           g_hash_table_new(span_hash, span_key_equal)};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    for (guint u = 0; u < units->len; u++) {
        const IrUnit *unit = units->pdata[u];
        for (uint32_t i = 0; i < unit->functions.count; i++) {
            Routine *routine = routine_of(table, unit->functions.items[i]);
            if (!g_hash_table_add(seen, routine))
                continue;
            g_ptr_array_add(routines, routine);
            add_own(dealings, effect_table, routine);
        }
    }
    for (guint i = 0; i < routines->len; i++) {
        const Routine *routine = routines->pdata[i];
        add_mentions(dealings->reached, routine);
        for (uint32_t k = 0; k < routine->callees.count; k++)
            if (g_hash_table_add(seen, routine->callees.items[k]))
                g_ptr_array_add(routines, routine->callees.items[k]);
    }
    return dealings;
}

void dealings_free(Dealings *dealings)
{
    g_hash_table_unref(dealings->own);
    g_hash_table_unref(dealings->reached);
    g_hash_table_unref(dealings->exposed);
    g_free(dealings);
}

// Only a kernel or a program is followed where its maker does not name the field. The variable may be NULL.
static HandleKind handle_passed_through(const StateVar *var)
{
    for (uint32_t i = 0; var && i < var->mentions.count; i++)
        if (var->mentions.items[i].kinds & MENTION_SET || var->handle == HANDLE_KERNEL ||
            var->handle == HANDLE_PROGRAM)
            return var->handle;
    return HANDLE_NONE;
}

bool borrows_record(const Dealings *dealings, const IrType *record)
{
    uint32_t own = 0, own_on_handles = 0;
    bool fills = false, holds_more_than_queues = false;
    for (uint32_t i = 0; i < record->field_count; i++) {
        const StateVar *var = state_of_field(dealings->table, &record->fields[i]);
        HandleKind handle = handle_passed_through(var);
        uint32_t reached = handle ? kinds_in(dealings->reached, var) : 0;
        if (reached && !(reached & MENTION_SET) && needs_maker(handle, reached))
            return false;
        fills |= reached & MENTION_SET;
        holds_more_than_queues |= handle > HANDLE_QUEUE;
        own |= kinds_in(dealings->own, var);
        own_on_handles |= handle ? kinds_in(dealings->own, var) : 0;
    }
    if (!fills)
        return holds_more_than_queues ? !own : !(own & ~LOOKS);
    return own_on_handles && !(own_on_handles & ~(LOOKS | MENTION_HAND_OUT)) &&
           !g_hash_table_contains(dealings->exposed, &record->span);
}

bool borrows_variable(const Dealings *dealings, const IrVar *var)
{
    return held_handle(var->type) <= HANDLE_QUEUE &&
           !(kinds_in(dealings->reached, state_of_variable(dealings->table, var)) & ~LOOKS);
}
