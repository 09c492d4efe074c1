// Walks from a site up through its callers.
#include "rules/history.h"

#include "query/syntax.h"
#include "rules/phrases.h"

#include <string.h>

void note_at(Diagnostic *d, const Site *site, const char *message)
{
    if (site)
        note(d, site_end(site), "%s", message);
}

void note_path(RuleContext *ctx, Diagnostic *d, const Site *site, const char *message)
{
    note_at(d, site, message);
    const Site *outer = site && ctx->site ? site_within(site, ctx->site->function) : site;
    if (d && outer != site && !span_equal(outer->span, d->span))
        note(d, outer->span, "through this call");
}

void note_made(RuleContext *ctx, Diagnostic *d, const Object *object)
{
    if (d && object->made && !span_equal(object->made->span, d->span))
        note(d, object->made->span, "%s is made here", object_phrase(ctx, object));
}

void note_block(RuleContext *ctx, Diagnostic *d, const HostBlock *block)
{
    if (block && block->var)
        note(d, block->var->span, "%s is declared here", block_phrase(ctx, block));
    else if (block && block->made && block->kind != BLOCK_UNKNOWN)
        note(d, block->made->span, "%s is %s here", block_phrase(ctx, block),
             block->kind == BLOCK_MAPPED ? "mapped" : "allocated");
}

static bool enqueues(const IrNode *node)
{
    if (node->kind != IR_CALL)
        return false;
    return node->api ? api_enqueues(node->api)
                     : ir_callee(node) && strstr(ir_callee(node)->name, "::enqueue");
}

static bool count_enqueue(const IrNode *node, void *count)
{
    *(unsigned *)count += enqueues(node);
    return true;
}

static bool is_thin_helper(const IrFunction *function)
{
    unsigned count = 0;
    ir_walk(function->body, count_enqueue, &count);
    return count <= 1;
}

Span call_span(const Call *call)
{
    // What a command works on comes after its queue.
    const Argument *subject = &call->arguments[api_enqueues(call->function) && call->function->roles[1]];
    Span own = call->site->span;
    for (const Site *site = call->site; site && subject->node; site = site->caller)
        if (holds_node(site->node, subject->node) || !is_thin_helper(site->function))
            return site->span;
    return own;
}

const Site *site_within(const Site *site, const IrFunction *function)
{
    for (const Site *outer = site; outer; outer = outer->caller)
        if (outer->function == function)
            return outer;
    return site;
}

Span site_end(const Site *site)
{
    Span span = site->span;
    if (site->node && site->node->kind == IR_BLOCK && span.end > span.begin)
        span.begin = span.end - 1;
    return span;
}

bool site_ends_main(const Site *site)
{
    return site->function && !site->caller && is_main(site->function) &&
           (!site->loop || (site->node && site->node->kind == IR_RETURN));
}

bool site_suggests(const Site *site, Words words)
{
    return site && site->function &&
           (mentions_word(site->function->name, words) || site_suggests(site->caller, words));
}

const IrNode *given_by_caller(const Site *site, const IrNode *node)
{
    const IrNode *call = site->caller ? site->caller->node : NULL;
    if (!call || call->kind != IR_CALL || !ir_callee(call) || ir_callee(call)->link != site->function->link ||
        node->kind != IR_VAR || node->var->storage != STORAGE_PARAMETER ||
        node->var->owner != site->function || find_node(site->function->body, assigns_to, node))
        return NULL;
    return ir_without_casts(ir_child(call, node->var->slot + 1));
}

const Site *site_spelling(const Site *site, Span span)
{
    while (site && !span_holds(site->span, span))
        site = site->caller;
    return site;
}

bool is_written_at_call(const Call *call, const IrNode *node)
{
    const Site *site = call->site;
    return node && site->node && span_editable(site->node->span) && holds_node(site->node, node) &&
           !is_template(site->function);
}

bool serves_one_kernel(const Call *call, Span span)
{
    const Site *site = site_spelling(call->site, span);
    const IrNode *node = ir_without_casts(call_argument(call, ROLE_KERNEL)->node);
    if (!site || !node || !holds_node(site->node, node) || find_kind(node, IR_INDEX) ||
        (node->kind == IR_VAR && node->var->storage == STORAGE_PARAMETER))
        return false;
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    const Site *made = kernel ? kernel->made : NULL;
    return !made || made->function != site->function || find_kind(made->node, IR_STRING);
}

static bool is_reference_count(const IrNode *node)
{
    bool counts_down = node->op == OP_PRE_DECREMENT || node->op == OP_POST_DECREMENT;
    const char *name = node->kind == IR_VAR      ? node->var->name
                       : node->kind == IR_MEMBER ? node->field->name
                                                 : NULL;
    return (counts_down && node->children[0]->kind == IR_MEMBER) ||
           (node->type->kind != TYPE_BOOL && mentions_word(name, WORDS_REFERENCE_COUNT));
}

bool site_counts_references(const Site *site)
{
    return site->function && find_where(site->function->body, is_reference_count);
}
