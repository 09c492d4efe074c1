#include "host/explore/reach.h"

#include "base/hash.h"
#include "link/recognize.h"

struct Reach {
    Arena arena;
    GHashTable *reached; // a set
};

Reach *reach_new(void)
{
    Reach *reach = g_new0(Reach, 1);
    reach->reached = g_hash_table_new(span_hash, span_key_equal);
    return reach;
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
    known->is_cut_short |= reached.is_cut_short;
}

void reach_call(Reach *reach, const IrNode *call)
{
    reach_add(reach, (Reached){call->span});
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

static bool is_target(const IrNode *node)
{
    if (node->kind == IR_CALL)
        return node->api || is_bindings(ir_callee(node));
    if (node->kind == IR_CAST)
        return node->type->handle || node->children[0]->type->handle;
    return node->kind == IR_BINARY && node->type->handle;
}

typedef struct {
    const Reach *reach;
    const Spellings *spellings;
    bool found;
} Search;

static bool find_unreached(const IrNode *node, void *data)
{
    Search *search = data;
    if (!search->found && (is_target(node) || spells_any(search->spellings, node)))
        search->found = !g_hash_table_contains(search->reach->reached, &node->span);
    return !search->found && node->kind != IR_SIZEOF;
}

bool has_unreached_calls(const Reach *reach, const Spellings *spellings, const IrFunction *function)
{
    Search search = {reach, spellings};
    ir_walk(function->body, find_unreached, &search);
    return search.found;
}

typedef struct {
    Reach *heir;
    const Reach *earlier;
    uint64_t hash;
} Inheritance;

static bool inherit_call(const IrNode *node, void *data)
{
    Inheritance *inheritance = data;
    if ((node->kind == IR_CALL || is_target(node)) &&
        g_hash_table_contains(inheritance->earlier->reached, &node->span)) {
        reach_call(inheritance->heir, node);
        inheritance->hash = hash_number(inheritance->hash, (uint64_t)node->span.begin << 32 | node->span.end);
    }
    return true;
}

uint64_t reach_inherit(Reach *reach, const Reach *earlier, const IrFunction *function)
{
    Inheritance inheritance = {reach, earlier};
    ir_walk(function->body, inherit_call, &inheritance);
    return inheritance.hash;
}

void reach_describe(const Reach *reach, const GPtrArray *functions, Coverage *coverage)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(span_hash, span_key_equal);
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        Span key = entry_key(function);
        const Reached *entry = g_hash_table_lookup(reach->reached, &key);
        if (entry && entry->is_cut_short && g_hash_table_add(counted, (void *)entry))
            LIST_PUSH(&coverage->arena, &coverage->cut_short,
                      (Gap){function->span, arena_printf(&coverage->arena,
                                                         "the paths from '%s' ran into the bound on the work",
                                                         function->name)});
    }
}
