// A small parser, by the strength of operators, for the preprocessor's expressions.
#include "query/directive_condition.h"

#include "ir/ir.h"

#include <string.h>

enum { MAX_NESTING = 64, MAX_STEPS = 4096 };

const char *const predefined_macros[] = {"-D__linux__", "-D__linux",  "-D__unix__", "-D__GNUC__=4",
                                         "-D__clang__", "-D__LP64__", NULL};
const char *const opencl_version_macros[] = {
    "CL_VERSION_1_0", "CL_VERSION_1_1", "CL_VERSION_1_2", "CL_VERSION_2_0",
    "CL_VERSION_2_1", "CL_VERSION_2_2", "CL_VERSION_3_0", NULL};

typedef struct {
    GHashTable *macros;
    bool has_names;
    unsigned nesting, steps; // bound a macro that names itself, or that explodes
} Evaluation;

static int64_t expression(Evaluation *e, CodeText *text, int weakest);

static int64_t name_value(Evaluation *e, CodeText *text, Slice name)
{
    e->has_names = true;
    if (!e->macros)
        return 0;
    if (slice_is(name, "defined")) {
        bool has_parentheses = text_accept(text, "(");
        bool is_defined = g_hash_table_contains(e->macros, slice_name(text_token(text)));
        if (has_parentheses)
            text_accept(text, ")");
        return is_defined;
    }
    if (text_accept(text, "(")) {
        text_close_group(text);
        return slice_is(name, "__has_include");
    }
    const char *value = g_hash_table_lookup(e->macros, slice_name(name));
    return value ? expression(e, &(CodeText){value, strchr(value, '\0')}, 1) : slice_is(name, "true");
}

static int64_t operand(Evaluation *e, CodeText *text)
{
    bool is_negated = false;
    while (text_accept(text, "!"))
        is_negated = !is_negated;
    Slice token = text_token(text);
    int64_t value;
    if (slice_is(token, "(")) {
        value = expression(e, text, 1);
        text_accept(text, ")");
    } else {
        value =
            slice_is_word(token) ? name_value(e, text, token) : g_ascii_strtoll(slice_name(token), NULL, 0);
    }
    return is_negated ? !value : value;
}

static const struct {
    const char *mark;
    int strength;
    IrOp op;
} operators[] = {
    {"||", 1, OP_OR}, {"&&", 2, OP_AND}, {"==", 3, OP_EQ}, {"!=", 3, OP_NE}, {"<<", 5, OP_SHL},
    {"<=", 4, OP_LE}, {">=", 4, OP_GE},  {"<", 4, OP_LT},  {">", 4, OP_GT},  {"+", 6, OP_ADD},
    {"-", 6, OP_SUB}, {"*", 7, OP_MUL},  {"/", 7, OP_DIV},
};

static int64_t apply(IrOp op, int64_t left, int64_t right)
{
    uint64_t a = left, b = right; // these wrap around
    switch (op) {
    case OP_OR:
        return left || right;
    case OP_AND:
        return left && right;
    case OP_EQ:
    case OP_NE:
        return (left == right) == (op == OP_EQ);
    case OP_LT:
    case OP_GE:
        return (left < right) == (op == OP_LT);
    case OP_GT:
    case OP_LE:
        return (left > right) == (op == OP_GT);
    case OP_SHL:
        return (int64_t)(a << b % 64);
    case OP_ADD:
        return (int64_t)(a + b);
    case OP_SUB:
        return (int64_t)(a - b);
    case OP_MUL:
        return (int64_t)(a * b);
    default:
        return right > 0 ? left / right : 0;
    }
}

static size_t next_operator(CodeText *text)
{
    text_skip_space(text);
    size_t index = 0;
    while (index < G_N_ELEMENTS(operators) &&
           !slice_is((Slice){text->at, MIN(strlen(operators[index].mark), (size_t)(text->end - text->at))},
                     operators[index].mark))
        index++;
    return index;
}

static int64_t expression(Evaluation *e, CodeText *text, int weakest)
{
    if (e->nesting >= MAX_NESTING || e->steps++ >= MAX_STEPS)
        return 0;
    e->nesting++;
    int64_t value = operand(e, text);
    for (size_t i; (i = next_operator(text)) < G_N_ELEMENTS(operators) && operators[i].strength >= weakest;) {
        text->at += strlen(operators[i].mark);
        value = apply(operators[i].op, value, expression(e, text, operators[i].strength + 1));
    }
    e->nesting--;
    return value;
}

int64_t condition_value(GHashTable *macros, CodeText text)
{
    return expression(&(Evaluation){macros}, &text, 1);
}

bool directive_holds(GHashTable *macros, Slice directive, CodeText line)
{
    if (slice_is(directive, "else"))
        return true;
    if (slice_is(directive, "if") || slice_is(directive, "elif"))
        return condition_value(macros, line);
    return g_hash_table_contains(macros, slice_name(text_token(&line))) ==
           (slice_is(directive, "ifdef") || slice_is(directive, "elifdef"));
}

int64_t arithmetic_value(CodeText *text)
{
    Evaluation e = {0};
    int64_t value = expression(&e, text, 1);
    return e.has_names ? 0 : value;
}
