// One OpenCL call: its arguments go to the model, and what the model made of them comes back into memory.
#include "host/opencl/api_call.h"

#include "host/interpret/assignment.h"
#include "host/interpret/symbols.h"
#include "host/interpret/unfollowed.h"
#include "host/library/registry.h"
#include "host/library/threads.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/opencl/api_arguments.h"
#include "host/opencl/callbacks.h"
#include "host/opencl/counting.h"
#include "host/opencl/device_search.h"
#include "host/opencl/status.h"
#include "model/kernel.h"

#include <CL/cl.h>

// Mixed into a place, this has a call judged apart from the other paths through it.
enum { UNMATCHED_SALT = 2 };

static void name_after_variable(Machine *m, Value value, Value out)
{
    // An event may also go by the name of the array or the wrapper that it is in.
    const IrVar *var = out.kind == VALUE_POINTER ? out.block->var : NULL;
    if (var && (is_scalar(var->type) || (value.kind == VALUE_HANDLE && value.object->kind == HANDLE_EVENT)))
        name_value(m, value, out.block->name);
}

static void store_handles(Machine *m, const Call *call, const Argument *out, ApiRole role, Status *status)
{
    const IrType *type = handle_type(m, api_roles[role].handle);
    if (api_roles[role].count && !number_is(call_number(call, api_roles[role].count), out->item_count))
        fill_memory(m, out->value, number_unknown(), FILL_UNKNOWN, NULL);
    for (uint32_t i = 0; i < out->item_count; i++) {
        Value handle = out->items[i];
        if (handle.kind == VALUE_HANDLE && !handle.object->handle_references)
            track_new_object(m, handle.object, status);
        name_after_variable(m, handle, out->value);
        handle.origin = call->site->node;
        store(m, pointer_plus(out->value, number_of((int64_t)i * pointer_size(m))), type, handle,
              call->site->node);
    }
}

static void store_number(Machine *m, Value pointer, const IrType *type, Value value)
{
    name_after_variable(m, value, pointer);
    store(m, pointer, type, value, NULL);
}

static Value fresh_count(Machine *m, const Call *call)
{
    Number count = number_symbol(
        m->symbols.numbers,
        (Atom){.freedom = FREEDOM_GUESS, .interval = interval_from(1), .tag = call->site->node});
    return (Value){VALUE_INT, .number = count, .origin = call->site->node};
}

// A device always gives the same answer. Those of other objects follow from what the program did to them.
static Number answer_of(Machine *m, const Call *call, const IrType *type)
{
    const Object *device = call->function->id == API_clGetDeviceInfo ? call_handle(call, ROLE_DEVICE) : NULL;
    Opaque question = {OPAQUE_ANSWER, device ? number_of((intptr_t)device) : number_unknown(),
                       call_number(call, ROLE_INFO_NAME)};
    return opaque_result(m, question, FREEDOM_LATENT, type_interval(type));
}

static void store_answer(Machine *m, const Call *call, Value pointer)
{
    Number size = call_number(call, ROLE_INFO_SIZE);
    bool is_scalar_variable = pointer.kind == VALUE_POINTER && pointer.pointee && pointer.pointee->size > 1 &&
                              !number_exceeds(size, number_of((int64_t)pointer.pointee->size)) && !size.sum;
    fill_memory(m, pointer, is_scalar_variable ? number_of((int64_t)pointer.pointee->size) : size,
                FILL_UNKNOWN, NULL);
    if (call->result.kind == VALUE_HANDLE)
        store(m, pointer, handle_type(m, call->result.object->kind), call->result, NULL);
    else if (call->result.kind == VALUE_INT)
        store(m, pointer, size_type(m), call->result, NULL);
    else if (is_scalar_variable && pointer.pointee->kind == TYPE_INT)
        store(m, pointer, pointer.pointee,
              (Value){VALUE_INT, .number = answer_of(m, call, pointer.pointee), .origin = call->site->node},
              NULL);
}

static void store_output(Machine *m, const Call *call, int index, Status *status)
{
    ApiRole role = call->function->roles[index];
    const Argument *out = &call->arguments[index];
    if (role == ROLE_USER_DATA)
        invalidate(m, out->value, MAY_DO_ANYTHING);
    if (value_is_null(out->value))
        return;
    if (api_roles[role].shape == SHAPE_HANDLES_OUT)
        store_handles(m, call, out, role, status);
    else if (role == ROLE_COUNT_OUT)
        store_number(m, out->value, &status_type, fresh_count(m, call));
    else if (api_roles[role].shape == SHAPE_SIZE_OUT)
        store_number(m, out->value, size_type(m), fresh_count(m, call));
    else if (role == ROLE_INFO_VALUE)
        store_answer(m, call, out->value);
    else if (role == ROLE_OTHER_OUT)
        invalidate(m, out->value, MAY_CHANGE);
    else if (role == ROLE_DST_HOST)
        fill_memory(m, out->value, call_number(call, ROLE_SIZE), FILL_UNKNOWN, NULL);
}

// From now on a device may change the memory at any time.
static void share_with_device(Machine *m, Value pointer)
{
    if (pointer.kind != VALUE_POINTER)
        return;
    block_adopt(m, pointer.block);
    uint64_t writes = pointer.block->writes;
    invalidate(m, pointer, MAY_CHANGE);
    pointer.block->writes = writes;
    // A field that is shared does not make the whole struct so.
    const IrType *type = pointer.block->type;
    pointer.block->contents->is_volatile |= !type || type->kind != TYPE_RECORD || type == pointer.pointee;
}

static void store_outputs(Machine *m, const Call *call, Status *status)
{
    // To wait for the event of a failed call is to miss the status, which has a rule of its own.
    if (call->status != 0) {
        fill_memory(m, call_value(call, ROLE_EVENT_OUT), number_of(pointer_size(m)), FILL_UNKNOWN, NULL);
        // So has to go by the count of a list that was not filled.
        if (value_block(call_value(call, ROLE_COUNT_OUT)))
            fill_memory(m, call_value(call, ROLE_DEVICES_OUT), number_unknown(), FILL_UNKNOWN, NULL);
        return;
    }
    for (int index = 0; call->function->roles[index]; index++)
        store_output(m, call, index, status);
    if (call_bits(call, ROLE_MEM_FLAGS) & CL_MEM_USE_HOST_PTR)
        share_with_device(m, call_value(call, ROLE_HOST_PTR));
}

static Value result_of(Machine *m, const Call *call, Status *status)
{
    Value result = call->result;
    if (result.kind == VALUE_HANDLE)
        track_new_object(m, result.object, status);
    if (result.kind == VALUE_POINTER && !result.block->contents) {
        share_with_device(m, result);
        result.block->contents->status = call->function->action == ACTION_MAP ? status : NULL;
    }
    if (result.kind == VALUE_UNKNOWN && call->function->result == RESULT_POINTER)
        return fresh_value(m, pointer_type(m));
    return result;
}

static Value status_value(Machine *m, const Call *call, Status *status)
{
    Value value = {VALUE_INT, .status = status, .origin = call->site->node};
    if (call->site == m->calls.search.query)
        value.number = number_of(CL_DEVICE_NOT_FOUND);
    else if (call->status != 0)
        value.number = new_symbol(m, FREEDOM_GUESS, (Interval){INT16_MIN, -1});
    return value;
}

// After a supposed failure only the clean-up is of interest: a program that carries on regardless would
// break every rule.
static bool cleans_up(const ApiFunction *function)
{
    ApiAction action = function->action;
    return action == ACTION_RELEASE || action == ACTION_QUERY || action == ACTION_WAIT ||
           action == ACTION_UNMAP || function->id == API_clSVMFree || function->id == API_clFlush;
}

static void note_reach(Machine *m, Call *call, Site *site)
{
    reach_call(m->world->reach, site->node);
    if (call->function->action != ACTION_SET_ARG && call->function->action != ACTION_LAUNCH)
        return;
    identify_kernel(m, call);
    if (m->world->observer.observe)
        count_site(m, call, site);
    // A path that does not know which kernel this is has no say against one that does, but the reverse holds.
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    uint64_t apart = hash_mix(site->place, UNMATCHED_SALT);
    if (!kernel || (!kernel->kernel->signature && !kernel->kernel->name))
        site->place = apart;
    else if (m->world->observer.observe)
        evidence_visit(m->world->evidence, apart);
}

// A failure of the bindings shows in no test, but goes straight to a handler. The first after each new object
// is tried.
static void consider_exception(Machine *m, const Call *call)
{
    if (!call->through_bindings || !m->control.handler || !m->frame->function->unit->uses_exceptions ||
        cleans_up(call->function))
        return;
    if (call->status != 0) {
        m->control.flow = FLOW_EXIT;
        m->control.is_thrown = true;
    } else if (m->calls.made_before_exit != m->handles.made.count + 1) {
        m->calls.made_before_exit = m->handles.made.count + 1;
        explorer_suppose_failure(m->world->explorer, call->site->node, 0, call->site->place);
    }
}

Value perform_request(Machine *m, const ApiRequest *request)
{
    const ApiFunction *function = request->function;
    bool is_regardless = has_failed(m) && !cleans_up(function);
    if (is_regardless && !m->calls.carries_on && is_running(m))
        m->control.flow = FLOW_STOP;
    m->calls.carries_on &= function->action == ACTION_CREATE;
    if (has_ended(m))
        return unknown_value();

    Site *site = site_at(m, request->node);
    site->place = hash_mix(site->place, (uint64_t)function->id << 32 | request->ordinal);
    Call call = {function, site, .through_bindings = request->through_bindings,
                 .pointer_size = pointer_size(m)};
    read_arguments(m, &call, request->arguments);
    note_reach(m, &call, site);
    Status *status = status_new(m, site);
    call.status = explorer_fails_at(m->world->explorer, site->place) ? -1 : 0;
    call.thread = calling_thread(m);
    note_device_query(m, &call);
    Value host = call_value(&call, ROLE_HOST_PTR);
    if (call_argument(&call, ROLE_CALLBACK))
        note_callback(m, call_value(&call, ROLE_CALLBACK));
    emit(m, (Step){STEP_CALL, site, .call = &call});
    if (is_regardless && !m->calls.carries_on)
        m->control.flow = FLOW_STOP;
    if (call.status != 0 && !has_failed(m)) {
        m->calls.failed_place = site->place;
        m->calls.failed_map = function->action == ACTION_MAP ? site : NULL;
        evidence_fail(m->world->evidence, site, function->name);
    }
    m->budget.steps_left -= API_MAX_PARAMS;

    // The model gives up on a host pointer that an extension may give another meaning.
    if (host.kind != call_value(&call, ROLE_HOST_PTR).kind)
        invalidate(m, host, MAY_DO_ANYTHING);
    store_outputs(m, &call, status);
    consider_exception(m, &call);
    if (function->result == RESULT_STATUS)
        return status_value(m, &call, status);
    store(m, call_value(&call, ROLE_STATUS_OUT), &status_type, status_value(m, &call, status), NULL);
    return call.status == 0 ? result_of(m, &call, status) : (Value){VALUE_INT, .origin = site->node};
}

Value call_api(Machine *m, const ApiFunction *function, const Invocation *call)
{
    if (call->count != api_param_count(function)) {
        invalidate_arguments(m, call, 0, MAY_DO_ANYTHING);
        return fresh_result(m, call);
    }
    ApiRequest request = {function, call->node};
    for (uint32_t i = 0; i < call->count; i++)
        request.arguments[i] = call->arguments[i];
    return is_running(m) ? perform_request(m, &request) : unknown_value();
}

void count_reference(Machine *m, const ApiFunction *function, Object *object, const IrNode *at)
{
    if (function)
        perform_request(m,
                        &(ApiRequest){function, at, {{value_of_object(object)}}, .through_bindings = true});
}
