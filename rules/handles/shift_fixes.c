// The two ways to say "this buffer, from there on": a transfer's own offset, and a sub-buffer.
#include "fix/edits.h"
#include "model/device.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/handles/shift.h"
#include "rules/phrases.h"

#include <string.h>

typedef struct {
    RuleContext *ctx;
    const Shift *shift;
    const char *handle; // as source text
    const char *bytes;  // likewise; NULL where the distance cannot be written
    Number distance;    // unknown unless it is a constant
} Repair;

static Number constant_of(const IrNode *node)
{
    int64_t value;
    node = ir_without_casts(node);
    if (node->kind == IR_SIZEOF && node->measured->size)
        return number_of(node->measured->size);
    if (node->kind == IR_BINARY && (node->op == OP_MUL || node->op == OP_ADD))
        return (node->op == OP_MUL ? number_mul : number_add)(constant_of(node->children[0]),
                                                              constant_of(node->children[1]));
    return literal_value(node, &value) ? number_of(value) : number_unknown();
}

static const IrNode *count_of(const IrNode *step)
{
    if (step->kind == IR_ADDRESS)
        return step->children[0]->children[1];
    if (step->op != OP_ADD)
        return NULL;
    return step->children[step->children[0] == shifted_operand(step)];
}

// Adds one step of the chain. It counts in the type that the handle was cast to, or else in the buffer's own.
static bool add_step(Repair *repair, const IrNode *step, const IrType *element)
{
    const IrNode *count = count_of(step);
    const IrType *moved = shifted_operand(step)->type;
    if (count && count->type->kind == TYPE_HANDLE) // `a + (cl_mem)10`
        count = ir_without_casts(count);
    if (!count || count->type->kind != TYPE_INT)
        return false;
    bool in_bytes = moved->kind == TYPE_INT || (moved->kind == TYPE_HANDLE && find_kind(count, IR_SIZEOF));
    const IrType *unit = moved->kind == TYPE_POINTER ? moved->target : element;
    const char *term = factor_text(repair->ctx, count);
    if (!term || (!in_bytes && (!unit || (!unit->size && unit->kind != TYPE_VOID))))
        return false;
    uint64_t size = in_bytes ? 1 : MAX(unit->size, 1);
    if (size > 1)
        term = arena_printf(repair->ctx->arena, "%s * sizeof(%s)", term, unit->spelling);
    repair->bytes = repair->bytes ? arena_printf(repair->ctx->arena, "%s + %s", term, repair->bytes) : term;
    repair->distance = number_add(repair->distance, number_mul(constant_of(count), number_of(size)));
    return true;
}

static bool measure(Repair *repair, const IrType *element)
{
    const Shift *shift = repair->shift;
    if (!shift->parent || !span_editable(shift->whole->span) || shift->handle->type->kind != TYPE_HANDLE ||
        has_effects(shift->handle) || !(repair->handle = spelling(repair->ctx, shift->handle)))
        return false;
    for (const IrNode *step = ir_without_casts(shift->whole); step != shift->handle;
         step = ir_without_casts(shifted_operand(step)))
        if (!add_step(repair, step, element))
            return false;
    return true;
}

// The argument that gives the offset into `buffer`, where `call` is a transfer of it.
static const IrNode *offset_for(const IrNode *call, const IrNode *buffer)
{
    static const ApiRole pairs[][2] = {
        {ROLE_MEM, ROLE_OFFSET}, {ROLE_SRC_MEM, ROLE_SRC_OFFSET}, {ROLE_DST_MEM, ROLE_DST_OFFSET}};
    for (size_t index = 0; call->kind == IR_CALL && index < G_N_ELEMENTS(pairs); index++)
        if (api_argument(call, pairs[index][0]) == buffer)
            return api_argument(call, pairs[index][1]);
    return NULL;
}

static void move_to_offset(Fix *fix, const Repair *repair, const IrNode *buffer, const IrNode *offset)
{
    fix_replace(fix, buffer->span, "%s", repair->handle);
    if (number_is(constant_of(offset), 0))
        fix_replace(fix, offset->span, "%s", repair->bytes);
    else
        fix_replace(fix, offset->span, "%s + %s", repair->bytes, factor_text(repair->ctx, offset));
}

static bool is_change_of_input(const IrNode *node, const void *whole)
{
    return is_update(node) && node->children[0]->kind == IR_VAR && find_var(whole, node->children[0]->var);
}

typedef struct {
    const IrVar *var;
    unsigned count;
    GPtrArray *transfers; // each mention that a transfer takes as its buffer, followed by that offset
} Mentions;

static bool collect_mentions(const IrNode *node, void *data)
{
    Mentions *mentions = data;
    mentions->count += is_var(node, mentions->var);
    for (uint32_t index = 1; node->kind == IR_CALL && index < node->count; index++) {
        const IrNode *argument = node->children[index], *bare = ir_without_casts(argument);
        if (is_var(bare, mentions->var) && offset_for(node, argument)) {
            g_ptr_array_add(mentions->transfers, (void *)argument);
            g_ptr_array_add(mentions->transfers, (void *)offset_for(node, argument));
        }
    }
    return true;
}

// Applies where the result goes only to transfers: at once, or through a variable that is then not needed.
static bool offer_offset(Diagnostic *d, const Repair *repair)
{
    const Shift *shift = repair->shift;
    g_autoptr(GPtrArray) transfers = g_ptr_array_new();
    bool is_declared = shift->parent->kind == IR_DECLARE;
    if (is_declared) {
        const IrNode *block = parent_of(shift->function, shift->parent);
        Mentions mentions = {shift->parent->var, .transfers = transfers};
        ir_walk(block, collect_mentions, &mentions);
        if (mentions.count * 2 != transfers->len || find_node(block, is_change_of_input, shift->whole) ||
            has_effects(shift->whole) ||
            has_hidden_uses(repair->ctx->sources, shift->function, mentions.var->name))
            return false;
    } else if (offset_for(shift->parent, shift->whole)) {
        g_ptr_array_add(transfers, (void *)shift->whole);
        g_ptr_array_add(transfers, (void *)offset_for(shift->parent, shift->whole));
    }
    if (transfers->len == 0)
        return false;

    Fix *fix = unsafe_fix(d, "give the distance as the call's own offset, in bytes");
    Sources *sources = repair->ctx->sources;
    // A declaration of several variables has to stay.
    if (is_declared && strchr(span_text(repair->ctx, shift->parent->span), ','))
        fix_replace(fix, shift->whole->span, "%s", repair->handle);
    else if (is_declared)
        fix_delete(fix, sources, statement_of(sources, shift->function, shift->parent));
    for (unsigned index = 0; index < transfers->len; index += 2)
        move_to_offset(fix, repair, transfers->pdata[index], transfers->pdata[index + 1]);
    return true;
}

static bool passes_on(const IrNode *node, const void *var)
{
    const IrNode *value = node->kind == IR_ASSIGN ? node->children[1] : ir_child(node, 0);
    bool releases =
        node->kind == IR_CALL && node->api && node->api->action == ACTION_RELEASE && find_var(node, var);
    value = ir_without_casts(value);
    return releases || ((node->kind == IR_ASSIGN || node->kind == IR_RETURN) && is_var(value, var));
}

// A kernel does not retain its arguments, so the sub-buffer must last until the launch.
static bool is_done_by_end_of(const IrNode *block, const Shift *shift)
{
    const IrNode *holder = shift->parent;
    if (holder->kind == IR_DECLARE ? find_node(block, passes_on, holder->var) != NULL
                                   : holder->kind != IR_CALL)
        return false;
    return !find_action(block, ACTION_SET_ARG) || find_action(block, ACTION_LAUNCH);
}

static bool is_jump(const IrNode *node)
{
    return node->kind == IR_RETURN || node->kind == IR_BREAK || node->kind == IR_CONTINUE ||
           node->kind == IR_GOTO;
}

// Gives the statement that the release follows, or NULL where it is the user's to place.
static const IrNode *last_use(const Shift *shift, Statement statement)
{
    const IrNode *block = statement.stands_alone ? NULL : parent_of(shift->function, statement.node);
    if (!block)
        return is_jump(statement.node) || !is_done_by_end_of(statement.node, shift) ? NULL : statement.node;
    const IrNode *last = block->children[block->count - 1];
    if (is_jump(last) && (last == statement.node || find_kind(last, IR_CALL)))
        return NULL;
    return is_done_by_end_of(block, shift) ? block->children[block->count - 1 - is_jump(last)] : NULL;
}

static const char *creation_text(Fix *fix, const Repair *repair, const char *part)
{
    Sources *sources = repair->ctx->sources;
    Span use = repair->shift->whole->span;
    const char *region = fix_free_name(fix, sources, use, "region");
    const char *status = fix_free_name(fix, sources, use, "sub_status");
    fix_include(fix, sources, use, "stdio.h");
    fix_include(fix, sources, use, "stdlib.h");
    g_autoptr(GString) text = g_string_new("");
    g_string_append_printf(text, "cl_buffer_region %s;\n%s.origin = %s;\n", region, region, repair->bytes);
    g_string_append_printf(text, "clGetMemObjectInfo(%s, CL_MEM_SIZE, sizeof %s.size, &%s.size, NULL);\n",
                           repair->handle, region, region);
    g_string_append_printf(text, "%s.size -= %s.origin;\ncl_int %s;\n", region, region, status);
    g_string_append_printf(text,
                           "cl_mem %s = clCreateSubBuffer(%s, 0, CL_BUFFER_CREATE_TYPE_REGION, &%s, &%s);\n",
                           part, repair->handle, region, status);
    g_string_append_printf(
        text,
        "if (%s != CL_SUCCESS) {\n\tfprintf(stderr, \"clCreateSubBuffer failed: %%d\\n\", %s);\n"
        "\texit(EXIT_FAILURE);\n}",
        status, status);
    return arena_strndup(repair->ctx->arena, text->str, text->len);
}

static bool is_loop_around(const IrNode *node, const void *inner)
{
    return is_loop(node) && span_holds(node->span, ((const IrNode *)inner)->span);
}

static void offer_sub_buffer(Diagnostic *d, const Repair *repair)
{
    const Shift *shift = repair->shift;
    Sources *sources = repair->ctx->sources;
    Statement statement = statement_of(sources, shift->function, shift->whole);
    bool is_compound = shift->whole->kind == IR_ASSIGN;
    bool replaces = is_compound || (shift->parent->kind == IR_ASSIGN &&
                                    same_expression(shift->parent->children[0], shift->handle));
    // A second pass of a loop would ask for a sub-buffer of a sub-buffer.
    if (!statement.node || (shift->whole->type->kind != TYPE_HANDLE) ||
        find_node(replaces ? shift->function->body : statement.node, is_loop_around, shift->whole) ||
        !may_call_api(sources, shift->function, API_clCreateSubBuffer) ||
        !may_call_api(sources, shift->function, API_clReleaseMemObject))
        return;

    Fix *fix = unsafe_fix(d, "make a sub-buffer that runs from there to the end");
    const char *part = fix_free_name(fix, sources, shift->whole->span, "sub_buffer");
    const char *creation = creation_text(fix, repair, part);
    const IrNode *last = replaces ? NULL : last_use(shift, statement);
    const char *release = arena_printf(repair->ctx->arena, "clReleaseMemObject(%s);", part);
    fix_insert(fix, sources, statement, creation, last == statement.node ? release : NULL);
    fix_replace(fix, shift->whole->span, "%s%s%s", is_compound ? repair->handle : "",
                is_compound ? " = " : "", part);
    if (last && last != statement.node)
        fix_insert(fix, sources, statement_of(sources, shift->function, last), NULL, release);
    if (replaces)
        remark(d, "keep the parent's handle too, since both must be released");
    else if (!last)
        remark(d, "release the sub-buffer once the last command that uses it is enqueued");
}

void advise_on_shift(RuleContext *ctx, Diagnostic *d, const Shift *shift, const Object *object)
{
    const Memory *memory = object ? object->memory : &(Memory){0};
    Repair repair = {ctx, shift};
    bool is_measured = measure(&repair, memory->element);
    if (is_measured && offer_offset(d, &repair))
        return;
    int64_t origin;
    if (is_measured && number_constant(repair.distance, &origin) && origin % LEAST_BASE_ALIGNMENT != 0) {
        remark(d,
               "clCreateSubBuffer makes a buffer of a part, but devices refuse one at byte %" PRId64
               ", which is\n"
               "no multiple of %d: pass the whole buffer, and the offset as another kernel argument",
               origin, LEAST_BASE_ALIGNMENT);
        return;
    }
    remark(d,
           "clCreateSubBuffer makes a buffer of a part, whose origin must be a multiple of the device's\n"
           "CL_DEVICE_MEM_BASE_ADDR_ALIGN (%d bytes or more); for any other, pass the whole buffer, and the\n"
           "offset as another kernel argument",
           LEAST_BASE_ALIGNMENT);
    if (is_measured && !memory->parent && memory->kind != MEMORY_IMAGE)
        offer_sub_buffer(d, &repair);
}
