// count-for-bytes: a number of elements where a number of bytes is due.
#include "model/memory.h"
#include "query/syntax.h"
#include "query/words.h"
#include "rules/history.h"
#include "rules/memory/extents.h"
#include "rules/phrases.h"

#include <string.h>

// A division makes a part of a size, and the element's size may be written as a number.
static bool scales_bytes(const IrNode *node, const void *element)
{
    int64_t factor;
    if (node->kind != IR_BINARY)
        return node->kind == IR_SIZEOF;
    for (int i = 0; node->op == OP_MUL && i < 2; i++)
        if (literal_value(node->children[i], &factor) && factor == (int64_t)((const IrType *)element)->size)
            return true;
    return node->op == OP_DIV || node->op == OP_SHR;
}

// "byte" is in the name of the macro, or of a variable that is declared with the number itself.
static bool is_named_for_bytes(RuleContext *ctx, const IrNode *literal, const IrNode *node)
{
    node = ir_without_casts(node);
    const char *text = spelling(ctx, literal);
    bool is_declared_so = text && g_ascii_isdigit(*text) && node && node->kind == IR_VAR &&
                          ir_without_casts(initializer_of(node->var)) == literal;
    return mentions_word(is_declared_so ? node->var->name : text, WORDS_BYTES);
}

// Whether nothing in the way that the number was made speaks of bytes.
static bool may_be_count(RuleContext *ctx, Value value, const IrNode *node, const IrType *element)
{
    if (value.kind != VALUE_INT || value.measure || number_is(value.number, 0) || !element ||
        element->size < 2)
        return false;
    bool is_named_literal =
        value.origin && value.origin->kind == IR_INT && is_named_for_bytes(ctx, value.origin, node);
    return !is_named_literal && !find_kind(node, IR_SIZEOF) &&
           !find_node(value.origin, scales_bytes, element);
}

static Number in_bytes(Number count, const IrType *element)
{
    return number_mul(count, number_of((int64_t)element->size));
}

// `room` is that of the host's memory, which a fix must not overrun.
static Diagnostic *report_count(RuleContext *ctx, const char *what, const IrNode *node, Span span,
                                Number count, const IrType *element, Number room)
{
    Diagnostic *d =
        report(ctx, span, "%s counts elements, but the %s is in bytes", quoted(ctx, node, "this"), what);
    const char *number = number_text(ctx->arena, count);
    if (number)
        label(d, "%s of '%s' would be %s", number, element->spelling,
              bytes_phrase(ctx, in_bytes(count, element)));
    const char *factor = as_factor(ctx, node);
    const char *type = g_str_has_prefix(element->spelling, "const ") ? element->spelling + strlen("const ")
                                                                     : element->spelling;
    // Inside a template the type has another name.
    if (node && factor && !strchr(type, ':') && !number_exceeds(in_bytes(count, element), room))
        fix_replace(unsafe_fix(d, "multiply by the size of an element"), node->span, "%s * sizeof(%s)",
                    factor, type);
    return d;
}

static const IrType *element_of(const Extents *extents)
{
    for (int i = 0; i < 2; i++)
        if (value_block(extents->hosts[i]) && extents->hosts[i].pointee)
            return data_element(extents->hosts[i]);
    for (int i = 0; i < 2; i++)
        if (extents->buffers[i].object && extents->buffers[i].object->memory->element)
            return extents->buffers[i].object->memory->element;
    return NULL;
}

static bool is_vector_size(const IrNode *node)
{
    const IrFunction *callee = node && node->kind == IR_CALL ? ir_callee(node) : NULL;
    return callee &&
           (strcmp(callee->name, "std::vector::size") == 0 || strcmp(callee->name, "std::array::size") == 0);
}

// The first piece of several begins at 0 too, but its offset is not written so.
static bool begins_at_start(const BufferSide *side)
{
    return !side->offset || !side->offset->node || is_zero(side->offset->node);
}

// A loop that takes an array in pieces comes to one with as many bytes as there are elements left.
static bool is_piece(const Call *call, const Extents *extents)
{
    const IrNode *node = call->site->loop ? ir_without_casts(extents->host_node) : NULL;
    node = node && node->kind == IR_ADDRESS ? node->children[0] : node;
    int64_t index;
    bool is_offset =
        node && (node->kind == IR_BINARY || (node->kind == IR_INDEX && node->type->kind != TYPE_POINTER));
    return is_offset && !literal_value(node->children[1], &index);
}

// `malloc(1024)` shows an author who works out bytes by hand.
static bool is_sized_by_hand(Value host)
{
    const IrNode *made = value_block(host) && host.block->made ? host.block->made->node : NULL;
    int64_t bytes;
    return made && made->kind == IR_CALL && literal_value(made->children[made->count - 1], &bytes) &&
           number_is(host.block->size, bytes);
}

typedef struct {
    const IrNode *array, *index;
} Subscript;

static bool is_subscript(const IrNode *node, const void *data)
{
    const Subscript *wanted = data;
    return node->kind == IR_INDEX && node->type->size > 1 &&
           same_expression(node->children[0], wanted->array) &&
           same_expression(node->children[1], wanted->index);
}

// `for (i = 0; i < n; i++) ... array[i]`, where the subscript's index is `n`.
static bool walks_up_to(const IrNode *node, const void *data)
{
    const Subscript *end = data;
    const IrNode *test = node->kind == IR_LOOP ? ir_child(node, 0) : NULL;
    return test && test->kind == IR_BINARY && test->op == OP_LT &&
           same_expression(test->children[1], end->index) &&
           find_node(ir_child(node, 1), is_subscript, &(Subscript){end->array, test->children[0]});
}

// Where a caller gives both, only the function's own use of the number tells what it counts.
static bool bounds_a_loop(const Call *call, const Extents *extents)
{
    Subscript end = {ir_without_casts(extents->host_node), ir_without_casts(extents->size->node)};
    return end.array && end.index && end.index->kind == IR_VAR &&
           end.index->var->storage == STORAGE_PARAMETER &&
           !find_node(call->site->function->body, assigns_to, end.index) &&
           find_node(call->site->function->body, walks_up_to, &end);
}

static void check_size(RuleContext *ctx, const Call *call, const Extents *extents, const IrType *element)
{
    const Argument *size = extents->size;
    Value host = extents_host(extents);
    Number count = value_number(size->value);
    if (!may_be_count(ctx, size->value, size->node, element) || number_equal(count, value_room(host)) ||
        !begins_at_start(&extents->buffers[0]) || !begins_at_start(&extents->buffers[1]))
        return;
    Number bytes = in_bytes(count, element);
    const Object *filled = NULL;
    for (int i = 0; i < 2; i++)
        if (number_equal(bytes, side_size(&extents->buffers[i])))
            filled = extents->buffers[i].object;
    bool fills_host =
        number_equal(bytes, value_room(host)) && !is_piece(call, extents) && !is_sized_by_hand(host);
    bool is_odd = !count.sum && value_block(host) && count.constant % (int64_t)element->size != 0 &&
                  element->kind != TYPE_RECORD;
    bool is_used_as_count = value_block(host) && number_is_unknown(value_room(host)) &&
                            (is_vector_size(size->value.origin) || bounds_a_loop(call, extents));
    if (!filled && !fills_host && !is_odd && !is_used_as_count)
        return;
    Diagnostic *d = report_count(ctx, "size", size->node, size->span, count, element, value_room(host));
    if (fills_host)
        note_block(ctx, d, host.block);
    else if (filled)
        note_made(ctx, d, filled);
    remark(d, "the call succeeds, with only 1/%" PRIu64 " of the data", element->size);
}

// A buffer that was made with a count shows itself when a transfer takes as many elements.
static void check_creation(RuleContext *ctx, const Extents *extents, const BufferSide *side,
                           const IrType *element)
{
    const Memory *memory = side->object ? side->object->memory : NULL;
    if (!memory || !memory->size_node || find_kind(memory->size_node, IR_SIZEOF) ||
        (memory->element && !memory->element_is_data) || !element || element->size < 2 ||
        !number_equal(in_bytes(memory->size, element), value_number(extents->size->value)))
        return;
    Diagnostic *d = report_count(ctx, "size", memory->size_node, memory->size_node->span, memory->size,
                                 element, value_room(memory->host));
    note(d, extents->size->span, "this takes the buffer for that many elements");
}

static void check_offset(RuleContext *ctx, const Extents *extents, const BufferSide *side,
                         const IrType *element)
{
    const Argument *offset = side->offset;
    Value size = extents->size->value;
    if (!offset || size.kind != VALUE_INT || !size.measure || !element)
        return;
    // Half of a count is still a count, so only a `sizeof` speaks against this.
    Value value = offset->value;
    if (value.kind != VALUE_INT || value.measure || number_is(value.number, 0) || element->size < 2 ||
        find_kind(value.origin, IR_SIZEOF) ||
        number_equal(number_add(value.number, size.number), side_size(side)))
        return;
    Number bytes = in_bytes(value.number, element);
    Value host = extents_host(extents);
    bool is_own_type =
        side->object && side->object->memory->element && side->object->memory->element->size == element->size;
    bool splits_element =
        is_own_type && !value.number.sum && value.number.constant % (int64_t)element->size != 0;
    bool follows_host = value_block(host) && number_equal(bytes, host.number);
    bool fits_exactly =
        number_equal(number_add(bytes, size.number), side_size(side)) || number_equal(bytes, size.number);
    if (splits_element || follows_host || (fits_exactly && !number_multiple_of(value.number, size.number)))
        remark(
            report_count(ctx, "offset", offset->node, offset->span, value.number, element, number_unknown()),
            "the call succeeds, at the wrong place in the buffer");
}

static void check_region(RuleContext *ctx, const Call *call, const Argument *region)
{
    const Object *parent = call_handle(call, ROLE_MEM);
    const IrType *element = parent ? parent->memory->element : NULL;
    Value origin = argument_item(region, 0), size = argument_item(region, 1);
    if (!element || element->size < 2 || origin.kind != VALUE_INT || size.kind != VALUE_INT ||
        origin.measure || number_is(origin.number, 0))
        return;
    Number end = number_add(in_bytes(origin.number, element),
                            size.measure ? size.number : in_bytes(size.number, element));
    if (number_equal(end, parent->memory->size) && (size.measure || !ctx->site->loop) &&
        !find_kind(origin.origin, IR_SIZEOF) &&
        !(size.measure && number_multiple_of(origin.number, size.number)))
        note_made(ctx,
                  report_count(ctx, "region", NULL, region->span, origin.number, element, number_unknown()),
                  parent);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    Extents extents;
    if (call->is_live)
        return;
    if (call->function->id == API_clCreateSubBuffer)
        check_region(ctx, call, call_argument(call, ROLE_BUFFER_REGION));
    if (!call_extents(call, &extents))
        return;
    const IrType *element = element_of(&extents);
    check_size(ctx, call, &extents, element);
    for (int i = 0; i < 2; i++) {
        check_creation(ctx, &extents, &extents.buffers[i], element);
        check_offset(ctx, &extents, &extents.buffers[i], element);
    }
}

const Rule rule_count_for_bytes = {
    {"count-for-bytes", "memory", SEVERITY_WARNING, "An element count where bytes are due"},
    .on_call = on_call,
};
