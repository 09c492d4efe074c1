// A path seldom leads from a set-up to its clean-up with all the handles in sight, but the two are nearly
// always in one file.
#include "rules/lifetime/forgotten.h"

#include "query/syntax.h"
#include "query/text.h"
#include "query/types.h"
#include "query/words.h"

#include <string.h>

// A field, of whichever object, or a variable at file scope. An array of handles is one.
typedef struct {
    const char *name;
    const char *record; // NULL for a variable
    Span span;
    HandleKind kind;
    bool is_static;
    const IrNode *made;
    bool is_given_up;
} Holder;

typedef struct {
    Arena *arena;
    const IrFunction *function; // that is being read
    uint32_t local_releases;    // a bit for each kind of handle that it releases through a local variable
    LIST(Holder *) holders;     // those that the clean-up releases come first
    GHashTable *by_span;
} Survey;

static const IrNode *past_indexes(const IrNode *node)
{
    node = ir_without_casts(node);
    while (node && (node->kind == IR_INDEX || node->kind == IR_ADDRESS))
        node = ir_without_casts(node->children[0]);
    return node;
}

static bool is_handle(const IrNode *node)
{
    return node && ir_element(node->type)->kind == TYPE_HANDLE;
}

static Holder *holder_of(Survey *survey, const IrNode *node)
{
    node = past_indexes(node);
    if (!is_handle(node))
        return NULL;
    Holder key = {.kind = ir_element(node->type)->handle};
    if (node->kind == IR_MEMBER) {
        key.name = node->field->name;
        key.record = ir_element(past_pointer(node->children[0]->type))->name;
        key.span = node->field->span;
    } else if (node->kind == IR_VAR && node->var->storage >= STORAGE_STATIC && !node->var->owner) {
        key.name = node->var->name;
        key.span = node->var->span;
        key.is_static = node->var->storage == STORAGE_STATIC;
        key.is_given_up = !node->var->is_defined;
    }
    if (!key.span.file)
        return NULL;
    Holder *holder = g_hash_table_lookup(survey->by_span, &key.span);
    if (!holder) {
        holder = arena_copy(survey->arena, &key, sizeof key);
        g_hash_table_insert(survey->by_span, &holder->span, holder);
        LIST_PUSH(survey->arena, &survey->holders, holder);
    }
    return holder;
}

static bool does(const IrNode *call, ApiAction action, Words words)
{
    if (!call || call->kind != IR_CALL)
        return false;
    return call->api ? call->api->action == action
                     : ir_callee(call) && mentions_word(short_name(ir_callee(call)), words);
}

static bool is_release(const IrNode *node)
{
    return does(node, ACTION_RELEASE, WORDS_CLEAN_UP);
}

// A helper of any other name may well lend what it keeps itself.
static bool is_creation(const IrNode *node)
{
    return does(node, ACTION_CREATE, WORDS_API_CREATE) && node->type->kind == TYPE_HANDLE;
}

static bool note_local_release(const IrNode *node, void *kinds)
{
    for (uint32_t i = 1; node->kind == IR_CALL && i < node->count; i++) {
        const IrNode *operand = past_indexes(node->children[i]);
        if (is_handle(operand) && operand->kind == IR_VAR && operand->var->owner && is_release(node))
            *(uint32_t *)kinds |= 1U << ir_element(operand->type)->handle;
    }
    return true;
}

static bool creates_into(const IrNode *node, const void *var)
{
    bool sets = declares(node, var) || (node->kind == IR_ASSIGN && is_var(node->children[0], var));
    return sets && is_creation(ir_without_casts(ir_child(node, node->kind == IR_ASSIGN)));
}

// Whether the store's local value is kept elsewhere too, or is released after it.
static bool shares_local(const IrNode *node, const void *data)
{
    const IrNode *store = data;
    const IrVar *var = ir_without_casts(store->children[1])->var;
    if (node->kind == IR_ASSIGN || node->kind == IR_RETURN)
        return node != store && find_var(ir_child(node, node->kind == IR_ASSIGN), var) &&
               !find_kind(ir_child(node, node->kind == IR_ASSIGN), IR_CALL);
    return is_release(node) && node->span.begin > store->span.begin && find_var(node, var);
}

// The call that makes what is stored, at once or by way of a local variable; else NULL.
static const IrNode *creation_of(const IrFunction *function, const IrNode *store)
{
    const IrNode *value = ir_without_casts(store->children[1]);
    if (value->kind != IR_VAR || value->var->storage != STORAGE_AUTOMATIC)
        return is_creation(value) ? value : NULL;
    const IrNode *setter = find_node(function->body, creates_into, value->var);
    return setter && !find_node(function->body, shares_local, store)
               ? ir_without_casts(ir_child(setter, setter->kind == IR_ASSIGN))
               : NULL;
}

// A table of `void *` that points to handles is one of arguments.
static bool fills_argument_table(const IrNode *target, const IrNode *value)
{
    return addressed(value) && target->type->kind == TYPE_POINTER && target->type->target->kind == TYPE_VOID;
}

// Whether the node may release its operand, or pass it to code that does.
static bool may_give_up(const Survey *survey, const IrNode *node, uint32_t index, const Holder *holder)
{
    switch (node->kind) {
    case IR_CALL:
        return node->api ? is_release(node)
                         : !ir_callee(node) || !mentions_word(short_name(ir_callee(node)), WORDS_API_USE);
    case IR_ASSIGN:
    case IR_DECLARE: {
        const IrNode *target = node->kind == IR_ASSIGN ? node->children[0] : NULL;
        if (target && (index == 0 || fills_argument_table(target, node->children[index])))
            return false;
        bool is_local = !target || (target->kind == IR_VAR && target->var->storage <= STORAGE_AUTOMATIC);
        return !is_local || survey->function->result->handle || survey->local_releases >> holder->kind & 1;
    }
    case IR_IF:
    case IR_SIZEOF:
    case IR_CAST:
    case IR_ADDRESS:
    case IR_INDEX:
        return false;
    default:
        return !is_comparison(node) && node->op != OP_NOT && node->op != OP_AND;
    }
}

static bool note_mentions(const IrNode *node, void *data)
{
    Survey *survey = data;
    for (uint32_t i = 0; i < node->count; i++) {
        Holder *holder = holder_of(survey, node->children[i]);
        if (!holder)
            continue;
        holder->is_given_up =
            holder->is_given_up || !survey->function || may_give_up(survey, node, i, holder);
        if (node->kind == IR_ASSIGN && i == 0 && !holder->made && survey->function)
            holder->made = creation_of(survey->function, node);
    }
    return true;
}

static bool note_releases(const IrNode *node, void *data)
{
    for (uint32_t i = 1; node->kind == IR_CALL && i < node->count; i++)
        if (is_handle(past_indexes(node->children[i])) && is_release(node))
            holder_of(data, node->children[i]);
    return true;
}

// Other files can reach any but a static variable, so the clean-up must be plainly meant for its like.
static bool is_left_out(const Survey *survey, uint32_t released, const Holder *holder)
{
    unsigned siblings = 0, of_its_kind = 0;
    for (uint32_t i = 0; i < released; i++) {
        const Holder *other = survey->holders.items[i];
        siblings += other->record == holder->record;
        of_its_kind += other->record == holder->record && other->kind == holder->kind;
    }
    return holder->is_static ? siblings : siblings > 1 && of_its_kind;
}

// Whether a statement looks like its release. That may be one that did not parse, or that an #if leaves out.
static bool is_released_in_text(Slice file, const Holder *holder)
{
    CodeText text = {file.text, file.text + file.length};
    bool cleans_up = false;
    char word[128];
    for (Slice token; (token = text_token(&text)).length;) {
        if (slice_is(token, holder->name) && cleans_up)
            return true;
        if (strchr(";{}", token.text[0]))
            cleans_up = false;
        else if (slice_is_word(token) && !cleans_up)
            cleans_up = mentions_word(slice_copy(token, word, sizeof word), WORDS_CLEAN_UP);
    }
    return false;
}

static void report_holder(RuleContext *ctx, const IrFunction *clean_up, const Holder *holder)
{
    bool ends_program = !holder->record || is_main(clean_up);
    Diagnostic *d = report_as(ctx, ends_program ? SEVERITY_ADVICE : SEVERITY_WARNING, holder->made->span,
                              "%s '%s' is %s", api_handles[holder->kind].noun, holder->name,
                              ends_program ? "not released before the program ends" : "never released");
    note(d, find_where(clean_up->body, is_release)->span, "this clean-up releases others, but not this one");
}

void judge_clean_up(RuleContext *ctx, const IrFunction *function)
{
    g_autoptr(GHashTable) by_span = g_hash_table_new(span_hash, span_key_equal);
    Survey survey = {ctx->arena, .by_span = by_span};
    ir_walk(function->body, note_releases, &survey);
    uint32_t released = survey.holders.count;
    if (released == 0 || (released == 1 && !survey.holders.items[0]->is_static))
        return;
    const IrUnit *unit = function->unit;
    for (uint32_t i = 0; i < unit->globals.count; i++)
        ir_walk(unit->globals.items[i]->initializer, note_mentions, &survey);
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        survey.function = unit->functions.items[i];
        survey.local_releases = 0;
        ir_walk(survey.function->body, note_local_release, &survey.local_releases);
        ir_walk(survey.function->body, note_mentions, &survey);
    }
    for (uint32_t i = released; i < survey.holders.count; i++) {
        const Holder *holder = survey.holders.items[i];
        if (holder->made && !holder->is_given_up && holder->kind != HANDLE_EVENT &&
            is_left_out(&survey, released, holder) &&
            !is_released_in_text(source_file(ctx->sources, function->span.file), holder))
            report_holder(ctx, function, holder);
    }
}
