// arg-size: the size of an argument is not the parameter's, or not that of the object passed.
#include "query/syntax.h"
#include "query/types.h"
#include "rules/history.h"
#include "rules/phrases.h"
#include "rules/set_arg.h"

#include <CL/cl.h>

// The `sizeof` that is the whole size, or NULL.
static const IrNode *measure_of(const SetArg *arg)
{
    Value size = arg->size->value;
    bool is_whole = value_measure(size) && number_is(size.number, size.measure->measured->size);
    return is_whole ? size.measure : NULL;
}

static bool is_buffer_length(const SetArg *arg)
{
    const Object *buffer = value_object_of(arg->content, HANDLE_MEM);
    return buffer && number_equal(buffer->memory->size, value_number(arg->size->value));
}

static const char *object_name(RuleContext *ctx, const SetArg *arg)
{
    return quoted(ctx, arg->object, set_arg_handle(arg) ? "the handle" : "the value");
}

static void explain_size(RuleContext *ctx, Diagnostic *d, const SetArg *arg)
{
    const IrNode *measure = measure_of(arg);
    if (!arg->size->node || !arg->host)
        return;
    if (is_buffer_length(arg))
        label(d, "the length of the buffer, not the size of its handle");
    else if (measure && measure->measured->kind == TYPE_POINTER && arg->host->kind != TYPE_POINTER)
        label(d, "the size of a pointer, not of %s", object_name(ctx, arg));
    else if (measure &&
             (measure->measured->size != arg->host->size || measure->measured->kind != arg->host->kind))
        label(d, "the size of '%s', but %s is of type '%s'", type_name(ctx->arena, measure->measured),
              object_name(ctx, arg), type_name(ctx->arena, arg->host));
}

// NULL where no expression here has the right size.
static const char *right_size(RuleContext *ctx, const SetArg *arg)
{
    uint64_t due = set_arg_due_size(arg);
    if (!arg->host || (due && due != arg->host->size))
        return NULL;
    // An unknown kernel most likely takes the low half that it is given, and would refuse the whole.
    if (!due && arg->host->kind == TYPE_INT && !set_arg_handle(arg) &&
        number_exceeds(number_of(arg->host->size), value_number(arg->size->value)))
        return NULL;
    const char *object = arg->object ? spelling(ctx, arg->object) : NULL;
    const Site *site = site_spelling(arg->call->site, arg->size->span);
    if (object && arg->object->type->kind != TYPE_ARRAY && site && span_holds(site->span, arg->object->span))
        return arena_printf(ctx->arena, "sizeof(%s)", object);
    // A size and a pointer from a table are other ones in the next pass.
    if (site && arg->host->handle == HANDLE_MEM && span_holds(site->span, arg->value->span) &&
        !find_kind(arg->size->node, IR_INDEX) && !find_kind(arg->size->node, IR_MEMBER))
        return "sizeof(cl_mem)";
    return NULL;
}

// Whether the written size is wrong, or no better, for any kernel that the call may ever be made for. A
// smaller one may be meant for an integer's low half, and a larger one for the members that follow.
static bool is_wrong_for_any_kernel(const SetArg *arg)
{
    const IrNode *measure = measure_of(arg);
    if (!arg->object || !is_written_at_call(arg->call, arg->object) ||
        !is_written_at_call(arg->call, arg->size->node))
        return false;
    if (number_is(value_number(arg->size->value), arg->host->size) ||
        (measure && measure->measured->kind == TYPE_POINTER && is_constant(arg->size->node)))
        return true;
    // With no kernel in sight, the size may be right and the object wrong.
    if (!arg->slot.param)
        return is_buffer_length(arg);
    bool is_larger = number_exceeds(value_number(arg->size->value), number_of(arg->host->size));
    return arg->host->handle || (is_larger ? arg->object->kind == IR_VAR : arg->host->kind == TYPE_FLOAT);
}

static void offer_size(RuleContext *ctx, Diagnostic *d, const SetArg *arg)
{
    const char *size = arg->size->node ? right_size(ctx, arg) : NULL;
    if (!size) {
        fix_argument_type(ctx, d, arg);
        return;
    }
    bool is_safe = is_wrong_for_any_kernel(arg) && !find_where(arg->size->node, is_update) &&
                   (!has_effects(arg->size->node) || is_buffer_length(arg));
    const char *title = set_arg_handle(arg) ? "use the size of the handle" : "use the size of the value";
    fix_replace(offer_fix(d, is_safe, title), arg->size->span, "%s", size);
}

static void finish(RuleContext *ctx, Diagnostic *d, const SetArg *arg)
{
    if (!d)
        return;
    explain_size(ctx, d, arg);
    note_param(d, arg->slot);
    offer_size(ctx, d, arg);
}

// A bare symbol may be a size that a caller passes on, but a multiple of one is a length.
static bool differs(const SetArg *arg, uint64_t due)
{
    Value size = arg->size->value;
    if (size.kind != VALUE_INT || number_is_unknown(size.number))
        return false;
    if (!size.number.sum)
        return size.number.constant != (int64_t)due;
    bool is_multiple = size.measure && (size.measure->measured->size || !number_atom(size.number));
    return is_buffer_length(arg) ||
           (is_multiple && (set_arg_handle(arg) || (arg->is_whole && is_number(arg->host))));
}

static bool check_against_parameter(RuleContext *ctx, const SetArg *arg)
{
    const Param *param = arg->slot.param;
    uint64_t due = param                                        ? set_arg_due_size(arg)
                   : set_arg_handle(arg) && !arg->call->is_live ? call_pointer_size(arg->call)
                                                                : 0;
    if (!due || !differs(arg, due))
        return false;
    const char *what = param && param->kind == PARAM_VALUE
                           ? param_phrase(ctx, param)
                           : arena_printf(ctx->arena, "%s, whose handle has %u bytes",
                                          param ? param_phrase(ctx, param) : "an OpenCL object",
                                          call_pointer_size(arg->call));
    Number size = arg->size->value.number;
    // The bindings take the size from the value, which a helper's caller may have written.
    Diagnostic *d =
        report(ctx, (arg->size->node ? arg->size : arg->value)->span, "%s is %s, but %s %s passed",
               slot_phrase(ctx, arg->slot), what, bytes_phrase(ctx, size), number_is(size, 1) ? "is" : "are");
    finish(ctx, d, arg);
    remark_fails_with(d, CL_INVALID_ARG_SIZE);
    if (value_is_null(arg->value->value))
        remark(d, "a size with no value is for a __local parameter");
    return true;
}

// Neighbours in an array of integers may be the parts of a wider one. Unsigned ones mostly are.
static bool joins_words(const SetArg *arg, const IrNode *measure, int64_t size)
{
    return !arg->is_whole && arg->host->kind == TYPE_INT && measure->measured->kind == TYPE_INT &&
           size > (int64_t)arg->host->size;
}

// Whether the integer is known to need more than its low bytes, or comes straight from an input that can.
static bool needs_more_bytes(const SetArg *arg, int64_t bytes)
{
    if (bytes < 1 || bytes >= (int64_t)sizeof(int64_t))
        return false;
    const IrType *due = arg->slot.param ? arg->slot.param->data : NULL;
    int64_t half = INT64_C(1) << (8 * bytes - 1), most = due && due->is_signed ? half - 1 : half - 1 + half;
    Number value = value_number(arg->content);
    const Atom *atom = number_atom(value);
    return number_exceeds(value, number_of(most)) || number_exceeds(number_of(-half), value) ||
           (atom && atom->kind == ATOM_SYMBOL && atom->freedom == FREEDOM_INPUT &&
            atom->interval.high > half - 1 + half);
}

static bool check_against_object(RuleContext *ctx, const SetArg *arg)
{
    int64_t size, room;
    if (!value_constant(arg->size->value, &size))
        return false;
    const IrNode *measure = measure_of(arg);
    // A vector may be meant to span several members or elements.
    bool is_one_number = is_number(arg->host) && (arg->is_whole || arg->object) && measure &&
                         (is_number(measure->measured) || measure->measured->kind == TYPE_POINTER ||
                          measure->measured->handle) &&
                         (!arg->slot.param || is_number(arg->slot.param->data)) &&
                         (arg->host->is_signed || !joins_words(arg, measure, size));
    if (is_one_number)
        room = arg->host->size;
    else if (!number_constant(value_room(arg->value->value), &room) || room <= 0)
        return false;
    if (size == room || (size < room && !is_one_number))
        return false;

    bool is_lucky = size < room && arg->host->kind == TYPE_INT;
    bool may_be_meant = is_one_number && joins_words(arg, measure, size) &&
                        !number_exceeds(number_of(size), value_room(arg->value->value));
    Severity severity = may_be_meant || (is_lucky && !needs_more_bytes(arg, size)) ? SEVERITY_ADVICE
                        : is_lucky                                                 ? SEVERITY_WARNING
                                                                                   : SEVERITY_ERROR;
    Diagnostic *d = report_as(ctx, severity, arg->size->span, "%s is given %s of %s, which has %s",
                              slot_phrase(ctx, arg->slot), bytes_phrase(ctx, number_of(size)),
                              object_name(ctx, arg), bytes_phrase(ctx, number_of(room)));
    finish(ctx, d, arg);
    remark(d, is_lucky      ? "this works only while the value is small, and on a little-endian host"
              : size < room ? "the kernel gets a part of its bits, which make another number"
                            : "the call reads past its end, and either fails or passes on what lies there");
    return true;
}

static bool measures_another_thing(const SetArg *arg, const IrNode *measure)
{
    const IrType *measured = measure->measured, *host = arg->host;
    const IrNode *operand = ir_without_casts(ir_child(measure, 0));
    if (operand && operand->kind == IR_ADDRESS)
        return true;
    if (host->kind == TYPE_POINTER || host->is_size_type || measured->is_size_type)
        return false;
    if (measured->kind == TYPE_POINTER)
        return measured->target->kind != TYPE_VOID && (host->handle || is_number(host));
    if (set_arg_handle(arg))
        return host->handle && is_number(measured);
    return is_number(host) &&
           (measured->handle || (is_number(measured) && measured->kind != host->kind && arg->slot.param &&
                                 arg->slot.param->data && arg->slot.param->data->kind == host->kind));
}

static void check_luck(RuleContext *ctx, const SetArg *arg)
{
    const IrNode *measure = measure_of(arg);
    if (!measure || !arg->size->node || !arg->host || arg->host->size != measure->measured->size ||
        !measures_another_thing(arg, measure))
        return;
    // A handle is a pointer, so no platform will ever tell the two sizes apart.
    bool always_works = arg->host->kind == TYPE_HANDLE && measure->measured->kind == TYPE_POINTER;
    Diagnostic *d = report_as(ctx, always_works ? SEVERITY_ADVICE : SEVERITY_WARNING, arg->size->span,
                              "the size of %s measures something other than %s", slot_phrase(ctx, arg->slot),
                              object_name(ctx, arg));
    finish(ctx, d, arg);
    remark(d, "it works only because both have %s", bytes_phrase(ctx, number_of(arg->host->size)));
}

static void on_call(RuleContext *ctx, const Call *call)
{
    SetArg arg;
    if (!set_arg_read(&arg, call) || set_arg_address_fault(&arg) || set_arg_passes_struct(&arg))
        return;
    const Param *param = arg.slot.param;
    if (param &&
        (param->kind == PARAM_LOCAL || (param->kind != PARAM_BUFFER && value_is_null(arg.value->value))))
        return;
    if (!check_against_parameter(ctx, &arg) && !check_against_object(ctx, &arg))
        check_luck(ctx, &arg);
}

const Rule rule_arg_size = {
    {"arg-size", "arguments", SEVERITY_ERROR,
     "An argument's size is not its parameter's, or measures the wrong thing", .runs_live = true},
    .on_call = on_call,
};
