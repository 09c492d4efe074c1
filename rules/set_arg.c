// Works out what is passed, from its value and from how it is written.
#include "rules/set_arg.h"

#include "fix/edits.h"
#include "query/syntax.h"
#include "query/types.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <string.h>

static bool takes_by_reference(const SetArg *arg)
{
    return arg->call->through_bindings && !arg->size->node;
}

bool set_arg_read(SetArg *arg, const Call *call)
{
    if (call->function->action != ACTION_SET_ARG)
        return false;
    *arg = (SetArg){call, call_slot(call), call_argument(call, ROLE_ARG_SIZE),
                    call_argument(call, ROLE_ARG_VALUE)};
    if (!arg->size || !arg->value)
        return false;
    Value pointer = arg->value->value;
    arg->content = argument_item(arg->value, 0);
    if (pointer.kind != VALUE_POINTER && pointer.kind != VALUE_UNKNOWN)
        return true;

    arg->object = takes_by_reference(arg) ? arg->value->node : addressed(arg->value->node);
    const IrNode *object = arg->object ? arg->object : addressed(pointer.origin);
    const IrType *type = object && object->type->kind != TYPE_UNKNOWN ? object->type : NULL;
    if (!type && pointer.kind == VALUE_POINTER)
        type = pointer.pointee;
    arg->is_whole =
        type && type->kind != TYPE_ARRAY &&
        (takes_by_reference(arg) || (object && (object->kind == IR_VAR || object->kind == IR_MEMBER)));
    type = ir_element(type);
    if (type && type->size && (type->size > 1 || arg->is_whole))
        arg->host = type;
    return true;
}

HandleKind set_arg_handle(const SetArg *arg)
{
    bool only_begins_with_one = arg->host && arg->host->field_count &&
                                arg->host->size != call_pointer_size(arg->call) &&
                                !number_is(value_number(arg->size->value), call_pointer_size(arg->call));
    if (arg->content.kind == VALUE_HANDLE && arg->content.object && !only_begins_with_one)
        return arg->content.object->kind;
    return arg->host ? arg->host->handle : HANDLE_NONE;
}

uint64_t set_arg_due_size(const SetArg *arg)
{
    const Param *param = arg->slot.param;
    if (!param || param->kind == PARAM_LOCAL)
        return 0;
    if (param->kind != PARAM_VALUE)
        return call_pointer_size(arg->call);
    return param->data ? param->data->size : 0;
}

static bool wants_memory(const SetArg *arg)
{
    const Param *param = arg->slot.param;
    if (param)
        return param->kind == PARAM_BUFFER || param->kind == PARAM_IMAGE;
    const IrNode *measure = value_measure(arg->size->value);
    return measure && measure->measured->handle == HANDLE_MEM;
}

static bool lacks_address(const SetArg *arg)
{
    Value pointer = arg->value->value;
    if (pointer.kind == VALUE_HANDLE)
        return true;
    const IrNode *node = ir_without_casts(arg->value->node);
    if (!node || pointer.kind == VALUE_POINTER || takes_by_reference(arg))
        return false;
    if (value_is_null(pointer))
        return false;
    return node->type->kind == TYPE_HANDLE ||
           (node->type->kind == TYPE_INT && node->type->size < call_pointer_size(arg->call));
}

// The object that is passed is itself a pointer.
static AddressFault pointer_fault(const SetArg *arg)
{
    const IrType *target = arg->host->target;
    const Param *param = arg->slot.param;
    if (target->handle)
        return ADDRESS_DOUBLED;
    if (param && param->kind == PARAM_VALUE) {
        // A 64-bit integer may be meant to carry an address.
        bool may_hold_address = !param->data || (param->data->kind != TYPE_FLOAT &&
                                                 param->data->size == call_pointer_size(arg->call));
        return !may_hold_address && target->size == param->data->size ? ADDRESS_DOUBLED : ADDRESS_FINE;
    }
    if (!wants_memory(arg) || !value_is_host_memory(arg->content))
        return ADDRESS_FINE;
    return arg->content.pointee && arg->content.pointee->handle ? ADDRESS_DOUBLED : ADDRESS_HOST_DATA;
}

// A run knows no types. It knows whether the pointer could be read, and whether it led to a handle.
static AddressFault live_address_fault(const SetArg *arg)
{
    int64_t size, word;
    if (!value_constant(arg->size->value, &size) || size <= 0 || value_is_null(arg->value->value))
        return ADDRESS_FINE;
    if (size <= call_pointer_size(arg->call) && arg->value->item_count == 0)
        return ADDRESS_MISSING;
    return size == call_pointer_size(arg->call) && value_constant(arg->content, &word) && word &&
                   wants_memory(arg)
               ? ADDRESS_HOST_DATA
               : ADDRESS_FINE;
}

AddressFault set_arg_address_fault(const SetArg *arg)
{
    if (arg->slot.param && arg->slot.param->kind == PARAM_LOCAL)
        return ADDRESS_FINE;
    if (lacks_address(arg))
        return ADDRESS_MISSING;
    if (arg->call->is_live)
        return live_address_fault(arg);
    if (!arg->host || set_arg_handle(arg))
        return ADDRESS_FINE;
    if (arg->host->kind == TYPE_POINTER)
        return pointer_fault(arg);
    // An array of 64-bit integers may hold handles.
    const IrType *scalar = scalar_of(arg->host);
    bool is_data = is_number(scalar) && !arg->is_whole &&
                   (scalar->kind == TYPE_FLOAT || scalar->size < call_pointer_size(arg->call));
    bool is_svm = value_block(arg->value->value) && arg->value->value.block->kind == BLOCK_SVM;
    return (is_data || is_std_vector(arg->host)) && wants_memory(arg) && !is_svm ? ADDRESS_HOST_DATA
                                                                                 : ADDRESS_FINE;
}

bool set_arg_passes_struct(const SetArg *arg)
{
    const Param *param = arg->slot.param;
    if (!param || param->kind != PARAM_VALUE || !param->data || param->data->kind != TYPE_RECORD)
        return false;
    return arg->call->is_live ? arg->content.kind != VALUE_HANDLE
                              : arg->host && arg->host->field_count &&
                                    number_is(value_number(arg->size->value), arg->host->size);
}

void fix_argument_type(RuleContext *ctx, Diagnostic *d, const SetArg *arg)
{
    const Param *param = arg->slot.param;
    const char *object = spelling(ctx, arg->object);
    if (!d || !object || !param || !is_number(param->data) || param->kind != PARAM_VALUE ||
        !is_number(arg->host) || param->data->size == 2)
        return;
    const char *type = host_type_for(ctx->arena, param->data);
    const Site *site = site_spelling(arg->call->site, arg->object->span);
    if (takes_by_reference(arg)) {
        // Neither a template's argument nor a functor's parameter would follow the cast.
        const char *call = site == arg->call->site ? spelling(ctx, site->node) : NULL;
        if (call && strstr(call, "setArg("))
            fix_replace(unsafe_fix(d, "convert it to '%s'", type), arg->object->span, "static_cast<%s>(%s)",
                        type, object);
        return;
    }
    if (!site || !arg->size->node || !span_holds(site->span, arg->size->span) || arg->object->kind != IR_VAR)
        return;
    Fix *fix = unsafe_fix(d, "pass a copy of type '%s'", type);
    const char *copy =
        fix_free_name(fix, ctx->sources, site->span, arena_printf(ctx->arena, "%s_arg", object));
    fix_insert(fix, ctx->sources, statement_of(ctx->sources, site->function, site->node),
               arena_printf(ctx->arena, "%s %s = (%s)%s;", type, copy, type, object), NULL);
    fix_replace(fix, arg->size->span, "sizeof(%s)", copy);
    fix_replace(fix, arg->object->span, "%s", copy);
}
