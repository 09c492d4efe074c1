#include "query/clocks.h"

#include "query/syntax.h"
#include "query/words.h"

enum { LONGEST_CLOCK_HELPER = 8 }; // in statements

static bool takes_handles(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->param_count; i++)
        if (ir_element(function->vars[i]->type)->handle)
            return true;
    return false;
}

static bool calls_clock(const IrNode *node)
{
    static const char *const clocks[] = {"clock",        "clock_gettime",           "gettimeofday",
                                         "timespec_get", "QueryPerformanceCounter", NULL};
    const IrFunction *callee = node->kind == IR_CALL && !node->api ? ir_callee(node) : NULL;
    return callee && (g_strv_contains(clocks, callee->name) ||
                      (callee->param_count <= 1 && callee->result->kind != TYPE_VOID &&
                       !takes_handles(callee) && mentions_word(callee->name, WORDS_CLOCK)));
}

bool reads_clock(const IrNode *node)
{
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    return calls_clock(node) ||
           (callee && callee->body && callee->body->count <= LONGEST_CLOCK_HELPER &&
            callee->param_count <= 2 && !takes_handles(callee) &&
            (callee->result->kind != TYPE_VOID || mentions_word(callee->name, WORDS_STOPWATCH_BUTTON)) &&
            find_where(callee->body, calls_clock));
}

bool makes_stopwatch(const IrNode *node)
{
    return node->kind == IR_CONSTRUCT && !node->type->is_library &&
           (node->function ? find_where(node->function->body, calls_clock) != NULL
                           : node->count == 0 && mentions_word(node->type->name, WORDS_STOPWATCH));
}

bool is_sleep(const IrNode *node)
{
    return node->kind == IR_CALL && ir_callee(node) && mentions_word(ir_callee(node)->name, WORDS_SLEEP);
}
