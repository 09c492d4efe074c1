// Source ranges, and whether the text of a node really stands in its range.
//
// A node with an end in a macro's body is first given the range of the macro's use, marked `in_macro`. Its
// parent then takes the mark off if nothing else came from that use, as with NULL or CL_TRUE.
#include "frontend/lower.h"

File *file_named(Lowering *l, const char *path)
{
    File *file = g_hash_table_lookup(l->paths, path);
    if (!file) {
        file = arena_copy(&l->scratch, &(File){.path = path}, sizeof *file);
        g_hash_table_insert(l->paths, (void *)path, file);
    }
    return file;
}

File *file_of(Lowering *l, CXFile handle)
{
    File *file = g_hash_table_lookup(l->files, handle);
    if (file || !handle)
        return file;
    file = file_named(l, path_of(handle));
    file->handle = handle;
    g_hash_table_insert(l->files, handle, file);
    return file;
}

Span span_at(Lowering *l, CXSourceLocation location)
{
    CXFile handle;
    unsigned offset;
    clang_getFileLocation(location, &handle, NULL, NULL, &offset);
    return handle ? (Span){file_of(l, handle)->path, offset, offset} : (Span){0};
}

CodeText text_in(Lowering *l, Span span)
{
    static const char nothing[] = "";
    File *file = span.file ? g_hash_table_lookup(l->paths, span.file) : NULL;
    if (file && !file->content.text)
        file->content = translation_text(l->translation, file->path, file->handle);
    if (!file || !file->content.text || span.begin > MIN(span.end, file->content.length))
        return (CodeText){nothing, nothing};
    return (CodeText){file->content.text + span.begin,
                      file->content.text + MIN(span.end, file->content.length)};
}

CodeText text_from(Lowering *l, Span span)
{
    span.end = UINT32_MAX;
    return text_in(l, span);
}

// libclang has no call for this. Every release has kept the answer in the top bit.
static bool is_expanded(CXSourceLocation location)
{
    return location.int_data >> 31;
}

Span spelled_at(Lowering *l, CXSourceLocation location)
{
    if (!is_expanded(location))
        return span_at(l, location);
    // Before release 19, only the tokenizer looks into a macro's definition.
    CXToken *tokens;
    unsigned count;
    clang_tokenize(l->translation->tu, clang_getRange(location, location), &tokens, &count);
    Span span = count ? span_at(l, clang_getTokenLocation(l->translation->tu, tokens[0])) : (Span){0};
    clang_disposeTokens(l->translation->tu, tokens, count);
    return span;
}

CodeText spelled_text(Lowering *l, CXCursor cursor)
{
    return text_from(l, spelled_at(l, clang_getRangeStart(clang_getCursorExtent(cursor))));
}

static uint32_t end_of_macro_use(Lowering *l, Span name)
{
    CodeText text = text_from(l, name);
    const char *start = text.at;
    text_token(&text);
    if (text_accept(&text, "("))
        text_close_group(&text);
    return name.begin + (text.at - start);
}

// False for text that runs out of a macro's parentheses, or from one of its arguments to the next.
static bool is_one_piece(CodeText text)
{
    int depth = 0;
    for (Slice token; (token = text_token(&text)).length;) {
        depth += bracket_step(token);
        if (depth < 0 || (depth == 0 && slice_is(token, ",")))
            return false;
    }
    return depth == 0;
}

static Span expanded_span(Lowering *l, CXSourceLocation first, CXSourceLocation last, Span span)
{
    unsigned outermost_use;
    clang_getExpansionLocation(first, NULL, NULL, NULL, &outermost_use);
    if (is_expanded(first))
        span.in_macro = outermost_use == span.begin || !span_equal(spelled_at(l, first), span_at(l, first));
    uint32_t use = span.in_macro ? span.begin : outermost_use;

    // In an argument, the end of an inner macro's expansion comes as the start of its name.
    Span end = {span.file, span.end};
    CodeText after = text_from(l, end);
    if (is_expanded(last) && after.at < after.end && is_word_start(*after.at))
        span = (Span){span.file, MIN(span.begin, span.end), end_of_macro_use(l, end), .in_macro = true};

    if (span.begin < span.end && is_one_piece(text_in(l, span)))
        return span;
    uint32_t use_end = end_of_macro_use(l, (Span){span.file, use});
    if (is_expanded(last) && span.end > use_end) {
        clang_getExpansionLocation(last, NULL, NULL, NULL, &end.begin);
        use_end = end_of_macro_use(l, end);
    }
    return (Span){span.file, use, MAX(span.end, use_end), .in_macro = true};
}

Span span_of(Lowering *l, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    CXSourceLocation first = clang_getRangeStart(range), last = clang_getRangeEnd(range);
    Span span = span_at(l, first), end = span_at(l, last);
    if (!span.file || end.file != span.file) {
        span.in_macro = span.file != NULL;
        return span;
    }
    span.end = end.begin;
    if (is_expanded(first) || is_expanded(last))
        return expanded_span(l, first, last, span);
    span.end = MAX(span.begin, span.end);
    return span;
}

Span name_span_of(Lowering *l, CXCursor cursor, const char *name)
{
    CXSourceLocation location = clang_getCursorLocation(cursor);
    Span span = span_at(l, location);
    if (!span.file)
        return span;
    span.end += strlen(name);
    // The text of a precompiled header is costly to find, and never edited.
    if (is_expanded(location) && !clang_Location_isInSystemHeader(location)) {
        Slice written = text_peek(text_from(l, span));
        span.end = span.begin + written.length;
        span.in_macro = !slice_is(written, name);
    }
    return span;
}

static bool begins_with_child(const IrNode *node)
{
    switch (node->kind) {
    case IR_UNARY:
        return node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT;
    case IR_BINARY:
    case IR_ASSIGN:
    case IR_CONDITIONAL:
    case IR_MEMBER:
    case IR_INDEX:
    case IR_CALL:
        return true;
    default:
        return false;
    }
}

static bool same_range(Span a, Span b)
{
    return a.file == b.file && a.begin == b.begin && a.end == b.end;
}

// One that only lies in an argument of the other's macro shares nothing with it.
static bool share_a_use(Span span, const IrNode *sibling)
{
    if (!sibling || sibling->is_default || sibling->span.file != span.file)
        return false;
    Span other = sibling->span;
    bool overlap = other.begin < span.end && span.begin < other.end;
    bool nested = (other.begin < span.begin && span.end < other.end) ||
                  (span.begin < other.begin && other.end < span.end);
    return overlap && !nested;
}

static bool is_whole_use(const IrNode *parent, uint32_t index)
{
    Span span = parent->children[index]->span, outer = parent->span;
    if (span.file != outer.file || span.begin < outer.begin || span.end > outer.end ||
        span.begin == span.end || same_range(span, outer) ||
        (span.begin == outer.begin && !begins_with_child(parent)))
        return false;
    return !share_a_use(span, ir_child(parent, index - 1)) && !share_a_use(span, ir_child(parent, index + 1));
}

static void make_editable(IrNode *node)
{
    node->span.in_macro = false;
    IrNode *inner = (IrNode *)ir_child(node, 0);
    if (node->is_implicit && inner && same_range(inner->span, node->span))
        make_editable(inner);
}

// With SUM for `1 + 2`, the 2 seemed all of it while only `2 * a` had been seen of `SUM * a`.
static void mark_ends(const IrNode *node)
{
    for (uint32_t i = 0; i < node->count; i++) {
        IrNode *child = (IrNode *)node->children[i];
        if (child && !child->span.in_macro &&
            (child->span.begin == node->span.begin || child->span.end == node->span.end)) {
            child->span.in_macro = true;
            mark_ends(child);
        }
    }
}

void settle_spans(IrNode *parent)
{
    for (uint32_t i = 0; i < parent->count; i++) {
        IrNode *child = (IrNode *)parent->children[i];
        if (!child || !child->span.in_macro || child->is_default)
            continue;
        if (is_whole_use(parent, i))
            make_editable(child);
        else if (child->kind == IR_BINARY && parent->kind == IR_BINARY)
            mark_ends(child);
    }
    // `x * x` in a macro's body begins and ends in one argument.
    bool is_infix = parent->kind == IR_BINARY || parent->kind == IR_ASSIGN || parent->kind == IR_CONDITIONAL;
    const IrNode *left = ir_child(parent, 0);
    if (is_infix && left && same_range(parent->span, left->span) && !parent->span.in_macro)
        parent->span = (Span){parent->span.file, parent->span.begin, parent->span.begin, .in_macro = true};
}
