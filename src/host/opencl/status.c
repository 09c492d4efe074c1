// Knows a call that is meant to fail by what its status is compared with, or by the `try` around it.
#include "host/opencl/status.h"

#include "query/syntax.h"
#include "query/words.h"

#include <CL/cl.h>

enum { LONGEST_TRIAL = 2 }; // the call, and a complaint that it did not throw

Status *status_new(Machine *m, const Site *site)
{
    Status status = {site->node, site->function, site->place, m->handles.made.count,
                     .previous = m->calls.statuses};
    return m->calls.statuses = arena_copy(&m->arena, &status, sizeof status);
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

static bool is_continue(const IrNode *node)
{
    return node->kind == IR_CONTINUE;
}

static bool misses_failure(const IrNode *node)
{
    return node->kind == IR_STRING && mentions_word(node->string->bytes, WORDS_FAILURE_WAS_DUE);
}

bool is_refused_on_purpose(const Status *status)
{
    return is_meant_to_fail(status) && status->expected_error < CL_OUT_OF_HOST_MEMORY;
}

static bool is_message(const IrNode *statement)
{
    if (statement && statement->kind == IR_BLOCK) {
        for (uint32_t i = 0; i < statement->count; i++)
            if (!is_message(statement->children[i]))
                return false;
        return statement->count;
    }
    const IrFunction *callee = statement && statement->kind == IR_CALL ? ir_callee(statement) : NULL;
    return callee && callee->is_library &&
           (mentions_word(callee->name, WORDS_PRINT) || g_str_has_suffix(callee->name, "<<"));
}

bool forgets_to_leave(const Status *status)
{
    const ApiFunction *api = status->call->kind == IR_CALL ? status->call->api : NULL;
    if (!status->is_only_printed || !api || api->result == RESULT_STATUS)
        return false;
    const Status *tested = status->previous;
    while (tested && !tested->is_required && !tested->is_only_printed)
        tested = tested->previous;
    return api->action == ACTION_MAP ||
           (tested && tested->is_required && tested->function == status->function);
}

void note_failure_branch(Machine *m, Status *status, const IrNode *failure)
{
    status->is_only_printed = is_message(failure);
    m->calls.carries_on |= status->place == m->calls.failed_place && forgets_to_leave(status);
}

void note_status_branch(const Machine *m, Status *status, const IrNode *success, const IrNode *failure)
{
    uint32_t flags = flags_of(m, failure);
    bool makes_kernel =
        status->call->kind == IR_CALL && status->call->api && status->call->api->id == API_clCreateKernel;
    status->must_fail |= !(flags_of(m, success) & EFFECT_OPENCL) && find_where(success, misses_failure);
    status->is_only_printed = is_message(failure);
    status->is_required |= flags & (EFFECT_ENDS_PROGRAM | EFFECT_RETURNS);
    status->is_optional |=
        makes_kernel && m->frame->loop &&
        (flags_of(m, success) & EFFECT_OPENCL || (failure && find_where(failure, is_continue)));
}

// The null is the map's own, or one that the function around the map returns in its place.
void note_null_access(Machine *m, Value pointer, const IrNode *at)
{
    const Site *map = m->calls.failed_map;
    if (!map || !value_is_null(pointer) || m->weak.before || !pointer.origin ||
        !holds_node(map->function->body, pointer.origin) ||
        (pointer.origin != map->node && m->frame->function == map->function))
        return;
    emit(m, (Step){STEP_NULL_ACCESS, site_at(m, at), .failed = map});
    m->control.flow = FLOW_STOP;
}

// A test makes a bad call on purpose, and expects one error code and nothing else, or any failure.
void excuse_expected_failures(const Machine *m)
{
    for (const Status *status = m->calls.statuses; status; status = status->previous)
        if (status->must_fail || is_meant_to_fail(status))
            evidence_excuse(m->world->evidence, status->place,
                            is_meant_to_fail(status) ? (int)status->expected_error : 0);
        else if (status->is_optional && !status->is_required && !has_failed(m))
            evidence_excuse(m->world->evidence, status->place, CL_INVALID_KERNEL_NAME);
}

// `try { call(); abort(); } catch (...) {}`
static bool fails_unless_thrown(const Machine *m, const IrNode *body)
{
    const IrNode *last = body->count > 1 ? body->children[body->count - 1] : NULL;
    int64_t code;
    if (last && last->kind == IR_RETURN)
        return is_main(m->frame->function) && literal_value(ir_child(last, 0), &code) && code != 0;
    return (flags_of(m, last) & (EFFECT_ENDS_PROGRAM | EFFECT_OPENCL)) == EFFECT_ENDS_PROGRAM;
}

// A test that gives one call a `try` of its own, and goes on after it, means that call to fail.
static bool expects_exception(const Machine *m, const IrNode *node)
{
    uint32_t handler = flags_of(m, ir_child(node, 1));
    bool goes_on = !(handler & (EFFECT_ENDS_PROGRAM | EFFECT_RETURNS));
    return node->children[0]->count <= LONGEST_TRIAL &&
           (fails_unless_thrown(m, node->children[0]) || (goes_on && is_test(m->frame->function)));
}

void excuse_expected_exceptions(const Machine *m, const IrNode *trial, const Status *before)
{
    if (m->calls.statuses == before || !expects_exception(m, trial))
        return;
    // A `try` around a whole run only reports, unless it goes on to complain that nothing was thrown.
    const IrNode *body = trial->children[0];
    bool complains = body->count == LONGEST_TRIAL && !(flags_of(m, body->children[1]) & EFFECT_OPENCL);
    for (const Status *status = m->calls.statuses; status != before; status = status->previous)
        if (find_node(trial, is_node, status->call) || (complains && !is_main(m->frame->function)))
            evidence_excuse(m->world->evidence, status->place, 0);
}
