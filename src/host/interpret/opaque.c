// A table, for each path, from an operation and its operands to a symbol.
#include "host/interpret/opaque.h"

typedef struct {
    int operation;
    Number a, b, result;
} Opaque;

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

GHashTable *opaque_table_new(void)
{
    return g_hash_table_new(hash_opaque, opaques_equal);
}

Number opaque_result(Machine *m, int operation, Number a, Number b)
{
    if (number_is_unknown(a) || number_is_unknown(b))
        return fresh_number(m);
    Opaque key = {operation, a, b}, *opaque = g_hash_table_lookup(m->opaque, &key);
    if (!opaque) {
        key.result = fresh_number(m);
        opaque = arena_copy(&m->arena, &key, sizeof key);
        g_hash_table_add(m->opaque, opaque);
    }
    return opaque->result;
}
