// One value for each symbol. A symbol that was given none has the value in its interval that is nearest to 1.
#pragma once

#include "symbolic/number.h"

typedef struct Example Example;

Example *example_new(void);
void example_free(Example *example);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Example, example_free)

int64_t example_get(const Example *example, const Atom *symbol);
void example_set(Example *example, const Atom *symbol, int64_t value);
// A constant, or unknown where the formula divides by zero or overflows.
Number example_value(const Example *example, Number number);

// Adds those of the number's symbols that `symbols` lacks.
void collect_symbols(Number number, GPtrArray *symbols);

// All of these must be other than 0.
typedef struct {
    const Number *items;
    uint32_t count;
} Conditions;

// The symbols in them, in order of first mention.
GPtrArray *conditions_symbols(Conditions conditions);
bool example_satisfies(const Example *example, Conditions conditions);
// Tries to meet the conditions by changing one symbol at a time. Most of those that programs have yield to
// it.
bool example_repair(Example *example, Conditions conditions);
// Moves each value towards 1 while the conditions still hold, so that a reader can check them at a glance.
void example_shrink(Example *example, Conditions conditions);
