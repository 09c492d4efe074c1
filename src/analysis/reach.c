#include "analysis/reach.h"

#include "analysis/bindings.h"
#include "base/hash.h"

struct Reach {
    Arena arena;
    GHashTable *reached; // a set
    const Reach *earlier;
};

Reach *reach_new(const Reach *earlier)
{
    Reach reach = {.reached = g_hash_table_new(span_hash, span_key_equal), .earlier = earlier};
    return g_memdup2(&reach, sizeof reach);
}

void reach_free(Reach *reach)
{
    g_hash_table_unref(reach->reached);
    arena_clear(&reach->arena);
    g_free(reach);
}

ReachedList reach_list(const Reach *reach, Arena *arena)
{
    ReachedList list = {ARENA_ARRAY(arena, Reached, g_hash_table_size(reach->reached))};
    GHashTableIter each;
    g_hash_table_iter_init(&each, reach->reached);
    for (void *reached; g_hash_table_iter_next(&each, &reached, NULL);)
        list.items[list.count++] = *(const Reached *)reached;
    return list;
}

void reach_add(Reach *reach, Reached reached)
{
    Reached *known = g_hash_table_lookup(reach->reached, &reached);
    if (!known) {
        g_hash_table_add(reach->reached, arena_copy(&reach->arena, &reached, sizeof reached));
        return;
    }
    known->is_matched |= reached.is_matched;
    known->is_cut_short |= reached.is_cut_short;
    if (!known->unmatched)
        known->unmatched = reached.unmatched;
}

void reach_call(Reach *reach, const IrNode *call)
{
    reach_add(reach, (Reached){call->span});
}

void reach_argument(Reach *reach, const IrNode *call, const char *unmatched)
{
    reach_add(reach, (Reached){call->span, .is_matched = !unmatched, .unmatched = unmatched});
}

// A function that a macro makes has the span of every call in it.
static Span entry_key(const IrFunction *entry)
{
    return (Span){entry->span.file, entry->span.begin, entry->span.begin};
}

void reach_cut_short(Reach *reach, const IrFunction *entry)
{
    reach_add(reach, (Reached){entry_key(entry), .is_cut_short = true});
}

static bool is_unreached(const Reach *reach, const IrNode *node)
{
    bool is_opencl = node->kind == IR_CALL && (node->api || is_bindings(ir_callee(node)));
    bool uses_handle = node->kind == IR_CAST && (node->type->handle || node->children[0]->type->handle);
    bool adds_to_handle = node->kind == IR_BINARY && node->type->handle;
    if (!is_opencl && !uses_handle && !adds_to_handle)
        return false;
    while (reach && !g_hash_table_contains(reach->reached, &node->span))
        reach = reach->earlier;
    return !reach;
}

typedef struct {
    const Reach *reach;
    bool stops_at_first;
    uint64_t digest; // of those found; 0 for none
} Search;

static bool find_unreached(const IrNode *node, void *data)
{
    Search *search = data;
    if (search->digest && search->stops_at_first)
        return false;
    if (is_unreached(search->reach, node))
        search->digest = hash_mix(search->digest, (uint64_t)node->span.begin << 32 | node->span.end);
    return node->kind != IR_SIZEOF;
}

bool has_unreached_calls(const Reach *reach, const IrFunction *function)
{
    Search search = {reach, true};
    ir_walk(function->body, find_unreached, &search);
    return search.digest != 0;
}

uint64_t reach_digest(const Reach *reach, const IrFunction *function)
{
    Search search = {reach};
    ir_walk(function->body, find_unreached, &search);
    return search.digest;
}

typedef struct {
    const Reach *reach;
    Coverage *coverage;
    GHashTable *counted;
} Census;

static bool count_site(const IrNode *node, void *data)
{
    Census *census = data;
    Coverage *coverage = census->coverage;
    if (node->kind != IR_CALL)
        return node->kind != IR_SIZEOF;
    bool sets_argument =
        node->api ? node->api->action == ACTION_SET_ARG : binding_sets_arguments(ir_callee(node));
    if (!sets_argument || !g_hash_table_add(census->counted, (void *)&node->span))
        return true;

    coverage->arg_sites++;
    const Reached *reached = g_hash_table_lookup(census->reach->reached, &node->span);
    if (reached && reached->is_matched)
        return true;
    const char *reason =
        reached && reached->unmatched
            ? reached->unmatched
            : "no path reaches this call: it is switched off, or lies past a bound on the work";
    LIST_PUSH(&coverage->arena, &coverage->unmatched,
              (Gap){node->span, arena_printf(&coverage->arena, "%s", reason)});
    return true;
}

void reach_describe(const Reach *reach, const GPtrArray *functions, Coverage *coverage)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(span_hash, span_key_equal);
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        ir_walk(function->body, count_site, &(Census){reach, coverage, counted});
        Span key = entry_key(function);
        const Reached *entry = g_hash_table_lookup(reach->reached, &key);
        if (entry && entry->is_cut_short && g_hash_table_add(counted, (void *)entry))
            LIST_PUSH(&coverage->arena, &coverage->cut_short,
                      (Gap){function->span, arena_printf(&coverage->arena,
                                                         "the paths from '%s' ran into the bound on the work",
                                                         function->name)});
    }
}
