// Keeps what can be kept of code that the compiler rejected or dropped, and marks the rest as unknown.
#include "frontend/lower.h"

static int compare_offsets(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

void collect_errors(Lowering *l)
{
    const CompilerErrors *errors = &l->translation->errors;
    for (uint32_t i = 0; i < errors->count; i++) {
        File *file = errors->items[i].path ? file_named(l, errors->items[i].path) : NULL;
        if (file)
            LIST_PUSH(&l->scratch, &file->errors, errors->items[i].offset);
        if (file && missing_header(&errors->items[i]))
            LIST_PUSH(&l->scratch, &l->missing_includes,
                      (Span){file->path, errors->items[i].offset, errors->items[i].offset});
    }
    GHashTableIter files;
    g_hash_table_iter_init(&files, l->paths);
    for (File *file; g_hash_table_iter_next(&files, NULL, (void **)&file);)
        if (file->errors.count)
            qsort(file->errors.items, file->errors.count, sizeof(uint32_t), compare_offsets);
}

bool has_error_in(Lowering *l, Span span)
{
    const File *file = span.file ? g_hash_table_lookup(l->paths, span.file) : NULL;
    if (!file)
        return false;
    uint32_t low = 0, high = file->errors.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (file->errors.items[middle] < span.begin)
            low = middle + 1;
        else
            high = middle;
    }
    return low < file->errors.count && file->errors.items[low] < span.end;
}

bool has_missing_include_in(const Lowering *l, Span span)
{
    for (uint32_t i = 0; i < l->missing_includes.count; i++)
        if (span_holds(span, l->missing_includes.items[i]))
            return true;
    return false;
}

static enum CXChildVisitResult find_untyped(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                            G_GNUC_UNUSED void *data)
{
    return clang_getCursorType(cursor).kind == CXType_Dependent ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool is_misread(Lowering *l, CXCursor enumeration)
{
    bool *verdict = g_hash_table_lookup(l->entities, &enumeration);
    if (!verdict) {
        verdict = ARENA_NEW(&l->scratch, bool);
        *verdict =
            !is_library_cursor(l, enumeration) && (has_error_in(l, span_of(l, enumeration)) ||
                                                   clang_visitChildren(enumeration, find_untyped, NULL));
        g_hash_table_insert(l->entities, arena_copy(&l->scratch, &enumeration, sizeof enumeration), verdict);
    }
    return *verdict;
}

typedef struct {
    Lowering *l;
    Span span;
    Nodes nodes;
    GHashTable *seen;
} Mentions;

static void mention(Mentions *mentions, const IrVar *var)
{
    if (var && g_hash_table_add(mentions->seen, (void *)var))
        LIST_PUSH(&mentions->l->scratch, &mentions->nodes, var_node(mentions->l, var, mentions->span));
}

static IrNode *with_mentions(Mentions *mentions, IrNode *node)
{
    g_hash_table_unref(mentions->seen);
    return with_children(mentions->l, node, mentions->nodes.items, mentions->nodes.count);
}

static Mentions mentions_new(Lowering *l, Span span)
{
    span.in_macro = true;
    return (Mentions){l, span, .seen = g_hash_table_new(NULL, NULL)};
}

static enum CXChildVisitResult mention_cursor(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *data)
{
    Mentions *mentions = data;
    Lowering *l = mentions->l;
    CXCursor named = cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;
    if (named.kind == CXCursor_VarDecl || named.kind == CXCursor_ParmDecl)
        mention(mentions, var_of(l, named));
    else if ((cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_CXXThisExpr) && l->scope)
        mention(mentions, l->scope->self);
    return CXChildVisit_Recurse;
}

IrNode *lower_opaque(Lowering *l, CXCursor cursor)
{
    IrNode *node = node_at(l, IR_UNKNOWN, cursor);
    Mentions mentions = mentions_new(l, node->span);
    mention_cursor(cursor, cursor, &mentions);
    clang_visitChildren(cursor, mention_cursor, &mentions);
    return with_mentions(&mentions, node);
}

IrNode *lower_too_deep(Lowering *l, CXCursor cursor)
{
    IrNode *node = lower_opaque(l, cursor);
    if (l->scope && l->scope->function->is_incomplete)
        return node;
    if (l->scope)
        l->scope->function->is_incomplete = true;
    const char *message = arena_printf(l->arena, "code nested more than %d deep is not read", IR_MAX_DEPTH);
    LIST_PUSH(l->arena, &l->unit->errors, (IrError){node->span, message, .is_too_deep = true});
    return node;
}

static const IrVar *var_named(Lowering *l, const char *name)
{
    for (const Scope *scope = l->scope; scope; scope = scope->outer) {
        const IrVar *var = scope->named ? g_hash_table_lookup(scope->named, name) : NULL;
        if (var)
            return var;
    }
    const CXCursor *global = g_hash_table_lookup(l->global_cursors, name);
    return global ? var_of(l, *global) : NULL;
}

static IrNode *with_mentions_in_text(Mentions mentions, Span span)
{
    Lowering *l = mentions.l;
    CodeText text = text_in(l, span);
    for (Slice token; (token = text_token(&text)).length;) {
        if (!slice_is_word(token))
            continue;
        const char *name = slice_name(token);
        const IrVar *var = var_named(l, name), *self = l->scope ? l->scope->self : NULL;
        bool may_be_member = self && (slice_is(token, "this") || slice_is(text_peek(text), "(") ||
                                      has_field(self->type->target, name));
        mention(&mentions, !var && may_be_member ? self : var);
    }
    return with_mentions(&mentions, node_new(l, IR_UNKNOWN, l->unknown_type, span));
}

// Marks a read of a member that the compiler does not know, as of a struct whose header is missing.
static IrNode *with_member_mark(Lowering *l, IrNode *unknown)
{
    if (unknown->span.in_macro)
        return unknown;
    CodeText text = text_in(l, unknown->span);
    uint32_t names = 0;
    do {
        if (!slice_is_word(text_token(&text)))
            return unknown;
        names++;
    } while (text_accept(&text, ".") || (text_accept(&text, "-") && text_accept(&text, ">")));
    if (names > 1 && !text_peek(text).length)
        unknown->op = OP_MEMBER;
    return unknown;
}

IrNode *unknown_from_text(Lowering *l, Span span)
{
    return with_member_mark(l, with_mentions_in_text(mentions_new(l, span), span));
}

static bool note_kept(const IrNode *node, void *seen)
{
    if (node->kind == IR_VAR)
        g_hash_table_add(seen, (void *)node->var);
    return true;
}

void recover_mentions(Lowering *l, const IrNode *kept, Nodes *statements)
{
    Mentions mentions = mentions_new(l, kept->span);
    ir_walk(kept, note_kept, mentions.seen);
    if (l->scope && l->scope->self) // any call may look like one of its methods
        g_hash_table_add(mentions.seen, (void *)l->scope->self);
    IrNode *dropped = with_mentions_in_text(mentions, kept->span);
    if (dropped->count)
        LIST_PUSH(&l->scratch, statements, dropped);
}

IrNode *lower_unknown(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    IrNode *node = node_at(l, IR_UNKNOWN, cursor);
    Nodes nodes = {0};
    for (uint32_t i = 0; i < children.count; i++) {
        if (clang_isStatement(children.items[i].kind))
            return lower_opaque(l, cursor);
        if (clang_isExpression(children.items[i].kind))
            LIST_PUSH(&l->scratch, &nodes, lower(l, children.items[i]));
    }
    if (!nodes.count && cursor.kind == CXCursor_MemberRefExpr)
        LIST_PUSH(&l->scratch, &nodes, this_node(l, node->span));
    return with_children(l, with_member_mark(l, node), nodes.items, nodes.count);
}

static IrNode *rejected_arithmetic(Lowering *l, CXCursor cursor, Cursors operands, CodeText between)
{
    IrOp op = text_accept(&between, "+") ? OP_ADD : text_accept(&between, "-") ? OP_SUB : OP_NONE;
    bool assigns = text_accept(&between, "=");
    if ((!op && !assigns) || text_peek(between).length)
        return NULL;
    IrNode *left = lower(l, operands.items[0]), *right = lower(l, operands.items[1]);
    IrNode *node = node_new(l, assigns ? IR_ASSIGN : IR_BINARY, left->type, span_of(l, cursor));
    if (op && left->type->kind != TYPE_HANDLE && right->type->kind != TYPE_HANDLE && !left->type->handle)
        return WITH(l, node_new(l, IR_UNKNOWN, l->unknown_type, node->span), left, right);
    if (!op) // the value has the wrong type, and what it means is lost
        right = WITH(l, node_new(l, IR_UNKNOWN, left->type, right->span), right);
    node->op = op;
    l->unknown_count++; // the error is accounted for
    return WITH(l, node, left, right);
}

IrNode *undeclared_node(Lowering *l, const char *name, Span span)
{
    IrNode *node = node_new(l, IR_UNKNOWN, l->unknown_type, span);
    node->label = looks_like_macro(name) ? name : NULL;
    return node;
}

IrNode *lower_rejected(Lowering *l, CXCursor cursor, Cursors operands)
{
    Span span = span_of(l, cursor);
    // In a macro's body, the text of a lone name would be all of the macro's arguments.
    Slice first_word = operands.count ? (Slice){"", 0} : text_peek(spelled_text(l, cursor));
    if (first_word.length && (span.in_macro || span.end - span.begin == first_word.length) &&
        guess_of(l->guesses, slice_name(first_word)) == GUESS_VALUE)
        return undeclared_node(l, slice_name(first_word), span);
    if (!operands.count)
        return unknown_from_text(l, span);
    Span first = span_of(l, operands.items[0]);
    if (first.begin != span.begin)
        return lower_unknown(l, cursor);
    Span rest = {span.file, first.end, operands.count > 1 ? span_of(l, operands.items[1]).begin : span.end};
    CodeText between = text_in(l, rest);
    IrNode *node = operands.count == 2 ? rejected_arithmetic(l, cursor, operands, between) : NULL;
    if (node)
        return node;
    // In a macro's body the text says nothing, but a function's name still does.
    const IrType *type = type_of_cursor(l, operands.items[0]);
    bool is_function = (type->kind == TYPE_POINTER ? type->target : type)->kind == TYPE_FUNCTION ||
                       clang_getCursorType(operands.items[0]).kind == CXType_Overload;
    if (is_function || text_accept(&between, "("))
        return lower_unresolved_call(l, cursor, operands);
    return lower_unknown(l, cursor);
}

// Passes the use of a macro that stands for nothing.
static bool skip_empty_macro(Lowering *l, Slice name, CodeText *text)
{
    const char *definition = g_hash_table_lookup(l->macros, slice_name(name));
    bool has_parameters = definition && definition[0] == '(';
    if (has_parameters)
        definition = strchr(definition, ')') ? strchr(definition, ')') + 1 : NULL;
    if (!definition || text_peek((CodeText){definition, strchr(definition, '\0')}).length)
        return false;
    if (has_parameters && text_accept(text, "("))
        text_close_group(text);
    return true;
}

// A statement that names a faulty declaration may go with no error of its own.
static bool was_dropped(Lowering *l, Span gap)
{
    bool has_word = false;
    CodeText text = text_in(l, gap);
    for (Slice token; (token = text_token(&text)).length;) {
        if (slice_is(token, "#")) // it may have been left out on purpose
            return has_error_in(l, gap);
        has_word |= slice_is_word(token) && !skip_empty_macro(l, token, &text);
    }
    return has_word;
}

void recover_gap(Lowering *l, Span gap, Nodes *statements)
{
    if (!was_dropped(l, gap))
        return;
    CodeText text = text_in(l, gap);
    while (text_accept(&text, ";"))
        continue;
    text_skip_space(&text);
    gap.begin = gap.end - (text.end - text.at);
    IrNode *node = unknown_from_text(l, gap);
    if (text_accept(&text, "return"))
        node = WITH(l, node_new(l, IR_RETURN, l->void_type, gap), node);
    LIST_PUSH(&l->scratch, statements, node);
    if (l->scope)
        l->scope->function->is_incomplete = true;
}
