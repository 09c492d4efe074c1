// handle-cast: a handle used as data, data used as a handle, or one kind of handle used as another.
#include "fix/edits.h"
#include "model/host_block.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/handles/wording.h"
#include "rules/history.h"
#include "rules/operands.h"
#include "rules/phrases.h"

#include <CL/cl.h>
#include <string.h>

static const IrVar *queue_among(const IrVar *const *vars, uint32_t count, const IrNode *use,
                                const IrVar *found)
{
    for (uint32_t index = 0; index < count; index++) {
        const IrVar *var = vars[index];
        if (var->type->kind == TYPE_HANDLE && var->type->handle == HANDLE_QUEUE &&
            var->span.file == use->span.file && var->span.begin < use->span.begin)
            found = var;
    }
    return found;
}

// The queue that was declared last before `use`, or NULL.
static const IrVar *queue_at(const IrFunction *function, const IrNode *use)
{
    const IrVar *global =
        queue_among(function->unit->globals.items, function->unit->globals.count, use, NULL);
    return queue_among(function->vars, function->var_count, use, global);
}

static void offer_transfer(RuleContext *ctx, Diagnostic *d, const IrNode *call, const IrNode *operand)
{
    bool is_read = ir_without_casts(call->children[2]) == operand;
    const IrNode *host = call->children[is_read ? 1 : 2];
    const IrVar *queue = queue_at(ctx->site->function, call);
    const char *buffer = spelling(ctx, operand), *data = spelling(ctx, host);
    Slice size = source_slice(ctx->sources, call->children[3]->span);
    if (!queue || !buffer || !data || !size.length || ir_without_casts(host)->type->kind == TYPE_HANDLE ||
        !may_call_api(ctx->sources, ctx->site->function,
                      is_read ? API_clEnqueueReadBuffer : API_clEnqueueWriteBuffer))
        return;
    Fix *fix = unsafe_fix(d, is_read ? "read the buffer" : "write the buffer");
    fix_replace(fix, call->span, "clEnqueue%sBuffer(%s, %s, CL_TRUE, 0, %.*s, %s, 0, NULL, NULL)",
                is_read ? "Read" : "Write", queue->name, buffer, (int)size.length, size.text, data);
}

static void report_freed(RuleContext *ctx, const HandleMisuse *misuse, const IrNode *operand, bool can_fix)
{
    const Object *object = misuse->value.object;
    const ApiFunction *release = api_handles[object->kind].release;
    const char *handle = spelling(ctx, operand);
    Diagnostic *d = report(ctx, operand->span, "the handle of %s is given to %s, but it is the driver's",
                           object_phrase(ctx, object), misuse->function);
    note_made(ctx, d, object);
    remark(d, "this corrupts the heap, and releases nothing");
    if (release && handle && can_fix && may_call_api(ctx->sources, ctx->site->function, release->id))
        fix_replace(unsafe_fix(d, "release it"), ctx->site->node->span, "%s(%s)", release->name, handle);
}

// A helper that takes a cl_mem and misuses it is at fault. Where it takes any pointer, its caller is.
static const IrNode *operand_at_fault(const IrNode *call, const HandleMisuse *misuse)
{
    const IrNode *found = ir_without_casts(misuse->operand);
    for (uint32_t index = call->count; index-- > 0;) {
        const IrNode *argument = ir_without_casts(call->children[index]);
        if (call->children[index] == misuse->operand)
            return argument;
        if (argument && argument->type->kind == TYPE_HANDLE)
            found = argument;
    }
    return found;
}

static void report_as_data(RuleContext *ctx, const HandleMisuse *misuse)
{
    const Object *object = misuse->value.object;
    const IrNode *call = ctx->site->node, *operand = operand_at_fault(call, misuse);
    bool can_fix = operand->type->kind == TYPE_HANDLE && span_holds(call->span, operand->span) &&
                   operand->span.begin > call->span.begin &&
                   statement_of(ctx->sources, ctx->site->function, call).node == call;
    if (call->kind == IR_DELETE || g_str_has_suffix(misuse->function, "free")) {
        report_freed(ctx, misuse, operand, can_fix);
        return;
    }
    Diagnostic *d = report(ctx, operand->span, "the handle of %s is given to %s as if it were the data",
                           object_phrase(ctx, object), misuse->function);
    explain_as_record(ctx, d, object->kind, object);
    if (object->kind == HANDLE_MEM && can_fix && call->count == 4 &&
        (strstr(misuse->function, "memcpy") || strstr(misuse->function, "memmove")))
        offer_transfer(ctx, d, call, operand);
}

static void report_other_kind(RuleContext *ctx, Span span, const Object *object, HandleKind wanted,
                              const Call *call)
{
    Diagnostic *d = report(ctx, span, "%s is a %s, but is used as a %s", object_phrase(ctx, object),
                           api_handles[object->kind].type, api_handles[wanted].type);
    note_made(ctx, d, object);
    remark_on_invalid(d, call, wanted);
}

static void on_misuse(RuleContext *ctx, const HandleMisuse *misuse)
{
    const IrNode *node = ctx->site->node;
    // Of a shifted handle, handle-arithmetic has spoken.
    if (misuse->value.is_shifted || is_in_driver(ctx->site))
        return;
    if (misuse->kind == MISUSE_AS_DATA)
        report_as_data(ctx, misuse);
    else if (misuse->kind == MISUSE_CAST)
        report_other_kind(ctx, node->span, misuse->value.object, node->type->handle, NULL);
}

static bool is_cast_to(const IrNode *node, const void *kind)
{
    return node->kind == IR_CAST && node->type->kind == TYPE_HANDLE &&
           node->type->handle == *(const HandleKind *)kind && ir_without_casts(node)->kind != IR_INT;
}

// A written cast is reported where it stands.
static bool may_come_from_cast(const Site *site, HandleKind kind)
{
    for (; site && site->function; site = site->caller)
        if (find_node(site->function->body, is_cast_to, &kind))
            return true;
    return false;
}

static void report_memory(RuleContext *ctx, const Call *call, const Operand *operand, HandleKind wanted)
{
    const HostBlock *block = operand->value.block;
    Diagnostic *d = report(ctx, operand->argument->span, "a pointer to %s is given to %s as a %s",
                           block_phrase(ctx, block), call->function->name, api_handles[wanted].type);
    note_block(ctx, d, block);
    remark_on_invalid(d, call, wanted);
    const IrNode *variable = addressed(operand->argument->node);
    if (!operand->argument->item_count && variable && variable->type->handle == wanted) {
        const char *handle = spelling(ctx, variable);
        if (handle)
            fix_replace(unsafe_fix(d, "pass the handle itself"), operand->argument->span, "%s", handle);
    } else if (wanted == HANDLE_MEM && block->kind == BLOCK_SVM) {
        remark(d, "shared virtual memory has calls of its own, such as clSetKernelArgSVMPointer");
    } else if (wanted == HANDLE_MEM) {
        remark(d,
               "a cast makes no buffer: clCreateBuffer does, from this memory with CL_MEM_COPY_HOST_PTR or\n"
               "CL_MEM_USE_HOST_PTR");
    }
}

static void report_number(RuleContext *ctx, const Call *call, const Operand *operand, HandleKind wanted)
{
    const char *name = call->function->name, *type = api_handles[wanted].type;
    Span span = operand->argument->span;
    Diagnostic *d = call->is_live ? report(ctx, span, "%s is given a %s that no OpenCL call made", name, type)
                                  : report(ctx, span, "the number %" PRId64 " is given to %s as a %s",
                                           operand->value.number.constant, name, type);
    remark_on_invalid(d, call, wanted);
    remark(d, "a handle is neither an index nor an address: only an OpenCL call can give one");
}

// A release and an event have rules of their own. Where earlier code might have set the handle, the path may
// be one on which that failed.
static void check_unset(RuleContext *ctx, const Call *call, const Operand *operand, HandleKind wanted)
{
    if (call->function->action == ACTION_RELEASE || wanted == HANDLE_EVENT ||
        !is_first_mention(operand->argument->node))
        return;
    Diagnostic *d = report(ctx, operand->argument->span, "%s is given a %s that was never set",
                           call->function->name, api_handles[wanted].type);
    remark_on_invalid(d, call, wanted);
    if (!operand->wanted)
        remark(d, "the handle is copied now, not at the launch; make the object first");
}

// A kernel argument is meant as a handle where the variable that holds it has a handle's type.
static HandleKind kind_meant(const Operand *operand)
{
    const IrNode *node = ir_without_casts(operand->argument->node);
    const IrType *held = node && node->type->kind == TYPE_POINTER ? node->type->target : NULL;
    return operand->wanted ? operand->wanted : held && held->kind == TYPE_HANDLE ? held->handle : HANDLE_NONE;
}

static void check_operand(RuleContext *ctx, const Call *call, const Operand *operand)
{
    HandleKind wanted = kind_meant(operand);
    const Object *object = value_object(operand->value);
    const HostBlock *block = value_block(operand->value);
    int64_t number;
    if (!wanted)
        return;
    if (object && object->kind != wanted && !may_come_from_cast(call->site, wanted))
        report_other_kind(ctx, operand->argument->span, object, wanted, call);
    else if (operand->value.kind == VALUE_UNSET)
        check_unset(ctx, call, operand, wanted);
    else if (block && block->kind != BLOCK_UNKNOWN)
        report_memory(ctx, call, operand, wanted);
    // In a run, an address that the driver accepts may come from an extension's call, which is not recorded.
    else if (value_constant(operand->value, &number) && number != 0 && (!call->is_live || call->status != 0))
        report_number(ctx, call, operand, wanted);
}

static void check_host_pointer(RuleContext *ctx, const Call *call, const Argument *argument, ApiRole role)
{
    const Object *object = value_object(argument->value);
    if (!object)
        return;
    Diagnostic *d = report(ctx, argument->span, "the handle of %s is given to %s as a pointer to host memory",
                           object_phrase(ctx, object), call->function->name);
    note_made(ctx, d, object);
    if (object->kind == HANDLE_MEM && role == ROLE_MAPPED_PTR)
        remark(d, "give it the pointer that the map returned");
    else if (object->kind == HANDLE_MEM && role == ROLE_SVM_PTR)
        remark(d, "this call is for memory from clSVMAlloc");
    else if (object->kind == HANDLE_MEM)
        remark(d, "clEnqueueCopyBuffer copies from one buffer to another");
}

static bool has_in_branch(const IrNode *node, const void *inner)
{
    return (node->kind == IR_IF || node->kind == IR_SWITCH || node->kind == IR_CONDITIONAL) &&
           (holds_node(ir_child(node, 1), inner) || holds_node(ir_child(node, 2), inner));
}

static bool is_in_branch(const Site *site)
{
    return site && site->function &&
           (find_node(site->function->body, has_in_branch, site->node) || is_in_branch(site->caller));
}

// A program that works with either kind picks its calls by a flag, which a path may have lost track of.
static bool may_choose_by_kind(const Call *call, const Object *object)
{
    return object->memory->is_kind_asked || is_in_branch(call->site) || is_in_branch(object->made);
}

// Buffers and images are both a cl_mem. A call that gives an origin, and is not for a rectangle, wants an
// image.
static void check_memory_kind(RuleContext *ctx, const Call *call, ApiRole role, ApiRole origin)
{
    const Object *object = call_handle(call, role);
    bool wants_image = call_argument(call, origin) && !g_str_has_suffix(call->function->name, "Rect");
    if (!object || (wants_image ? object->memory->kind != MEMORY_BUFFER : !object->memory->image.type) ||
        (call->is_live ? call->status == CL_SUCCESS : may_choose_by_kind(call, object)))
        return;
    Diagnostic *d =
        report(ctx, argument_span(call, role), "%s takes %s here, but is given %s", call->function->name,
               wants_image ? "an image" : "a buffer", wants_image ? "a buffer" : "an image");
    note_at(d, object->made, "it is made here");
    remark_fails_with(d, CL_INVALID_MEM_OBJECT);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (is_in_driver(call->site))
        return;
    for (Operands walk = {call}; next_operand(&walk);)
        check_operand(ctx, call, &walk.operand);
    for (unsigned index = 0; call->function->roles[index]; index++)
        if (api_roles[call->function->roles[index]].shape == SHAPE_HOST)
            check_host_pointer(ctx, call, &call->arguments[index], call->function->roles[index]);
    if (call->function->action == ACTION_TRANSFER) {
        check_memory_kind(ctx, call, ROLE_SRC_MEM, ROLE_SRC_ORIGIN);
        check_memory_kind(ctx, call, ROLE_DST_MEM, ROLE_DST_ORIGIN);
    } else if (call->function->action == ACTION_MAP || call->function->id == API_clCreateSubBuffer) {
        check_memory_kind(ctx, call, ROLE_MEM, ROLE_ORIGIN);
    }
}

const Rule rule_handle_cast = {
    {"handle-cast", "handles", SEVERITY_ERROR, "A handle used as data, or data or another handle used as one",
     .runs_live = true},
    .on_misuse = on_misuse,
    .on_call = on_call,
};
