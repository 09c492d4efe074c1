// Evaluates an integer expression while reading it, by recursive descent. After the first error every
// function returns at once.
#include "cldiag/matmul/launch/expression.h"

#include "cldiag/numbers.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_NESTING = 100 };

typedef struct {
    const char *next;
    const Variable *variables;
    const char *error;
    unsigned used;
    int nesting;
} Reader;

static const struct {
    const char *name;
    char operation;
} functions[] = {{"roundup", 'r'}, {"ceildiv", 'c'}, {"min", '<'}, {"max", '>'}};

static int64_t read_sum(Reader *reader);

static int64_t fail(Reader *reader, const char *error)
{
    if (!reader->error)
        reader->error = error;
    return 0;
}

static int64_t apply(Reader *reader, char operation, int64_t x, int64_t y)
{
    if (y <= 0 && (operation == '/' || operation == '%' || operation == 'r' || operation == 'c'))
        return fail(reader, "a divisor must be above zero");
    int64_t result = 0;
    bool overflow = false;
    switch (operation) {
    case '+':
        overflow = __builtin_add_overflow(x, y, &result);
        break;
    case '-':
        overflow = __builtin_sub_overflow(x, y, &result);
        break;
    case '*':
        overflow = __builtin_mul_overflow(x, y, &result);
        break;
    case 'r':
        return apply(reader, '*', ceil_div(x, y), y);
    case 'c':
        return ceil_div(x, y);
    case '/':
        return x / y;
    case '%':
        return x % y;
    case '<':
        return MIN(x, y);
    case '>':
        return MAX(x, y);
    }
    return overflow ? fail(reader, "the value needs more than 64 bits") : result;
}

// Takes the next character if it is one of these. Gives it, or 0.
static char take(Reader *reader, const char *characters)
{
    if (reader->error)
        return 0;
    reader->next += strspn(reader->next, " \t\r\n");
    return *reader->next && strchr(characters, *reader->next) ? *reader->next++ : 0;
}

static bool take_name(Reader *reader, const char *name)
{
    size_t length = strspn(reader->next, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (length != strlen(name) || memcmp(reader->next, name, length) != 0)
        return false;
    reader->next += length;
    return true;
}

static int64_t read_sum_until(Reader *reader, const char *closer)
{
    int64_t value = read_sum(reader);
    return take(reader, closer) ? value : fail(reader, *closer == ',' ? "expected ','" : "expected ')'");
}

static int64_t read_number(Reader *reader)
{
    int64_t value = 0;
    while (!reader->error && g_ascii_isdigit(*reader->next))
        value = apply(reader, '+', apply(reader, '*', value, 10), *reader->next++ - '0');
    return value;
}

static int64_t read_name(Reader *reader)
{
    for (unsigned i = 0; reader->variables[i].name; i++)
        if (take_name(reader, reader->variables[i].name)) {
            reader->used |= 1U << i;
            return reader->variables[i].value;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (take_name(reader, functions[i].name)) {
            if (!take(reader, "("))
                return fail(reader, "expected '('");
            int64_t x = read_sum_until(reader, ",");
            return apply(reader, functions[i].operation, x, read_sum_until(reader, ")"));
        }
    return fail(reader, "expected a number, M, K, N, a parameter such as lda, roundup, ceildiv, min or max");
}

static int64_t read_factor(Reader *reader)
{
    if (reader->error || reader->nesting == MAX_NESTING)
        return fail(reader, "nested more than 100 deep");
    reader->nesting++;
    int64_t value;
    if (take(reader, "-"))
        value = apply(reader, '-', 0, read_factor(reader));
    else if (take(reader, "("))
        value = read_sum_until(reader, ")");
    else
        value = g_ascii_isdigit(*reader->next) ? read_number(reader) : read_name(reader);
    reader->nesting--;
    return value;
}

static int64_t read_product(Reader *reader)
{
    int64_t value = read_factor(reader);
    for (char operation; (operation = take(reader, "*/%"));)
        value = apply(reader, operation, value, read_factor(reader));
    return value;
}

static int64_t read_sum(Reader *reader)
{
    int64_t value = read_product(reader);
    for (char operation; (operation = take(reader, "+-"));)
        value = apply(reader, operation, value, read_product(reader));
    return value;
}

Evaluation expression_evaluate(const char *text, const Variable *variables)
{
    Reader reader = {text, variables};
    int64_t value = read_sum(&reader);
    return (Evaluation){reader.error ? 0 : value, reader.error, reader.next - text, reader.used};
}
