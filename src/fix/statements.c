// Finding the statement around a node, and adding or removing statements there.
#include "fix/edits.h"
#include "fix/layout.h"

#include <string.h>

// The frontend also makes blocks of its own, around a `for` and its first clause.
static bool has_braces(Sources *sources, const IrNode *node)
{
    Slice text = source_slice(sources, node->span);
    return node->kind == IR_BLOCK && span_editable(node->span) && text.length && text.text[0] == '{';
}

static bool is_statement(Sources *sources, const IrNode *parent, uint32_t index)
{
    // All the parts of a statement that a macro wrote have the span of its use.
    if (!span_editable(parent->span) || span_equal(parent->span, parent->children[index]->span))
        return false;
    switch (parent->kind) {
    case IR_BLOCK:
        return has_braces(sources, parent);
    case IR_IF:
        return index > 0;
    case IR_LOOP:
    case IR_DO:
    case IR_FOR_EACH:
    case IR_CASE:
        return index == 1;
    case IR_LABEL:
        return true;
    default:
        return false;
    }
}

static bool find_statement(Sources *sources, const IrNode *parent, const IrNode *node, Statement *found)
{
    for (uint32_t i = 0; i < parent->count; i++) {
        const IrNode *child = parent->children[i];
        if (!child || (child != node && !find_statement(sources, child, node, found)))
            continue;
        if (!found->node && is_statement(sources, parent, i))
            *found = (Statement){child, child->span, parent->kind != IR_BLOCK && child->kind != IR_DECLARE};
        return true;
    }
    return false;
}

// A node's span leaves out the parentheses around it, and may leave out its semicolon.
static bool reach_statement_ends(Slice file, Span *span)
{
    if (span->begin >= span->end || span->end > file.length)
        return false;
    if (file.text[span->end - 1] == ';')
        return true;
    uint32_t next = skip_space_and_comments(file, span->end);
    for (; file.text[next] == ')'; next = skip_space_and_comments(file, next + 1)) {
        while (span->begin > 0 && g_ascii_isspace(file.text[span->begin - 1]))
            span->begin--;
        if (span->begin == 0 || file.text[span->begin - 1] != '(')
            return false;
        span->begin--;
    }
    if (file.text[next] == ';')
        span->end = next + 1;
    return true;
}

Statement statement_of(Sources *sources, const IrFunction *function, const IrNode *node)
{
    Statement found = {0};
    if (function && function->body)
        find_statement(sources, function->body, node, &found);
    if (!found.node || !reach_statement_ends(source_file(sources, found.span.file), &found.span))
        return (Statement){0};
    found.span.in_macro = false;
    return found;
}

static Span point(Span in, uint32_t offset)
{
    return (Span){in.file, offset, offset};
}

// Past the comment that trails a statement on its line, which belongs to it.
static Span after_trailing_comment(Slice file, Span span)
{
    uint32_t end = line_finish(file, span.end);
    const char *rest = file.text + span.end + strspn(file.text + span.end, " \t");
    const char *close = g_strstr_len(rest, file.text + end - rest, "*/");
    bool trails =
        g_str_has_prefix(rest, "//") || (g_str_has_prefix(rest, "/*") && close == file.text + end - 2);
    return point(span, trails || rest == file.text + end ? end : span.end);
}

static void insert_unbraced(Fix *fix, Sources *sources, Span span, const char *before, const char *after)
{
    // One statement, before one that shares its line, joins that line.
    if (before && !strchr(before, '\n') && !begins_line(source_file(sources, span.file), span.begin))
        fix_replace(fix, span_before(span), "%s ", before);
    else if (before)
        fix_replace(fix, span_before(span), "%s",
                    fix_layout(fix, sources, span, arena_printf(fix->arena, "%s\n", before)));
    if (after)
        fix_replace(fix, after_trailing_comment(source_file(sources, span.file), span), "%s",
                    fix_layout(fix, sources, span, arena_printf(fix->arena, "\n%s", after)));
}

static const char *on_one_line(Fix *fix, const char *text)
{
    return g_strdelimit(arena_printf(fix->arena, "%s", text), "\n\t", ' ');
}

static void insert_braced(Fix *fix, Sources *sources, Span span, const char *before, const char *after)
{
    Slice file = source_file(sources, span.file);
    uint32_t head_end = span.begin;
    while (head_end > 0 && g_ascii_isspace(file.text[head_end - 1]))
        head_end--;
    uint32_t head = line_begin(file, head_end);
    bool head_takes_brace = !g_strstr_len(file.text + head, head_end - head, "//") &&
                            file.text[head + indentation(file, head).length] != '#';

    if (begins_line(file, span.begin) && head_takes_brace) {
        fix_replace(fix, point(span, head_end), " {");
        insert_unbraced(fix, sources, span, before, after);
        fix_replace(fix, after_trailing_comment(file, span), "%s",
                    fix_layout(fix, sources, point(span, head), "\n}"));
    } else {
        fix_replace(fix, span_before(span), "{ %s%s", before ? on_one_line(fix, before) : "",
                    before ? " " : "");
        fix_replace(fix, span_after(span), "%s%s }", after ? " " : "", after ? on_one_line(fix, after) : "");
    }
}

void fix_insert(Fix *fix, Sources *sources, Statement statement, const char *before, const char *after)
{
    if (!fix_require(fix, statement.node))
        return;
    if (statement.stands_alone)
        insert_braced(fix, sources, statement.span, before, after);
    else
        insert_unbraced(fix, sources, statement.span, before, after);
}

void fix_append(Fix *fix, Sources *sources, const IrNode *block, const char *text)
{
    if (!fix_require(fix, block && has_braces(sources, block)))
        return;
    Slice file = source_file(sources, block->span.file);
    uint32_t brace = block->span.end - 1;
    if (!begins_line(file, brace)) {
        fix_replace(fix, point(block->span, brace), "%s ", on_one_line(fix, text));
        return;
    }
    g_autoptr(GString) deeper = g_string_new(text);
    g_string_replace(deeper, "\n", "\n\t", 0);
    Span at = point(block->span, brace);
    fix_replace(fix, at, "%s", fix_layout(fix, sources, at, arena_printf(fix->arena, "\t%s\n", deeper->str)));
}

void fix_delete(Fix *fix, Sources *sources, Statement statement)
{
    if (!fix_require(fix, statement.node))
        return;
    if (statement.stands_alone)
        fix_replace(fix, statement.span, "{}");
    else
        fix_replace(fix, with_its_line(source_file(sources, statement.span.file), statement.span), "%s", "");
}
