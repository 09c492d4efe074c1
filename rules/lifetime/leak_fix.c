// Adds the missing release, or asks for no event.
#include "rules/lifetime/leak_fix.h"

#include "fix/edits.h"
#include "query/syntax.h"
#include "rules/history.h"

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
    unsigned uses, outputs;
} Mentions;

static bool count_mention(const IrNode *node, void *data)
{
    Mentions *mentions = data;
    mentions->uses += is_var(node, mentions->var);
    mentions->outputs += is_var(addressed(api_argument(node, ROLE_EVENT_OUT)), mentions->var);
    return true;
}

static bool offer_null_event(Diagnostic *d, const Site *made, const IrVar *var)
{
    Mentions mentions = {var};
    ir_walk(var->owner->body, count_mention, &mentions);
    const IrNode *out = api_argument(made->node, ROLE_EVENT_OUT);
    if (!out || !find_var(out, var) || mentions.uses != mentions.outputs)
        return false;
    fix_replace(safe_fix(d, "nothing uses the event, so ask for none"), out->span, "NULL");
    return true;
}

typedef struct {
    const IrVar *var;
    uint32_t offset;
} Later;

static bool is_later_mention(const IrNode *node, const void *data)
{
    const Later *later = data;
    return is_var(node, later->var) && node->span.begin >= later->offset;
}

// The body of the loop whose every pass makes the object anew, where no later code needs the last one.
static const IrNode *loop_body(const Site *site, const Object *object, const IrVar *var)
{
    const IrNode *body = site->loop ? ir_child(site->loop, 1) : NULL;
    if (!body || body->kind != IR_BLOCK ||
        find_node(var->owner->body, is_later_mention, &(Later){var, body->span.end}))
        return NULL;
    for (uint32_t i = 0; i < body->count; i++)
        if (body->children[i] == site->statement && site->statement->kind != IR_IF &&
            holds_node(site->statement, object->made->node))
            return body;
    return NULL;
}

static bool is_wait_on(const IrNode *node, const void *var)
{
    return find_var(api_argument(node, ROLE_WAIT_LIST), var);
}

void offer_leak_fix(RuleContext *ctx, Diagnostic *d, const Loss *loss)
{
    const Site *site = ctx->site;
    const Object *object = loss->object;
    const IrVar *var = d && site->node ? holder(site->function, object, site->span) : NULL;
    if (!var || offer_null_event(d, object->made, var))
        return;

    const char *release =
        arena_printf(ctx->arena, "%s(%s);", api_handles[object->kind].release->name, var->name);
    const IrNode *block = site->node->kind == IR_BLOCK ? site->node : NULL;
    bool goes_before = !block && loss->kind == LOSS_OUT_OF_SCOPE && !find_var(site->node, var);
    if (loss->kind == LOSS_OVERWRITTEN) {
        if (find_node(site->statement, is_wait_on, var))
            return;
        block = loop_body(site, object, var);
        goes_before = !site->loop;
    }
    if (block)
        fix_append(unsafe_fix(d, "release it at the end of the block"), ctx->sources, block, release);
    else if (goes_before)
        fix_insert(unsafe_fix(d, "release it first"), ctx->sources,
                   statement_of(ctx->sources, site->function, site->node), release, NULL);
}
