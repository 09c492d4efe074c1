// arg-address: a value in place of its address, the address of an address, or host memory for a buffer.
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/phrases.h"
#include "rules/set_arg.h"

static bool is_lvalue(const IrNode *node)
{
    return node->kind == IR_VAR || node->kind == IR_MEMBER || node->kind == IR_INDEX ||
           node->kind == IR_DEREF;
}

static bool is_sized_as(const SetArg *arg, const IrType *type)
{
    return is_written_at_call(arg->call, arg->size->node) && is_constant(arg->size->node) &&
           number_is(value_number(arg->size->value), type->size);
}

// A typedef of the user's may stand for a pointer in another configuration.
static bool is_plainly_value(const IrType *type)
{
    return type->kind == TYPE_HANDLE ? g_str_has_suffix(type->spelling, api_handles[type->handle].type)
                                     : type->size < sizeof(void *) && !type->is_size_type;
}

static bool has_address(const IrNode *node)
{
    return node && is_lvalue(node) && (node->type->kind == TYPE_HANDLE || node->type->kind == TYPE_INT);
}

static void offer_address(Diagnostic *d, const SetArg *arg)
{
    // Where a helper takes the value itself, its own call lacks the '&'.
    const IrNode *own = ir_without_casts(api_argument(arg->call->site->node, ROLE_ARG_VALUE));
    const IrNode *given = ir_without_casts(arg->value->node),
                 *node = has_address(own) && span_editable(own->span) ? own : given;
    if (!has_address(node) || !site_spelling(arg->call->site, node->span))
        return;
    bool is_safe = node == given && is_written_at_call(arg->call, node) && is_plainly_value(node->type) &&
                   is_sized_as(arg, node->type);
    fix_replace(offer_fix(d, is_safe, "pass its address"), span_before(node->span), "&");
}

static void report_missing(RuleContext *ctx, const SetArg *arg)
{
    const IrNode *node = ir_without_casts(arg->value->node);
    Diagnostic *d = report(ctx, arg->value->span, "%s is given %s itself, where its address is due",
                           slot_phrase(ctx, arg->slot), quoted(ctx, node, "the value"));
    remark(d, "the driver takes it for an address and reads from there, so the call fails or crashes");
    offer_address(d, arg);
}

// A pointer's own bits may be meant for a 64-bit integer, and a `cl_mem *` may hold a handle that was cast.
static bool is_surely_doubled(const SetArg *arg)
{
    const IrType *target = arg->object->type->kind == TYPE_POINTER ? arg->object->type->target : NULL;
    return target && is_written_at_call(arg->call, arg->object) && is_sized_as(arg, target) &&
           (target->handle ? value_is_host_memory(arg->content) : target->size < arg->object->type->size);
}

static void report_doubled(RuleContext *ctx, const SetArg *arg)
{
    const char *object = spelling(ctx, arg->object);
    Diagnostic *d =
        report(ctx, arg->value->span, "%s is given the address of %s, which is already an address",
               slot_phrase(ctx, arg->slot), quoted(ctx, arg->object, "a pointer"));
    note_param(d, arg->slot);
    remark(d, "the kernel gets the pointer's own bits, not what it points to");
    if (object && arg->size->node)
        fix_replace(offer_fix(d, is_surely_doubled(arg), "drop the '&'"),
                    ir_without_casts(arg->value->node)->span, "%s", object);
    else if (object && arg->object->kind == IR_VAR)
        fix_replace(unsafe_fix(d, "pass what it points to"), span_before(arg->object->span), "*");
}

static void report_host_data(RuleContext *ctx, const SetArg *arg)
{
    const IrNode *node = arg->object ? arg->object : ir_without_casts(arg->value->node);
    Diagnostic *d = report(ctx, arg->value->span, "%s takes a memory object, but %s is host memory",
                           slot_phrase(ctx, arg->slot), quoted(ctx, node, "what is passed"));
    note_param(d, arg->slot);
    remark(d, "the driver takes it for a cl_mem, so the call fails or crashes");
    remark(d, "make a buffer of it with clCreateBuffer and CL_MEM_COPY_HOST_PTR, and pass that");
}

// Of a plain or a smart pointer; else NULL.
static const IrType *pointee_of(const IrType *type)
{
    bool is_smart = type->is_library && type->argument_count && g_str_has_suffix(type->name, "_ptr");
    return is_smart ? type->arguments[0] : type->kind == TYPE_POINTER ? type->target : NULL;
}

static bool asks_for_system_svm(RuleContext *ctx, const char *file)
{
    Slice text = source_file(ctx->sources, file);
    return g_strstr_len(text.text, (gssize)text.length, "FINE_GRAIN_SYSTEM");
}

static void check_host_pointer(RuleContext *ctx, const Call *call, const Argument *pointer)
{
    if (!value_is_host_memory(pointer->value) || pointer->value.block->kind == BLOCK_MAPPED ||
        asks_for_system_svm(ctx, call->site->span.file))
        return;
    Diagnostic *d = report_as(ctx, SEVERITY_WARNING, pointer->span, "%s is given %s, which is host memory",
                              slot_phrase(ctx, call_slot(call)), quoted(ctx, pointer->node, "a pointer"));
    note_param(d, call_slot(call));
    remark(d,
           "only a device with fine-grained system SVM can use that; make a cl::Buffer of it, and pass that");
}

// The C++ bindings take any pointer for one to shared virtual memory.
static void check_bindings_pointer(RuleContext *ctx, const Call *call)
{
    const Argument *pointer = call_argument(call, ROLE_SVM_PTR);
    const IrType *target = pointer->node ? pointee_of(pointer->node->type) : NULL;
    if (!target || !target->handle) {
        check_host_pointer(ctx, call, pointer);
        return;
    }
    const char *noun = api_handles[target->handle].noun;
    Diagnostic *d = report(ctx, pointer->span, "%s is given the address of a %s, where the %s itself is due",
                           slot_phrase(ctx, call_slot(call)), noun, noun);
    remark(
        d,
        "setArg takes a pointer for one to shared virtual memory, so the call fails or the kernel crashes");
    const char *object = spelling(ctx, addressed(pointer->node));
    if (object)
        fix_replace(offer_fix(d, is_written_at_call(call, pointer->node), "drop the '&'"), pointer->span,
                    "%s", object);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->id == API_clSetKernelArgSVMPointer && call->through_bindings)
        check_bindings_pointer(ctx, call);
    SetArg arg;
    if (!set_arg_read(&arg, call))
        return;
    switch (set_arg_address_fault(&arg)) {
    case ADDRESS_MISSING:
        report_missing(ctx, &arg);
        break;
    case ADDRESS_DOUBLED:
        report_doubled(ctx, &arg);
        break;
    case ADDRESS_HOST_DATA:
        if (!model_svm(ctx->model, arg.content, NULL)) // that is svm-protocol's
            report_host_data(ctx, &arg);
        break;
    case ADDRESS_FINE:
        break;
    }
}

const Rule rule_arg_address = {
    {"arg-address", "arguments", SEVERITY_ERROR,
     "An argument is passed with one '&' too few or too many, or as host memory", .runs_live = true},
    .on_call = on_call,
};
