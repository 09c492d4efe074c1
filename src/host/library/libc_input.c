// Where a program's input comes from: its arguments, its environment, what it scans, and chance.
#include "host/library/builtin.h"

#include "host/interpret/assignment.h"
#include "host/interpret/unfollowed.h"
#include "host/library/std_strings.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

#include <stdlib.h>

// One string gives one number, however often it is parsed.
static Value run_parse(Machine *m, const Invocation *call)
{
    bool is_class = is_string_class(argument_type(call, 0));
    Value string =
        is_class ? load(m, as_pointer(passed(call, 0)), pointer_type(m), NULL) : data_argument(m, call, 0);
    touch(m, string, number_unknown(), false, call->node);
    invalidate_arguments(m, call, 1, MAY_CHANGE);
    const HostBlock *block = value_block(string);
    if (!block || block->writes || block->kind != BLOCK_UNKNOWN)
        return fresh_result(m, call);
    return value_of_number(opaque_result(m, (Opaque){OPAQUE_PARSED, text_identity(m, string)},
                                         block->contents->freedom, type_interval(call->node->type)));
}

static Value run_getenv(Machine *m, const Invocation *call)
{
    Value text = any_value(m, call->node->type, FREEDOM_LATENT);
    if (text.kind == VALUE_POINTER)
        text.block->contents->presence = opaque_result(
            m, (Opaque){OPAQUE_SETTING, text_identity(m, passed(call, 0))}, FREEDOM_LATENT, (Interval){0, 1});
    return text;
}

// The table of long options is constant, but the flags that it points to are set.
static Value run_getopt(Machine *m, const Invocation *call)
{
    invalidate(m, passed(call, 3), MAY_CHANGE);
    return any_value(m, call->node->type, FREEDOM_LATENT);
}

static void read_number(Machine *m, const Invocation *call, uint32_t index, const IrType *type)
{
    Value slot = passed(call, index);
    if (!type || type->kind != TYPE_INT || type->size == 1 || slot.kind != VALUE_POINTER)
        return;
    Value number = any_value(m, type, FREEDOM_INPUT);
    name_value(m, number, slot.block->type == type ? slot.block->name : NULL);
    store(m, slot, type, number, NULL);
}

static Value run_scanf(Machine *m, const Invocation *call)
{
    Value result = call_unknown_library(m, call);
    for (uint32_t i = 1; i < call->count; i++)
        read_number(m, call, i, argument_type(call, i)->target);
    return result;
}

static Value run_rand(Machine *m, const Invocation *call)
{
    (void)call;
    return value_of_number(new_symbol(m, FREEDOM_INPUT, (Interval){0, RAND_MAX}));
}

const BuiltinRow input_builtins[] = {
    {"atoi atol atoll strtol strtoul strtoll strtoull stoi stol stoul stoll stoull", run_parse},
    {"getenv secure_getenv", run_getenv},
    {"getopt getopt_long getopt_long_only", run_getopt},
    {"scanf", run_scanf},
    {"rand random", run_rand},
    {0},
};
