#include "symbolic/example.h"

enum { MAX_TRIED_SYMBOLS = 6 };

struct Example {
    Substitution substitution; // first, so that the rest can be found from it
    GHashTable *values;        // Atom to the value itself
};

G_STATIC_ASSERT(sizeof(void *) >= sizeof(int64_t));

static Number value_of(const Substitution *substitution, const Atom *symbol)
{
    return number_of(example_get((const Example *)substitution, symbol));
}

Example *example_new(void)
{
    Example *example = g_new(Example, 1);
    *example = (Example){{value_of}, g_hash_table_new(NULL, NULL)};
    return example;
}

void example_free(Example *example)
{
    g_hash_table_unref(example->values);
    g_free(example);
}

static int64_t plainest_value(const Atom *symbol)
{
    return CLAMP(1, symbol->interval.low, symbol->interval.high);
}

int64_t example_get(const Example *example, const Atom *symbol)
{
    void *value;
    return g_hash_table_lookup_extended(example->values, symbol, NULL, &value) ? (intptr_t)value
                                                                               : plainest_value(symbol);
}

void example_set(Example *example, const Atom *symbol, int64_t value)
{
    g_hash_table_insert(example->values, (void *)symbol, (void *)(intptr_t)value);
}

Number example_value(const Example *example, Number number)
{
    return number_substitute(number, &example->substitution);
}

static void add_symbol(const Atom *atom, void *symbols)
{
    if (atom->kind == ATOM_SYMBOL && !g_ptr_array_find(symbols, atom, NULL))
        g_ptr_array_add(symbols, (void *)atom);
}

void collect_symbols(Number number, GPtrArray *symbols)
{
    number_visit(number, add_symbol, symbols);
}

GPtrArray *conditions_symbols(Conditions conditions)
{
    GPtrArray *symbols = g_ptr_array_new();
    for (uint32_t i = 0; i < conditions.count; i++)
        collect_symbols(conditions.items[i], symbols);
    return symbols;
}

static bool holds(const Example *example, Number condition)
{
    Number value = example_value(example, condition);
    return !value.sum && value.constant;
}

bool example_satisfies(const Example *example, Conditions conditions)
{
    for (uint32_t i = 0; i < conditions.count; i++)
        if (!holds(example, conditions.items[i]))
            return false;
    return true;
}

// The search for a value of one symbol with which one more condition holds.
typedef struct {
    Example *example;
    Conditions conditions; // the last is the one that fails
    const Atom *symbol;
    bool is_found;
} Repair;

static void try_value(Repair *repair, int64_t value)
{
    if (repair->is_found || !interval_holds(repair->symbol->interval, value))
        return;
    int64_t before = example_get(repair->example, repair->symbol);
    example_set(repair->example, repair->symbol, value);
    Conditions all = repair->conditions;
    repair->is_found =
        holds(repair->example, all.items[all.count - 1]) && example_satisfies(repair->example, all);
    if (!repair->is_found)
        example_set(repair->example, repair->symbol, before);
}

// A comparison changes its truth where its two sides meet, which a linear one does at one value.
static void try_around_root(const Atom *comparison, void *data)
{
    Repair *repair = data;
    int64_t now = example_get(repair->example, repair->symbol), slope, root;
    if (repair->is_found || (comparison->kind != ATOM_NEGATIVE && comparison->kind != ATOM_ZERO) ||
        now == INT64_MAX)
        return;
    Number here = example_value(repair->example, comparison->left);
    example_set(repair->example, repair->symbol, now + 1);
    Number next = example_value(repair->example, comparison->left);
    example_set(repair->example, repair->symbol, now);
    if (here.sum || next.sum || here.constant == INT64_MIN ||
        __builtin_sub_overflow(next.constant, here.constant, &slope) || !slope ||
        __builtin_sub_overflow(now, here.constant / slope, &root) || root == INT64_MIN || root == INT64_MAX)
        return;
    try_value(repair, root);
    try_value(repair, root + 1);
    try_value(repair, root - 1);
}

static bool repair_last(Example *example, Conditions conditions)
{
    const Number *last = &conditions.items[conditions.count - 1];
    g_autoptr(GPtrArray) symbols = conditions_symbols((Conditions){last, 1});
    Repair repair = {example, conditions};
    for (guint i = 0; i < MIN(symbols->len, MAX_TRIED_SYMBOLS) && !repair.is_found; i++) {
        repair.symbol = symbols->pdata[symbols->len - 1 - i];
        number_visit(*last, try_around_root, &repair);
        for (int64_t small = 0; small <= 2; small++)
            try_value(&repair, small);
    }
    return repair.is_found;
}

bool example_repair(Example *example, Conditions conditions)
{
    for (uint32_t i = 0; i < conditions.count; i++)
        if (!holds(example, conditions.items[i]) &&
            !repair_last(example, (Conditions){conditions.items, i + 1}))
            return false;
    return true;
}

void example_shrink(Example *example, Conditions conditions)
{
    g_autoptr(GPtrArray) symbols = conditions_symbols(conditions);
    for (guint i = 0; i < symbols->len; i++) {
        const Atom *symbol = symbols->pdata[i];
        int64_t good = example_get(example, symbol), goal = plainest_value(symbol);
        // A search by halves, between a value that will do and the nearest one to 1 that is not ruled out.
        for (int64_t tried = goal; goal != good; tried = goal + (int64_t)(((__int128)good - goal) / 2)) {
            example_set(example, symbol, tried);
            if (example_satisfies(example, conditions))
                good = tried;
            else
                goal = tried + (good > tried ? 1 : -1);
        }
        example_set(example, symbol, good);
    }
}
