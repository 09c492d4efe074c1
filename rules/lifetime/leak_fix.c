// Adds the missing release, or asks for no event.
#include "rules/lifetime/leak_fix.h"

#include "fix/edits.h"
#include "model/kernel.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/lifetime/release_site.h"
#include "rules/phrases.h"

#include <string.h>

// The one variable of the function that has the object's name and can hold it, or NULL.
static const IrVar *holder(const IrFunction *function, const Object *object, Span before)
{
    const IrVar *found = NULL;
    for (uint32_t i = function->param_count; object->name && i < function->var_count; i++) {
        const IrVar *var = function->vars[i];
        if (var->name && strcmp(var->name, object->name) == 0 && var->span.begin < before.end)
            found = var;
    }
    if (!found || found->type->kind != TYPE_HANDLE || found->type->handle != object->kind)
        return NULL;
    // The name may be that of a field, and the variable hold another object.
    const IrNode *making = site_within(object->made, function)->statement;
    return making && (find_var(making, found) || declares(making, found)) ? found : NULL;
}

typedef struct {
    const IrVar *var;
    Fix *fix;
} Event;

// `&event` where a call gives the event out, and can do without; else NULL.
static const IrNode *optional_output(const IrNode *node, const IrVar *var)
{
    const IrNode *out = api_argument(node, ROLE_EVENT_OUT);
    return is_var(addressed(out), var) && span_editable(node->span) && node->api->id != API_clEnqueueMarker
               ? out
               : NULL;
}

static bool is_read(const IrNode *node, const IrVar *var)
{
    for (uint32_t i = 0; node && i < node->count; i++)
        if (node->children[i] != optional_output(node, var) && is_read(node->children[i], var))
            return true;
    return is_var(node, var);
}

static bool drop_output(const IrNode *node, void *data)
{
    const Event *event = data;
    const IrNode *out = optional_output(node, event->var);
    if (out)
        fix_replace(event->fix, out->span, "NULL");
    return true;
}

static bool offer_null_event(RuleContext *ctx, Diagnostic *d, const IrVar *var)
{
    const IrNode *body = var->owner->body, *declaration = find_node(body, declares, var);
    if (var->type->handle != HANDLE_EVENT || !declaration || !find_var(body, var) || is_read(body, var))
        return false;
    Fix *fix = safe_fix(d, "nothing uses the event, so ask for none");
    ir_walk(body, drop_output, &(Event){var, fix});
    // An unused variable would break a build with -Werror.
    Statement statement = statement_of(ctx->sources, var->owner, declaration);
    const IrNode *value = ir_child(declaration, 0);
    if (statement.node == declaration && !statement.stands_alone && (!value || is_zero(value)) &&
        parent_of(var->owner, declaration)->kind == IR_BLOCK && !strchr(span_text(ctx, statement.span), ','))
        fix_delete(fix, ctx->sources, statement);
    return true;
}

typedef struct {
    const IrVar *var;
    Span span;
} Lifetime;

static bool is_mention_outside(const IrNode *node, const void *data)
{
    const Lifetime *range = data;
    return is_var(node, range->var) && !span_holds(range->span, node->span);
}

// The body of the loop whose every pass makes the object anew, where no other code needs the last one.
static const IrNode *loop_body(const Site *site, const IrVar *var)
{
    const IrNode *body = site->loop ? ir_child(site->loop, 1) : NULL;
    if (!body || body->kind != IR_BLOCK || !site->statement)
        return NULL;
    Span rest = {body->span.file, site->statement->span.begin, body->span.end};
    return find_node(var->owner->body, is_mention_outside, &(Lifetime){var, rest}) ? NULL : body;
}

// Whether the code reads the variable, and does not only set it.
static bool needs_old_handle(const IrNode *node, const IrVar *var)
{
    for (uint32_t i = 0; node && i < node->count; i++) {
        const IrNode *child = node->children[i];
        bool is_target = (node->kind == IR_ASSIGN && i == 0) || child == api_argument(node, ROLE_EVENT_OUT);
        if (!is_target && needs_old_handle(child, var))
            return true;
    }
    return is_var(node, var);
}

// A kernel does not retain its arguments, and a mapping does not outlive its buffer.
static bool is_still_needed(const Model *model, const Object *object)
{
    for (const GList *link = model_objects(model); link; link = link->next) {
        const Object *other = link->data;
        for (uint32_t i = 0; other->kind == HANDLE_KERNEL && !other->is_lost && i < other->kernel->args.count;
             i++) {
            const KernelArg *arg = kernel_arg(other->kernel, i);
            if (arg && value_object(arg->value) == object && !arg->is_used && !object_is_released(other))
                return true;
        }
    }
    return object->kind == HANDLE_MEM && memory_mapping_count(object);
}

// The function that the code around would release the object with, or NULL.
static const char *releaser(RuleContext *ctx, const Object *object, const IrNode *exit)
{
    const ApiFunction *release = api_handles[object->kind].release;
    if (may_call_api(ctx->sources, ctx->site->function, release->id))
        return release->name;
    const IrFunction *wrapper = wrapper_of(ctx->site->function, release->id);
    return wrapper && (wrapper->span.file != exit->span.file || wrapper->span.begin < exit->span.begin)
               ? wrapper->name
               : NULL;
}

void offer_leak_fix(RuleContext *ctx, Diagnostic *d, const Loss *loss)
{
    const Site *site = ctx->site;
    const Object *object = loss->object;
    // Each fix reads all of its function, which may have a leak on every line.
    enum { LONGEST_FUNCTION = 64 << 10 };
    const IrNode *body = d && site->node ? site->function->body : NULL;
    if (body && body->span.end - body->span.begin > LONGEST_FUNCTION)
        return;
    const IrVar *var = d && site->node ? holder(site->function, object, site->span) : NULL;
    if (!var || has_hidden_uses(ctx->sources, site->function, var->name) || offer_null_event(ctx, d, var))
        return;

    Statement statement = statement_of(ctx->sources, site->function, site->node);
    const IrNode *block = site->node->kind == IR_BLOCK ? site->node : NULL;
    if (loss->kind == LOSS_OVERWRITTEN && site->loop)
        block = loop_body(site, var);
    bool is_loop_end = block && block != site->node;
    bool goes_before = loss->kind == LOSS_OUT_OF_SCOPE || (loss->kind == LOSS_OVERWRITTEN && !site->loop);
    const IrNode *exit = block ? block : goes_before ? statement.node : NULL;
    const IrNode *making = site_within(object->made, site->function)->node;
    if (!exit || !making || ((!block || is_loop_end) && needs_old_handle(site->node, var)) ||
        (!block && needs_old_handle(exit, var)) || !owns_handle_at(var, making, exit, block) ||
        !stays_in_branch(ctx->sources, making->span, block ? span_after(block->span) : exit->span) ||
        is_still_needed(ctx->model, object))
        return;
    const char *function = releaser(ctx, object, exit);
    if (!function)
        return;
    const char *release = arena_printf(ctx->arena, "%s(%s);", function, var->name);
    if (block)
        fix_append(unsafe_fix(d, "release it at the end of the block"), ctx->sources, block, release);
    else
        fix_insert(unsafe_fix(d, "release it first"), ctx->sources, statement, release, NULL);
}
