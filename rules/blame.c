// A helper is right where some other caller gets through it, or where it only passes on what it is given.
#include "rules/blame.h"

#include "base/hash.h"
#include "query/syntax.h"

struct Chain {
    uint64_t key;               // first, to serve as one
    const IrNode *node;         // the outermost call so far
    const IrFunction *function; // that holds it
    Chain *inner;               // NULL at the OpenCL call
    uint32_t whole;             // the chains that go on from here to an entry point
    bool is_whole;
};

struct CallTree {
    Arena arena;
    GHashTable *chains;   // a set
    GHashTable *by_place; // to a whole Chain
};

CallTree *call_tree_new(void)
{
    CallTree *tree = g_new(CallTree, 1);
    *tree = (CallTree){.chains = g_hash_table_new(g_int64_hash, g_int64_equal),
                       .by_place = g_hash_table_new(NULL, NULL)};
    return tree;
}

void call_tree_free(CallTree *tree)
{
    g_hash_table_unref(tree->chains);
    g_hash_table_unref(tree->by_place);
    arena_clear(&tree->arena);
    g_free(tree);
}

// By spans, so that all instances of a template are one helper.
static Chain *extend(CallTree *tree, Chain *inner, const Site *site)
{
    uint64_t key = hash_mix(hash_mix(inner ? inner->key : 0, (uintptr_t)site->span.file),
                            (uint64_t)site->span.begin << 32 | site->span.end);
    Chain *chain = g_hash_table_lookup(tree->chains, &key);
    if (!chain) {
        chain = arena_copy(&tree->arena, &(Chain){key, site->node, site->function, inner}, sizeof *chain);
        g_hash_table_add(tree->chains, chain);
    }
    return chain;
}

const Chain *call_tree_add(CallTree *tree, const Site *site)
{
    void *place = (void *)(uintptr_t)site->place;
    Chain *chain = g_hash_table_lookup(tree->by_place, place);
    if (chain || !site->caller)
        return chain;
    for (; site; site = site->caller)
        chain = extend(tree, chain, site);
    g_hash_table_insert(tree->by_place, place, chain);
    for (Chain *part = chain->inner; part && !chain->is_whole; part = part->inner)
        part->whole++;
    chain->is_whole = true;
    return chain;
}

static bool is_literal(const IrNode *node)
{
    return node->kind == IR_INT;
}

static bool sets_argument(const IrNode *node)
{
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    return node->kind == IR_CALL && (node->api ? node->api->action == ACTION_SET_ARG
                                               : callee && g_str_equal(callee->name, "cl::Kernel::setArg"));
}

static bool count_setting(const IrNode *node, void *count)
{
    *(unsigned *)count += sets_argument(node);
    return true;
}

// One call that sets whichever argument it is told to.
static bool only_passes_on(const Chain *chain)
{
    unsigned settings = 0;
    ir_walk(chain->function->body, count_setting, &settings);
    return settings == 1 && sets_argument(chain->node) && !find_where(chain->node, is_literal);
}

static bool is_generic_within(const IrNode *node, const void *span)
{
    return node->kind == IR_VAR && node->var->is_generic && span_holds(*(const Span *)span, node->span);
}

// A template that sets a value of any type leaves the choice of it to its callers.
static bool passes_any_type(const GPtrArray *calls, guint level, Span faulty)
{
    const Chain *first = calls->pdata[0], *call = calls->pdata[level];
    return sets_argument(first->node) &&
           find_node(call->node, is_generic_within, level ? &call->node->span : &faulty);
}

static void move_to_caller(Diagnostic *d, const GPtrArray *calls, guint level)
{
    d->origin = d->span;
    d->span = ((const Chain *)calls->pdata[level])->node->span;
    d->label = NULL;
    d->fixes.count = 0; // they would change the helper, for all its callers
}

static void note_way_down(Diagnostic *d, const GPtrArray *calls, guint level)
{
    while (level-- > 0) {
        const Chain *call = calls->pdata[level];
        add_note(
            d, (Note){call->node->span, level ? "through this call" : "the OpenCL call is here", NOTE_CALL});
    }
}

// `faulty` counts, for each part of a chain, the suspects' chains that go on from it.
static void blame_one(const Suspect *suspect, GHashTable *faulty)
{
    Diagnostic *d = suspect->diagnostic;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (const Chain *call = suspect->chain; call; call = call->inner)
        g_ptr_array_insert(calls, 0, (void *)call);
    guint spelled = 0;
    while (spelled < calls->len && !span_holds(((const Chain *)calls->pdata[spelled])->node->span, d->span))
        spelled++;
    guint level = spelled;
    for (; level + 1 < calls->len; level++) {
        const Chain *call = calls->pdata[level];
        bool is_right_for_others = GPOINTER_TO_UINT(g_hash_table_lookup(faulty, call)) < call->whole ||
                                   (call->function->is_installed && d->severity > SEVERITY_ADVICE);
        // A destructor's call is not written anywhere.
        if (!ir_invoked(((const Chain *)calls->pdata[level + 1])->node))
            break;
        if (!is_right_for_others && !passes_any_type(calls, level, d->span) &&
            !(call->whole == 1 && !preferred_fix(d, false) && only_passes_on(call)))
            break;
    }
    if (level > spelled)
        move_to_caller(d, calls, level);
    if (level < calls->len)
        note_way_down(d, calls, level);
}

void assign_blame(const Suspect *suspects, uint32_t count)
{
    g_autoptr(GHashTable) faulty = g_hash_table_new(NULL, NULL), seen = g_hash_table_new(NULL, NULL);
    // A claim that fell does not show its caller to be right, where the very same one stands for another.
    g_autoptr(GHashTable) proven = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < count; i++)
        if (suspects[i].stands)
            g_hash_table_add(proven, (void *)suspects[i].diagnostic->message);
    for (uint32_t i = 0; i < count; i++) {
        const Chain *chain =
            g_hash_table_contains(proven, suspects[i].diagnostic->message) ? suspects[i].chain : NULL;
        for (const Chain *part = chain && g_hash_table_add(seen, (void *)chain) ? chain->inner : NULL; part;
             part = part->inner)
            g_hash_table_insert(faulty, (void *)part,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(faulty, part)) + 1));
    }
    for (uint32_t i = 0; i < count; i++)
        if (suspects[i].stands)
            blame_one(&suspects[i], faulty);
}
