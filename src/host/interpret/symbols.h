// Symbols for the numbers that the evaluator cannot know.
#pragma once

#include "host/interpret/machine.h"

static inline Number new_symbol(Machine *m, Freedom freedom, Interval interval)
{
    return number_symbol(m->symbols.numbers, (Atom){.freedom = freedom, .interval = interval});
}

// These three are guesses.
static inline Number fresh_number(Machine *m)
{
    return new_symbol(m, FREEDOM_GUESS, ANY_INTEGER);
}

static inline Number fresh_at_least(Machine *m, int64_t least)
{
    return new_symbol(m, FREEDOM_GUESS, interval_from(least));
}

static inline Value fresh_integer(Machine *m)
{
    return value_of_number(fresh_number(m));
}

// Beside these, any IrOp is an operation.
enum { OPAQUE_LENGTH = -1, OPAQUE_STRING = -2, OPAQUE_SETTING = -3, OPAQUE_PARSED = -4, OPAQUE_ANSWER = -5 };

// An operation that a Number cannot express.
typedef struct {
    int operation;
    Number a, b;
} Opaque;

// A symbol, which is the same for the same operands.
Number opaque_result(Machine *m, Opaque opaque, Freedom freedom, Interval interval);

Symbols symbols_new(void);
void symbols_free(Symbols *symbols);
