// large-stack-object: a variable, a parameter, a result or a whole frame that endangers the stack.
#include "report/units.h"
#include "rules/structs/heap_fix.h"

enum {
    MAX_NOTES = 3,
    NEGLIGIBLE_SHARE = 64, // objects below this part of the threshold do not count toward a frame
};

static const char *name_of(RuleContext *ctx, const StackObject *object)
{
    if (!object->var)
        return "the memory from alloca";
    if (!object->var->name[0])
        return "a parameter";
    return arena_printf(ctx->arena, "%s'%s'", object->node ? "" : "parameter ", object->var->name);
}

static Span find_definition(RuleContext *ctx, const char *file, const char *macro)
{
    g_autofree char *pattern = g_strdup_printf("^[ \t]*#[ \t]*define[ \t]+(%s)\\b", macro);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    Slice text = source_file(ctx->sources, file);
    int begin, end;
    if (!g_regex_match_full(regex, text.text, (gssize)text.length, 0, 0, &match, NULL) ||
        !g_match_info_fetch_pos(match, 1, &begin, &end))
        return (Span){0};
    return (Span){file, begin, end};
}

// Names the first macro or constant in the lengths of the array that is declared at `name`.
static void note_length(RuleContext *ctx, Diagnostic *d, Span name)
{
    g_autoptr(GRegex) word = g_regex_new("\\b(?!sizeof\\b)[A-Za-z_]\\w*", G_REGEX_RAW, 0, NULL);
    for (Span length; (length = first_length(ctx->sources, name)).file; name.end = length.end + 1) {
        Slice text = source_slice(ctx->sources, length);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(word, text.text, (gssize)text.length, 0, 0, &match, NULL))
            continue;
        g_autofree char *constant = g_match_info_fetch(match, 0);
        Span definition = find_definition(ctx, name.file, constant);
        note(d, definition.file ? definition : length, "%s sets the size", constant);
        return;
    }
}

// The largest that comes after `previous` in order of size and then of place; with NULL, of all.
static const IrField *next_largest(const IrType *record, const IrField *previous)
{
    const IrField *largest = NULL;
    for (const IrField *field = record->fields; field < record->fields + record->field_count; field++) {
        bool is_later = !previous || field->type->size < previous->type->size ||
                        (field->type->size == previous->type->size && field > previous);
        if (is_later && (!largest || field->type->size > largest->type->size))
            largest = field;
    }
    return largest;
}

static void explain_size(RuleContext *ctx, Diagnostic *d, const IrType *type, Span name)
{
    if (!d)
        return;
    const IrType *record = ir_element(type);
    const IrField *largest = next_largest(record, NULL), *field = largest;
    if (type->kind == TYPE_ARRAY)
        note_length(ctx, d, name);
    if (!largest || record->size < ctx->settings->stack_warning / NEGLIGIBLE_SHARE)
        return;

    g_autoptr(GString) members = g_string_new(NULL);
    for (int i = 0; i < MAX_NOTES && field && field->type->size >= record->size / NEGLIGIBLE_SHARE; i++) {
        g_string_append_printf(members, "%s'%s' (%s)", i ? ", " : "",
                               field->name[0] ? field->name : field->type->spelling,
                               size_text(field->type->size).text);
        field = next_largest(record, field);
    }
    if (members->len)
        note(d, largest->span, "the largest of the members of '%s': %s", record->spelling, members->str);
    // The length that matters may be further in.
    while ((field = next_largest(largest->type, NULL)))
        largest = field;
    if (type->kind != TYPE_ARRAY)
        note_length(ctx, d, largest->span);
}

static Severity severity_of(const RuleContext *ctx, uint64_t size)
{
    return size >= ctx->settings->stack_error ? SEVERITY_ERROR : SEVERITY_WARNING;
}

static void explain_danger(Diagnostic *d)
{
    remark(d, "a stack has 8 MiB on Linux, 1 MiB on Windows and 512 KiB in a thread on macOS; past its end,\n"
              "the program dies with a segmentation fault as it enters the function");
}

static void note_others(RuleContext *ctx, Diagnostic *d, StackObjects objects, const StackObject *object)
{
    for (uint32_t i = 0, noted = 0; i < objects.count && noted < MAX_NOTES; i++) {
        const StackObject *other = &objects.items[i];
        if (span_equal(other->span, object->span))
            continue;
        note(d, other->span, "%s takes %s", name_of(ctx, other), size_text(other->size).text);
        noted++;
    }
}

// The largest object at the frame's peak answers for the whole frame.
static void judge(RuleContext *ctx, const IrFunction *function, const StackFrame *frame,
                  const StackObject *object)
{
    const StackObject *largest = frame->largest;
    bool is_large = object->size >= ctx->settings->stack_warning;
    bool is_worse_together = largest && largest->node == object->node && largest->var == object->var &&
                             frame->peak >= ctx->settings->stack_warning &&
                             (!is_large || severity_of(ctx, frame->peak) > severity_of(ctx, object->size));
    if (!is_large && !is_worse_together)
        return;

    const char *together = is_worse_together ? arena_printf(ctx->arena, ", and the frame of '%s' %s in all",
                                                            function->name, size_text(frame->peak).text)
                                             : "";
    Diagnostic *d =
        report_as(ctx, severity_of(ctx, is_worse_together ? frame->peak : object->size), object->span,
                  "%s takes %s of the stack%s", name_of(ctx, object), size_text(object->size).text, together);
    if (object->var)
        explain_size(ctx, d, object->var->type, object->var->span);
    if (is_worse_together)
        note_others(ctx, d, frame->at_peak, object);
    explain_danger(d);
    if (object->node)
        offer_heap(ctx, d, function, object);
    else
        remark(d, "each call copies it: pass a pointer or a reference");
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    uint64_t threshold = ctx->settings->stack_warning;
    StackFrame frame = stack_frame_of(ctx->arena, function, threshold / NEGLIGIBLE_SHARE);
    for (uint32_t i = 0; i < frame.objects.count; i++)
        judge(ctx, function, &frame, &frame.objects.items[i]);

    const IrType *result = function->result;
    if (result->kind != TYPE_RECORD || result->size < MAX(threshold, 1))
        return;
    Diagnostic *d = report_as(ctx, severity_of(ctx, result->size), function->span,
                              "'%s' returns %s by value, for which its callers make room on the stack",
                              function->name, size_text(result->size).text);
    explain_size(ctx, d, result, (Span){0});
    explain_danger(d);
    remark(d, "fill an object that the caller points to");
}

static bool is_sized_by_function(RuleContext *ctx, const IrVar *var)
{
    StackObjects objects = stack_frame_of(ctx->arena, var->owner, ctx->settings->stack_warning).objects;
    for (uint32_t i = 0; i < objects.count; i++)
        if (objects.items[i].var == var)
            return true;
    return false;
}

// The length of a VLA may come from a caller. Such an array is judged where OpenCL is given it.
static void on_call(RuleContext *ctx, const Call *call)
{
    for (int i = 0; call->function->roles[i]; i++) {
        const HostBlock *block = value_block(call->arguments[i].value);
        int64_t size;
        if (!block || block->kind != BLOCK_STACK || !block->var || block->var->type->size ||
            !number_constant(block->size, &size) || size < (int64_t)ctx->settings->stack_warning ||
            is_sized_by_function(ctx, block->var))
            continue;
        Diagnostic *d = report_as(ctx, severity_of(ctx, size), block->var->span, "'%s' takes %s of the stack",
                                  block->var->name, size_text(size).text);
        if (block->made && block->made->caller)
            note(d, block->made->caller->span, "it has that length in this call");
        explain_danger(d);
    }
}

const Rule rule_large_stack_object = {
    {"large-stack-object", "structs", SEVERITY_WARNING,
     "An object on the stack is large enough to overflow it"},
    .on_function = on_function,
    .on_call = on_call,
};
