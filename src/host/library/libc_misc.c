// The rest of the C library that matters: rounding, options, variadic arguments and exits.
#include "host/library/builtin.h"

#include "host/interpret/exit.h"
#include "host/interpret/symbols.h"
#include "host/memory/memory.h"

#include <string.h>

// What is printed with %s is read.
static Value run_print(Machine *m, const Invocation *call)
{
    bool prints_text = is_named(call, "puts") || is_named(call, "fputs");
    for (uint32_t i = 0; i < call->count; i++) {
        const IrNode *format = ir_without_casts(call->written[i]);
        const IrType *target = argument_type(call, i)->target;
        if (format->kind == IR_STRING)
            prints_text |= strstr(format->string->bytes, "%s") && !strstr(format->string->bytes, "%p");
        else if (prints_text && target && target->size == 1)
            touch(m, passed(call, i), number_of(1), false, call->node);
    }
    return fresh_result(m, call);
}

static Value run_round(Machine *m, const Invocation *call)
{
    Number real = number_argument(m, call, 0), whole = number_round_ratio(real, strstr(call->name, "ceil"));
    return real.sum && number_equal(real, whole) ? fresh_integer(m) : value_of_number(whole);
}

static Value run_exit(Machine *m, const Invocation *call)
{
    if (!is_named(call, "exit"))
        m->threads.exit_handlers.count = 0;
    if (value_is_null(argument(m, call, 0)) && !m->weak.before && is_main(m->entry))
        exit_in_order(m, call->node);
    m->control.flow = FLOW_EXIT;
    return unknown_value();
}

// A va_list holds a pointer into a block that has one cell for each further argument.
static Value run_va_start(Machine *m, const Invocation *call)
{
    const Frame *frame = m->frame;
    HostBlock *block = block_new(m, BLOCK_STACK, number_unknown(), NULL, FILL_UNKNOWN);
    LIST_PUSH(&m->arena, &m->memory.live, block);
    for (uint32_t i = frame->function->param_count; i < frame->passed_count; i++)
        put_cell(m, block,
                 (Cell){number_of((int64_t)(i - frame->function->param_count) * POINTER_SIZE), POINTER_SIZE,
                        frame->passed[i].value},
                 NULL);
    store(m, as_pointer(passed(call, 0)), &address_type, pointer_to(block, NULL), NULL);
    return unknown_value();
}

static Value run_va_copy(Machine *m, const Invocation *call)
{
    Value cursor = load(m, as_pointer(passed(call, 1)), &address_type, NULL);
    store(m, as_pointer(passed(call, 0)), &address_type, cursor, NULL);
    return unknown_value();
}

const BuiltinRow misc_builtins[] = {
    {"printf fprintf puts fputs", run_print},
    {"vprintf vfprintf perror fflush fclose fseek rewind va_end", fresh_result},
    {"__builtin_expect", first_argument},
    {"ceil ceilf ceill floor floorf floorl", run_round},
    {"exit _exit quick_exit abort", run_exit},
    {"atexit", run_at_exit},
    {"va_start", run_va_start},
    {"va_copy", run_va_copy},
    {0},
};
