// In C the variable becomes a pointer, and its uses and exits are rewritten. In C++ it becomes a reference
// to memory that a smart pointer owns, and nothing else has to change.
#include "rules/structs/heap_fix.h"

#include "fix/edits.h"
#include "fix/layout.h"
#include "query/syntax.h"
#include "rules/phrases.h"

#include <string.h>

typedef struct {
    RuleContext *ctx;
    Fix *fix;
    const IrFunction *function;
    const IrNode *block, *declaration;
    const IrVar *var;
    const char *array_size; // in bytes, where the pointer will be to the first element; else NULL
    GHashTable *edited;     // the offsets of the uses that are done
} Move;

// The first of `marks` from `offset` on that is outside all brackets.
static uint32_t find_outside_brackets(Slice file, uint32_t offset, const char *marks)
{
    for (int depth = 0; (offset = skip_space_and_comments(file, offset)) < file.length; offset++) {
        if (depth <= 0 && strchr(marks, file.text[offset]))
            break;
        depth += (strchr("([{", file.text[offset]) != NULL) - (strchr(")]}", file.text[offset]) != NULL);
    }
    return offset;
}

Span first_length(Sources *sources, Span name)
{
    Slice file = source_file(sources, name.file);
    uint32_t open =
        span_editable(name) && name.end < file.length ? skip_space_and_comments(file, name.end) : 0;
    if (!open || file.text[open] != '[')
        return (Span){0};
    return (Span){name.file, open + 1, find_outside_brackets(file, open + 1, "]")};
}

static void replace_once(Move *m, Span span, const char *text)
{
    // A macro may use its argument twice.
    if (!span_editable(span) || g_hash_table_add(m->edited, GUINT_TO_POINTER(span.begin)))
        fix_replace(m->fix, span, "%s", text);
}

static void rewrite_use(Move *m, const IrNode *parent, const IrNode *use)
{
    const char *name = m->var->name;
    bool is_written_out = span_editable(parent->span);
    Span dot = {use->span.file, use->span.end, use->span.end + 1};
    if (parent->kind == IR_ADDRESS && is_written_out) {
        // The pointer to the first element steps by less than `&array` does.
        IrKind above = parent_of(m->function, parent) ? parent_of(m->function, parent)->kind : IR_UNKNOWN;
        fix_require(m->fix, !m->array_size || (above != IR_BINARY && above != IR_INDEX && above != IR_DEREF));
        replace_once(m, parent->span, name);
    } else if (m->array_size && parent->kind == IR_SIZEOF)
        replace_once(m, parent->span, arena_printf(m->ctx->arena, "(%s)", m->array_size));
    else if (m->array_size)
        m->fix->broken |=
            parent->kind == IR_ADDRESS || parent->kind == IR_UNKNOWN || parent->kind == IR_FOR_EACH;
    else if (parent->kind == IR_MEMBER && span_editable(use->span) &&
             g_str_equal(span_text(m->ctx, dot), "."))
        replace_once(m, dot, "->");
    else
        replace_once(
            m, use->span,
            arena_printf(m->ctx->arena, parent->kind == IR_SIZEOF && is_written_out ? "*%s" : "(*%s)", name));
}

static bool rewrite_uses(const IrNode *node, void *data)
{
    Move *m = data;
    if (node->kind == IR_FUNCTION && node->function->is_lambda)
        ir_walk(node->function->body, rewrite_uses, m);
    for (uint32_t i = 0; i < node->count; i++)
        if (is_var(node->children[i], m->var))
            rewrite_use(m, node, node->children[i]);
    return true;
}

// The memory may also be reached through a pointer to it, here or in a callee.
static bool may_read_memory(const IrNode *node)
{
    return node->kind == IR_DEREF || node->kind == IR_INDEX || node->kind == IR_MEMBER ||
           node->kind == IR_CALL || node->kind == IR_UNKNOWN;
}

static void free_before(Move *m, const IrNode *jump)
{
    Statement statement = statement_of(m->ctx->sources, m->function, jump);
    if (statement.node != jump)
        return; // a macro hides it, and that path only loses the memory
    const char *release = arena_printf(m->ctx->arena, "free(%s);", m->var->name);
    const IrNode *value = ir_child(jump, 0);
    if (!find_var(value, m->var) && !find_where(value, may_read_memory)) {
        fix_insert(m->fix, m->ctx->sources, statement, release, NULL);
        return;
    }
    // The result is worked out while the memory is still there.
    const char *result = fix_free_name(m->fix, m->ctx->sources, jump->span, "result");
    Span keyword = {jump->span.file, jump->span.begin, jump->span.begin + strlen("return")};
    m->fix->broken |=
        !g_str_equal(span_text(m->ctx, keyword), "return") || m->function->result->kind <= TYPE_VOID;
    fix_insert(m->fix, m->ctx->sources, statement, NULL,
               arena_printf(m->ctx->arena, "%s\nreturn %s;", release, result));
    fix_replace(m->fix, keyword, "%s %s =", m->function->result->spelling, result);
}

static bool is_label(const IrNode *node, const void *label)
{
    return node->kind == IR_LABEL && node->label == label;
}

static bool leads_into_scope(const IrNode *jump, const void *move)
{
    const Move *m = move;
    const IrNode *label = jump->kind == IR_GOTO ? find_node(m->block, is_label, jump->label) : NULL;
    return label && label->span.begin > m->declaration->span.begin;
}

static bool is_in_scope(const Move *m, const IrNode *node)
{
    return node->span.begin >= m->declaration->span.end && node->span.end <= m->block->span.end;
}

static bool skips_declaration(const IrNode *node, const void *move)
{
    const Move *m = move;
    for (uint32_t i = 0; node == m->block && i < node->count; i++)
        if (node->children[i]->kind == IR_CASE && is_in_scope(m, node->children[i]))
            return true;
    return leads_into_scope(node, m) && !is_in_scope(m, node);
}

// `breaks_out` and `continues_out` tell whether such a jump from here would leave the variable's scope.
static void free_at_exits(Move *m, const IrNode *node, bool breaks_out, bool continues_out)
{
    if (!node)
        return;
    bool leaves = node->kind == IR_RETURN || (node->kind == IR_BREAK && breaks_out) ||
                  (node->kind == IR_CONTINUE && continues_out) ||
                  (node->kind == IR_GOTO && !leads_into_scope(node, m));
    if (leaves && is_in_scope(m, node))
        free_before(m, node);
    for (uint32_t i = 0; i < node->count; i++)
        free_at_exits(m, node->children[i], breaks_out && !is_loop(node) && node->kind != IR_SWITCH,
                      continues_out && !is_loop(node));
}

static bool falls_through(const IrNode *statement)
{
    while (statement && statement->kind == IR_LABEL)
        statement = ir_child(statement, 0);
    if (statement && statement->kind == IR_CALL && ir_callee(statement))
        return !ir_callee(statement)->is_noreturn;
    return !statement || statement->kind < IR_GOTO || statement->kind > IR_RETURN;
}

static const char *allocation(const Move *m, const char *size)
{
    const char *pages = pages_text(m->ctx, size);
    bool needs_cast = m->function->unit->language == LANGUAGE_CXX && m->array_size;
    return needs_cast ? arena_printf(m->ctx->arena, "(decltype(%s))%s", m->var->name, pages) : pages;
}

// `more` is a statement that follows the check of the allocation, or "".
static void check_and_free(Move *m, const char *more)
{
    Sources *sources = m->ctx->sources;
    Statement statement = statement_of(sources, m->function, m->declaration);
    m->fix->broken |= statement.node != m->declaration || find_node(m->function->body, skips_declaration, m);
    fix_include(m->fix, sources, m->var->span, "stdlib.h");
    fix_insert(m->fix, sources, statement, NULL,
               arena_printf(m->ctx->arena, "if (!%s)\n\tabort();%s", m->var->name, more));
    free_at_exits(m, m->block, true, true);
    if (falls_through(m->block->children[m->block->count - 1]))
        fix_append(m->fix, sources, m->block, arena_printf(m->ctx->arena, "free(%s);", m->var->name));
}

static bool is_not_zero(const IrNode *node)
{
    return !(node->kind == IR_INIT || node->kind == IR_CAST || (node->kind == IR_INT && !node->integer) ||
             (node->kind == IR_FLOAT && node->real == 0) ||
             (node->kind == IR_STRING && !node->string->length));
}

static bool is_changing_variable(const IrNode *node)
{
    return node->kind == IR_VAR && is_ever_changed(node->var);
}

// Each `sizeof` of the array will work its length out anew.
static bool keeps_its_size(const Move *m)
{
    const IrNode *length = ir_child(m->declaration, 1);
    return !length || !find_node(m->block, measures, m->var) ||
           (!has_effects(length) && !find_where(length, is_changing_variable));
}

static void make_pointer(Move *m)
{
    RuleContext *ctx = m->ctx;
    const char *name = m->var->name, *size = arena_printf(ctx->arena, "sizeof *%s", name);
    Slice file = source_file(ctx->sources, m->var->span.file);
    Span declarator = m->var->span, length = first_length(ctx->sources, declarator);
    bool has_rows = false;
    fix_require(m->fix, keeps_its_size(m) && !has_hidden_uses(ctx->sources, m->function, name));
    if (length.file) {
        const char *count = span_text(ctx, length);
        bool is_one_word = !count[strspn(count, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
        // A macro's value may lack its parentheses.
        size = m->array_size = arena_printf(
            ctx->arena, is_one_word && !g_ascii_isupper(count[0]) ? "%s * %s" : "(%s) * %s", count, size);
        m->fix->broken |= !count[0];
        declarator.end = length.end + 1;
        has_rows = first_length(ctx->sources, declarator).file;
    }
    fix_replace(m->fix, declarator, has_rows ? "(*%s)" : "*%s", name);

    const IrNode *value = ir_child(m->declaration, 0);
    uint32_t end = find_outside_brackets(file, declarator.end, ",;");
    Span initializer = {declarator.file, find_outside_brackets(file, declarator.end, "=,;"), end};
    fix_replace(m->fix, initializer, "%s= %s", value ? "" : " ", allocation(m, size));
    m->fix->broken |= find_where(value, is_not_zero) || m->var->type->is_const;
    if (value)
        fix_include(m->fix, ctx->sources, declarator, "string.h");
    check_and_free(m, value ? arena_printf(ctx->arena, "\nmemset(%s, 0, %s);", name, size) : "");
    ir_walk(m->block, rewrite_uses, m);
}

static bool names_local(const IrNode *node)
{
    return node->kind == IR_VAR && node->var->owner && !node->var->type->is_const;
}

// The declaration becomes the body of a struct, so its constructors, initializers and destructors still run.
static void make_reference(Move *m)
{
    RuleContext *ctx = m->ctx;
    Statement statement = statement_of(ctx->sources, m->function, m->declaration);
    const char *name = m->var->name;
    const char *storage =
        fix_free_name(m->fix, ctx->sources, statement.span, arena_printf(ctx->arena, "%s_pages", name));
    const char *owner =
        fix_free_name(m->fix, ctx->sources, statement.span, arena_printf(ctx->arena, "%s_owner", name));
    g_autoptr(GString) rest = g_string_new(NULL);
    g_string_printf(rest, "std::unique_ptr<%s> %s(new %s);", storage, owner, storage);
    for (uint32_t i = 0; i < m->block->count; i++) {
        const IrNode *other = m->block->children[i];
        if (other->kind != IR_DECLARE || !span_equal(other->span, m->declaration->span))
            continue;
        g_string_append_printf(rest, "\nauto &%s = %s->%s;", other->var->name, owner, other->var->name);
        // A member cannot be initialized in parentheses, nor from the function's variables.
        Slice file = source_file(ctx->sources, other->span.file);
        m->fix->broken |= find_where(other, names_local) || !span_editable(other->var->span) ||
                          file.text[skip_space_and_comments(file, other->var->span.end)] == '(';
    }
    m->fix->broken |=
        statement.node != m->declaration || g_str_has_prefix(span_text(ctx, statement.span), "auto ");
    fix_include(m->fix, ctx->sources, m->var->span, "memory");
    fix_replace(m->fix, span_before(statement.span), "struct alignas(%d) %s { ", PAGE_BYTES, storage);
    fix_replace(m->fix, span_after(statement.span), " };");
    fix_insert(m->fix, ctx->sources, statement, NULL, rest->str);
}

static bool declares_with(const IrNode *node, const void *value)
{
    return node->kind == IR_DECLARE && ir_without_casts(ir_child(node, 0)) == value;
}

// Memory from alloca lasts as long as the function, so its pointer must as well.
static void replace_alloca(Move *m, const IrNode *call)
{
    m->declaration = find_node(m->block, declares_with, call);
    const char *size = as_factor(m->ctx, ir_child(call, 1));
    if (!m->declaration || !size || m->block != m->function->body || is_ever_changed(m->declaration->var))
        return;
    m->var = m->declaration->var;
    fix_replace(m->fix, call->span, "%s", allocation(m, size));
    check_and_free(m, "");
}

void offer_heap(RuleContext *ctx, Diagnostic *d, const IrFunction *function, const StackObject *object)
{
    if (!d || !object->node || !object->block || (object->var && !span_editable(object->var->span)))
        return;
    g_autoptr(GHashTable) edited = g_hash_table_new(NULL, NULL);
    Move m = {ctx,
              unsafe_fix(d, "move it to page-aligned heap memory"),
              function,
              object->block,
              object->node,
              object->var,
              .edited = edited};
    if (!object->var)
        replace_alloca(&m, object->node);
    else if (function->unit->language == LANGUAGE_CXX && object->var->type->size)
        make_reference(&m);
    else
        make_pointer(&m);
}
