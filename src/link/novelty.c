#include "link/novelty.h"

#include "base/hash.h"

static bool add_to_print(const IrNode *node, void *data)
{
    uint64_t *print = data;
    *print = hash_mix(hash_mix(*print, (uint64_t)node->span.begin << 32 | node->kind << 8), node->type->size);
    if (node->kind == IR_INT)
        *print = hash_mix(*print, node->integer);
    else if (node->kind == IR_STRING)
        *print = hash_bytes(*print, node->string->bytes, node->string->length);
    return true;
}

static void *print_of(const IrFunction *function)
{
    uint64_t print = hash_mix(0, (uintptr_t)function->span.file);
    ir_walk(function->body, add_to_print, &print);
    return (void *)(uintptr_t)print;
}

// `first` is the same file in the first configuration, or NULL.
static void add_novel(GHashTable *novel, const IrUnit *unit, const IrUnit *first)
{
    g_autoptr(GHashTable) prints = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; first && i < first->functions.count; i++)
        g_hash_table_add(prints, print_of(first->functions.items[i]));
    for (uint32_t i = 0; i < unit->functions.count; i++)
        if (!g_hash_table_contains(prints, print_of(unit->functions.items[i])))
            g_hash_table_add(novel, (void *)unit->functions.items[i]);
}

GHashTable *novel_functions(const Project *project)
{
    if (!project->first)
        return NULL;
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < project->first->units.count; i++) {
        const IrUnit *unit = project->first->units.items[i];
        g_hash_table_insert(firsts, (void *)unit->file, (void *)unit);
    }
    GHashTable *novel = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < project->units.count; i++) {
        const IrUnit *unit = project->units.items[i], *first = g_hash_table_lookup(firsts, unit->file);
        if (unit != first)
            add_novel(novel, unit, first);
    }
    return novel;
}
