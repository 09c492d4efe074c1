#include "host/explore/set_up.h"

typedef struct {
    uint64_t place; // first, to serve as a key
    uint64_t print;
    HandleKind kind;
    const void *identity;
    const Object *object;            // until its path ends
    uint32_t last_path, whole_paths; // that left something here
    bool varies;
} Remnant;

struct SetUpSummary {
    Arena arena;
    GHashTable *remnants; // a set
    GHashTable *ways;     // a fork's place to 1 + its way
    uint32_t paths, whole_paths, most_objects;
    uint32_t lost_kinds; // a bit for each HandleKind
    bool is_complete;

    // Of the path under way.
    LIST(Remnant) left;
    uint32_t objects;
};

SetUpSummary *set_up_summary_new(void)
{
    SetUpSummary *summary = g_new(SetUpSummary, 1);
    *summary = (SetUpSummary){.remnants = g_hash_table_new(g_int64_hash, g_int64_equal),
                              .ways = g_hash_table_new(NULL, NULL)};
    return summary;
}

void set_up_summary_free(SetUpSummary *summary)
{
    g_hash_table_unref(summary->remnants);
    g_hash_table_unref(summary->ways);
    arena_clear(&summary->arena);
    g_free(summary);
}

void set_up_summary_learn(SetUpSummary *summary, uint64_t place, uint64_t print, const Object *object)
{
    LIST_PUSH(&summary->arena, &summary->left,
              (Remnant){place, print, object ? object->kind : HANDLE_NONE,
                        object ? model_identity(object) : NULL, object});
    summary->objects += object && !object->is_foreign;
}

void set_up_summary_lose(SetUpSummary *summary, HandleKind kind)
{
    summary->lost_kinds |= !summary->is_complete << kind;
}

// Returns whether it differs from what the first path left.
static bool merge(SetUpSummary *summary, const Remnant *left, bool is_whole)
{
    Remnant *known = g_hash_table_lookup(summary->remnants, left);
    bool is_new = !known;
    if (is_new) {
        known = arena_copy(&summary->arena, left, sizeof *left);
        g_hash_table_add(summary->remnants, known);
    }
    known->varies |= known->print != left->print;
    const void *identity = known->identity;
    known->identity =
        left->object && known->kind == left->kind ? model_identity_join(left->object, known->identity) : NULL;
    known->whole_paths += is_whole && known->last_path != summary->paths;
    known->last_path = summary->paths;
    return known->print != left->print || known->identity != identity ||
           (is_new && left->object && summary->paths > 1);
}

static void keep_ways(SetUpSummary *summary, const Route *route)
{
    g_hash_table_remove_all(summary->ways);
    for (uint32_t i = 0; i < route->decisions.count; i++)
        g_hash_table_insert(summary->ways, (void *)(uintptr_t)route->decisions.items[i].fork.place,
                            GUINT_TO_POINTER(route->decisions.items[i].way + 1));
}

// A path that returns early with nothing made has failed, though we may not know its way of saying so.
bool set_up_summary_end_path(SetUpSummary *summary, const Route *route, bool is_whole)
{
    bool differs = false;
    if (is_whole || summary->objects) {
        if (!summary->paths++ || summary->objects > summary->most_objects)
            keep_ways(summary, route);
        summary->most_objects = MAX(summary->most_objects, summary->objects);
        summary->whole_paths += is_whole;
        for (uint32_t i = 0; i < summary->left.count; i++)
            differs |= merge(summary, &summary->left.items[i], is_whole);
    }
    summary->left.count = summary->objects = 0;
    return differs;
}

bool set_up_summary_complete(SetUpSummary *summary)
{
    summary->is_complete = true;
    return summary->paths > 0;
}

bool set_up_summary_is_complete(const SetUpSummary *summary)
{
    return summary->is_complete;
}

uint32_t set_up_way(const SetUpSummary *summary, uint64_t fork, uint32_t otherwise)
{
    uint32_t way = GPOINTER_TO_UINT(g_hash_table_lookup(summary->ways, (void *)(uintptr_t)fork));
    return way ? way - 1 : otherwise;
}

bool set_up_agrees(const SetUpSummary *summary, uint64_t place, uint64_t print, const void **identity)
{
    const Remnant *remnant = g_hash_table_lookup(summary->remnants, &place);
    if (!remnant || (remnant->whole_paths < summary->whole_paths &&
                     (!remnant->kind || summary->lost_kinds >> remnant->kind & 1)))
        return false;
    *identity = remnant->identity;
    return !remnant->varies && remnant->print == print;
}
