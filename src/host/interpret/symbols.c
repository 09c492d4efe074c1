#include "host/interpret/symbols.h"

typedef struct {
    Opaque opaque; // first, to serve as a key
    Number result;
} Entry;

static guint hash_opaque(const void *key)
{
    const Opaque *opaque = key;
    return g_direct_hash(opaque->a.sum) * 31 + g_direct_hash(opaque->b.sum) +
           (guint)opaque->a.constant * 127 + (guint)opaque->b.constant;
}

static gboolean opaques_equal(const void *first, const void *second)
{
    const Opaque *x = first, *y = second;
    return x->operation == y->operation && number_equal(x->a, y->a) && number_equal(x->b, y->b);
}

Number opaque_result(Machine *m, Opaque opaque, Freedom freedom, Interval interval)
{
    if (number_is_unknown(opaque.a) || number_is_unknown(opaque.b))
        return new_symbol(m, FREEDOM_GUESS, interval);
    Entry *entry = g_hash_table_lookup(m->symbols.opaque, &opaque);
    if (!entry) {
        entry = arena_copy(&m->arena, &(Entry){opaque, new_symbol(m, freedom, interval)}, sizeof *entry);
        g_hash_table_add(m->symbols.opaque, entry);
    }
    return entry->result;
}

Symbols symbols_new(void)
{
    return (Symbols){number_pool_new(), path_condition_new(), g_hash_table_new(hash_opaque, opaques_equal)};
}

void symbols_free(Symbols *symbols)
{
    g_hash_table_unref(symbols->opaque);
    path_condition_free(symbols->path);
    number_pool_free(symbols->numbers);
}
