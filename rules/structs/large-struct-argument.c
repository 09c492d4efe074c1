// large-struct-argument: a struct passed by value takes a kernel's arguments beyond what devices must accept.
#include "fix/edits.h"
#include "query/syntax.h"
#include "rules/phrases.h"
#include "rules/set_arg.h"

enum { GUARANTEED_BYTES = 1024 };

static uint64_t size_of(const Param *param)
{
    return param->kind != PARAM_VALUE ? sizeof(uint64_t) : param->data ? param->data->size : 0;
}

// 0 unless the argument is the first of the largest.
static uint64_t total_if_largest(const SetArg *arg)
{
    const Signature *signature = arg->slot.kernel->signature;
    const Param *largest = signature->params;
    uint64_t total = 0;
    for (const Param *param = largest; param < signature->params + signature->param_count; param++) {
        total += size_of(param);
        largest = size_of(param) > size_of(largest) ? param : largest;
    }
    return largest == arg->slot.param ? total : 0;
}

typedef struct {
    RuleContext *ctx;
    Fix *fix;
    const Signature *signature;
    const IrVar *param;
} Rewrite;

static bool follow_pointer(const IrNode *node, void *data)
{
    const Rewrite *rewrite = data;
    const IrNode *use = node->kind == IR_MEMBER ? node->children[0] : node;
    if (!is_var(use, rewrite->param))
        return true;
    Span span = listing_origin(rewrite->signature->listing, use->span), dot = span_after(span);
    dot.end++;
    if (use != node && *source_slice(rewrite->ctx->sources, dot).text == '.')
        fix_replace(rewrite->fix, dot, "->");
    else
        fix_replace(rewrite->fix, span, "(*%s)", use->var->name);
    return false;
}

static bool is_later_launch(const IrNode *node, const void *data)
{
    const Site *site = data;
    return node->kind == IR_CALL && node->api && node->api->action == ACTION_LAUNCH &&
           node->span.begin > site->span.begin;
}

typedef struct {
    const IrNode *setting, *block;
    const IrVar *kernel;
} Setting;

// Whether the node may set the same argument as before, or launch the kernel once the buffer is released.
static bool is_other_use(const IrNode *node, const void *data)
{
    const Setting *own = data;
    bool takes_kernel = false;
    for (uint32_t i = 0; node != own->setting && i < node->count; i++)
        takes_kernel |= is_var(ir_without_casts(node->children[i]), own->kernel);
    if (!takes_kernel || node->kind == IR_IF || node->op != OP_NONE ||
        (node->kind == IR_ASSIGN && is_var(node->children[0], own->kernel)))
        return false;
    if (node->kind != IR_CALL || !node->api)
        return true;
    const IrNode *index = api_argument(node, ROLE_ARG_INDEX);
    if (node->api->action == ACTION_SET_ARG)
        return !is_constant(index) || same_expression(index, api_argument(own->setting, ROLE_ARG_INDEX));
    return node->api->action == ACTION_LAUNCH && !holds_node(own->block, node);
}

// The kernel's parameter changes, so all that use the kernel must be in sight.
static bool is_sole_setting(RuleContext *ctx, const Site *site, const IrNode *kernel, const IrNode *block)
{
    const IrVar *var = kernel->kind == IR_VAR ? kernel->var : NULL;
    return var && var->storage == STORAGE_AUTOMATIC &&
           !has_hidden_uses(ctx->sources, site->function, var->name) &&
           !find_node(site->function->body, is_other_use, &(Setting){site->node, block, var});
}

// Only where the kernel leaves the struct alone, and its launch follows in the same block.
static void offer_buffer(RuleContext *ctx, Diagnostic *d, const SetArg *arg)
{
    const Site *site = arg->call->site;
    const Signature *signature = arg->slot.kernel->signature;
    const IrNode *kernel_node = call_argument(arg->call, ROLE_KERNEL)->node;
    const char *object = spelling(ctx, arg->object), *kernel = spelling(ctx, kernel_node);
    if (!d || !object || !kernel || arg->call->through_bindings ||
        !span_holds(site->span, arg->object->span) || !span_holds(site->span, kernel_node->span) ||
        !signature->usage || signature->usage->params[arg->slot.index].may_write)
        return;
    Statement statement = statement_of(ctx->sources, site->function, site->node);
    const IrNode *block = statement.node ? parent_of(site->function, statement.node) : NULL;
    if (!block || block->kind != IR_BLOCK || !find_node(block, is_later_launch, site) ||
        !is_sole_setting(ctx, site, kernel_node, block) ||
        !may_call_api(ctx->sources, site->function, API_clCreateBuffer) ||
        !may_call_api(ctx->sources, site->function, API_clReleaseMemObject))
        return;

    Fix *fix = unsafe_fix(d, "pass it in a buffer");
    const char *buffer = fix_free_name(fix, ctx->sources, site->span,
                                       arena_printf(ctx->arena, "%s_buffer", arg->slot.param->name));
    const char *context = fix_free_name(fix, ctx->sources, site->span, "kernel_context");
    fix_insert(fix, ctx->sources, statement,
               arena_printf(ctx->arena,
                            "cl_context %s;\nclGetKernelInfo(%s, CL_KERNEL_CONTEXT, sizeof(%s), &%s, NULL);\n"
                            "cl_mem %s = clCreateBuffer(%s, CL_MEM_READ_ONLY | "
                            "CL_MEM_COPY_HOST_PTR,\n\tsizeof(%s), (void *)&%s, NULL);",
                            context, kernel, context, context, buffer, context, object, object),
               NULL);
    fix_replace(fix, arg->size->span, "sizeof(%s)", buffer);
    fix_replace(fix, arg->object->span, "%s", buffer);
    const char *release = arena_printf(ctx->arena, "clReleaseMemObject(%s);", buffer);
    const IrNode *last = block->children[block->count - 1];
    fix_require(fix, last->kind != IR_RETURN || !find_action(last, ACTION_LAUNCH));
    if (last->kind == IR_RETURN)
        fix_insert(fix, ctx->sources, statement_of(ctx->sources, site->function, last), release, NULL);
    else
        fix_append(fix, ctx->sources, block, release);
    fix_replace(fix, span_before(arg->slot.param->span), "__global *");
    ir_walk(signature->function->body, follow_pointer,
            &(Rewrite){ctx, fix, signature, signature->function->vars[arg->slot.index]});
}

static void on_call(RuleContext *ctx, const Call *call)
{
    SetArg arg;
    int64_t size;
    if (!set_arg_read(&arg, call) || !value_constant(arg.size->value, &size) ||
        value_is_null(arg.value->value))
        return;
    const Param *param = arg.slot.param;
    bool is_struct = param ? set_arg_passes_struct(&arg)
                           : arg.host && arg.host->field_count && (int64_t)arg.host->size == size;
    uint64_t total = !is_struct ? 0 : param ? total_if_largest(&arg) : (uint64_t)size;
    if (total <= GUARANTEED_BYTES)
        return;
    Diagnostic *d = report(ctx, arg.value->span, "%s is a struct of %s, which brings the arguments to %s%s",
                           slot_phrase(ctx, arg.slot), bytes_phrase(ctx, number_of(size)),
                           param ? "" : "at least ", bytes_phrase(ctx, number_of(total)));
    note_param(d, arg.slot);
    remark(d, "a device need accept only 1,024 (CL_DEVICE_MAX_PARAMETER_SIZE); past its limit, the build or "
              "the launch fails");
    if (param)
        offer_buffer(ctx, d, &arg);
}

const Rule rule_large_struct_argument = {
    {"large-struct-argument", "structs", SEVERITY_WARNING,
     "A struct passed by value exceeds the room for a kernel's arguments", .runs_live = true},
    .on_call = on_call,
};
