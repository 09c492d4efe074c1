// Knows a call that is meant to fail by what its status is compared with, or by the `try` around it.
#include "host/opencl/status.h"

#include "query/syntax.h"

#include <CL/cl.h>

enum { LONGEST_TRIAL = 2 }; // the call, and a complaint that it did not throw

Status *status_new(Machine *m, const Site *site)
{
    Status status = {site->node, site->place, m->made.count, .previous = m->statuses};
    return m->statuses = arena_copy(&m->arena, &status, sizeof status);
}

void note_status_test(Value status, Value other)
{
    if (!status.status || status.origin != status.status->call || other.number.sum)
        return;
    Status *tested = status.status;
    bool is_second_error = tested->expected_error && tested->expected_error != other.number.constant;
    if (other.number.constant < 0 && !is_second_error)
        tested->expected_error = other.number.constant;
    else
        tested->is_tested_for_success = true;
}

bool is_refused_on_purpose(const Status *status)
{
    return is_meant_to_fail(status) && status->expected_error < CL_OUT_OF_HOST_MEMORY;
}

// A test makes a bad call on purpose, and expects one error code and nothing else, or any failure.
void excuse_expected_failures(const Machine *m)
{
    for (const Status *status = m->statuses; status; status = status->previous)
        if (status->must_fail || is_meant_to_fail(status))
            checker_excuse(m->checker, status->place,
                           is_meant_to_fail(status) ? (int)status->expected_error : 0);
}

// `try { call(); abort(); } catch (...) {}`
static bool fails_unless_thrown(const Machine *m, const IrNode *body)
{
    const IrNode *last = body->count > 1 ? body->children[body->count - 1] : NULL;
    int64_t code;
    if (last && last->kind == IR_RETURN)
        return is_main(m->frame->function) && literal_value(ir_child(last, 0), &code) && code != 0;
    return (flags_of(m, last) & (TRAIT_ENDS_PROGRAM | TRAIT_OPENCL)) == TRAIT_ENDS_PROGRAM;
}

// A test that gives one call a `try` of its own, and goes on after it, means that call to fail.
static bool expects_exception(const Machine *m, const IrNode *node)
{
    uint32_t handler = flags_of(m, ir_child(node, 1));
    bool goes_on = !(handler & (TRAIT_ENDS_PROGRAM | TRAIT_RETURNS));
    return node->children[0]->count <= LONGEST_TRIAL &&
           (fails_unless_thrown(m, node->children[0]) || (goes_on && is_test(m->frame->function)));
}

void excuse_expected_exceptions(const Machine *m, const IrNode *trial, const Status *before)
{
    if (!m->checker || m->statuses == before || !expects_exception(m, trial))
        return;
    for (const Status *status = m->statuses; status != before; status = status->previous)
        if (find_node(trial, is_node, status->call))
            checker_excuse(m->checker, status->place, 0);
}
