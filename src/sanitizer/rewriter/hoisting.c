// Takes bounds checks out of innermost loops. An address that is linear in a loop's counter lies within its
// object in every pass if it does in the first and the last. So the loop is given twice: without those checks
// where a test before it holds, and with them, to name the fault, where it does not.
#include "sanitizer/rewriter/rewriter.h"

// Variables of the body are replaced by their values, which could grow without bound.
enum { MOST_STEPS = 200 };

typedef struct Hoisting {
    Node *body;
    Variable *counter;
    GString *tests;     // each begins with " & ", and is of the pass in which the counter is `cldiag_at`
    const char *region; // of the last pointer that was rendered
    unsigned steps;     // taken on the access at hand
    bool has_pointer_cast;
} Hoisting;

// An expression as it can be evaluated before the loop. The text is NULL where it cannot.
typedef struct {
    const char *text;
    bool moves; // with the counter; an integer is then 64 bits wide, so that it does not wrap
} Early;

static Early early_value(Rewriter *r, Node *node);

static bool is_wide_integer(CXType type)
{
    return type.kind == CXType_Long || type.kind == CXType_ULong;
}

static bool is_index_type(CXType type)
{
    return type.kind == CXType_Int || type.kind == CXType_UInt || is_wide_integer(type);
}

static bool assigns(Rewriter *r, Node *node, const Variable *variable)
{
    if ((is_assignment(node) || is_increment(node)) && variable_of(r, first_child(node)) == variable)
        return true;
    FOR_EACH_CHILD (child, node)
        if (assigns(r, child, variable))
            return true;
    return false;
}

static bool is_plain_variable(const Variable *variable)
{
    const Node *node = variable ? variable->declaration : NULL;
    return node && variable->function && !variable->is_address_taken &&
           (node->kind == CXCursor_ParmDecl || type_space(node->type) == MEMORY_PRIVATE);
}

static bool is_in_body(const Hoisting *hoisting, const Variable *variable)
{
    uint32_t at = variable->declaration->begin;
    return at >= hoisting->body->begin && at < hoisting->body->end;
}

// The program computes a narrow integer modulo 2^32, which is the same only where the result fits.
static Early widened(Rewriter *r, Node *node)
{
    Early value = early_value(r, node);
    if (value.text && value.moves && !is_pointer(node) && !is_wide_integer(node->type))
        g_string_append_printf(r->hoisting->tests, " & (%s == (%s)%s)", value.text,
                               type_spelling(&r->arena, node->type), value.text);
    return value;
}

static Early early_variable(Rewriter *r, Node *node)
{
    Hoisting *hoisting = r->hoisting;
    Variable *variable = variable_of(r, node);
    if (variable == hoisting->counter)
        return (Early){"cldiag_at", true};
    if (!is_plain_variable(variable) || assigns(r, hoisting->body, variable))
        return (Early){0};
    if (!is_in_body(hoisting, variable)) {
        hoisting->region = is_pointer(node) ? region_beside(r, variable) : hoisting->region;
        return (Early){render_with(r, node, NULL)};
    }
    Node *value = initializer_of(variable->declaration);
    return value && value->end <= node->begin ? early_value(r, value) : (Early){0};
}

// The memory that an lvalue names.
static Early early_place(Rewriter *r, Node *node)
{
    node = strip(node);
    Variable *variable = variable_of(r, node);
    if (variable && !is_in_body(r->hoisting, variable)) {
        r->hoisting->region = pointer_to_variable(r, variable, NULL).region;
        return (Early){render_with(r, node, NULL)};
    }
    Node *base = first_child(node);
    if (!is_lvalue(node) || !base || is_swizzle(node) || (node->children.count == 2 && !is_pointer(base)))
        return (Early){0};
    Early start = is_pointer(base) ? early_value(r, base) : early_place(r, base);
    if (!start.text || node->kind != CXCursor_ArraySubscriptExpr)
        return (Early){start.text ? render_replacing(r, node, base, TEXT("(%s)", start.text)) : NULL,
                       start.moves};
    Early index = widened(r, last_child(node));
    if (!index.text)
        return index;
    if (is_array(base) && clang_getArraySize(strip(base)->type) >= 0)
        g_string_append_printf(r->hoisting->tests, " & ((ulong)%s < %lld)", index.text,
                               clang_getArraySize(strip(base)->type));
    return (Early){TEXT("%s[%s]", start.text, index.text), start.moves || index.moves};
}

static Early early_conversion(Rewriter *r, Node *node)
{
    Node *operand = last_child(node);
    if (is_pointer(node) != is_pointer(operand))
        return (Early){0};
    Early value = is_wide_integer(node->type) ? widened(r, operand) : early_value(r, operand);
    if (!value.text || (value.moves && !is_pointer(node)))
        return is_index_type(node->type) ? value : (Early){0};
    if (is_pointer(node) && is_transparent(node))
        return value;
    r->hoisting->has_pointer_cast |= is_pointer(node);
    const char *cast = is_pointer(node) ? source_text(r, node->begin, operand->begin)
                                        : TEXT("(%s)", type_spelling(&r->arena, node->type));
    return (Early){TEXT("(%s%s)", cast, value.text), value.moves};
}

static Early early_operation(Rewriter *r, Node *node)
{
    Node *left = first_child(node), *right = last_child(node);
    Early a = (is_pointer(node) ? widened : early_value)(r, left);
    Early b = (is_pointer(node) ? widened : early_value)(r, right);
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(node->cursor);
    long long constant;
    bool by_constant = constant_of(right, &constant) && constant > 0;
    bool is_linear = kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub ||
                     (kind == CXBinaryOperator_Mul && !(a.moves && b.moves)) ||
                     (kind == CXBinaryOperator_Shl && by_constant && constant < 32);
    bool may_trap = (kind == CXBinaryOperator_Div || kind == CXBinaryOperator_Rem) && !by_constant;
    if (!a.text || !b.text || may_trap || ((a.moves || b.moves) && !is_linear) ||
        is_pointer(left) + is_pointer(right) != is_pointer(node) || is_assignment(node))
        return (Early){0};
    return (Early){TEXT("(%s%s%s)", a.text, source_text(r, left->end, right->begin), b.text),
                   a.moves || b.moves};
}

static Early early_call(Rewriter *r, Node *call)
{
    const char **texts = ARENA_ARRAY(&r->arena, const char *, call->children.count);
    if (!g_regex_match_simple("^(get_(global|local|group|num)_.*|min|max|clamp|mul24|mad24)$",
                              builtin_name(r, call), G_REGEX_RAW, 0))
        return (Early){0};
    for (uint32_t i = 1; i < call->children.count; i++) {
        Early argument = early_value(r, call->children.items[i]);
        if (!(texts[i] = argument.text) || argument.moves)
            return (Early){0};
    }
    return (Early){render_with(r, call, texts)};
}

// An integer or a pointer, whose evaluation reads no memory and changes nothing.
static Early early_value(Rewriter *r, Node *node)
{
    long long constant;
    bool is_integer = node->type.kind >= CXType_Char_U && node->type.kind <= CXType_Long;
    if ((!is_pointer(node) && !(is_integer && type_spelling(&r->arena, node->type))) ||
        ++r->hoisting->steps > MOST_STEPS)
        return (Early){0};
    if (is_integer && constant_of(node, &constant))
        return (Early){
            TEXT("((%s)(%s))", type_spelling(&r->arena, node->type), source_text(r, node->begin, node->end))};
    if (is_array(node))
        return early_place(r, node);
    if (is_transparent(node) || node->kind == CXCursor_CStyleCastExpr)
        return early_conversion(r, node);
    if (is_unary(node, CXUnaryOperator_AddrOf)) {
        Early place = early_place(r, first_child(node));
        return (Early){place.text ? TEXT("(&%s)", place.text) : NULL, place.moves};
    }
    return node->kind == CXCursor_DeclRefExpr      ? early_variable(r, node)
           : node->kind == CXCursor_BinaryOperator ? early_operation(r, node)
           : node->kind == CXCursor_CallExpr       ? early_call(r, node)
                                                   : (Early){0};
}

bool hoist_check(Rewriter *r, Hoistable access)
{
    Hoisting *hoisting = r->hoisting;
    if (!hoisting)
        return false;
    size_t length = hoisting->tests->len;
    hoisting->region = NULL;
    hoisting->steps = 0;
    Early offset = access.offset ? widened(r, access.offset) : (Early){"0"};
    Early start = access.lvalue ? early_place(r, access.lvalue) : early_value(r, access.pointer);
    if (!start.text || !offset.text || !hoisting->region) {
        g_string_truncate(hoisting->tests, length);
        return false;
    }
    if (access.size)
        g_string_append_printf(hoisting->tests,
                               " & cldiag_fits(cldiag_address_%s(%s%s + %s * %u), %u, %u, %s)",
                               space_names[access.space], access.lvalue ? "&" : "", start.text, offset.text,
                               access.stride, access.size, access.alignment, hoisting->region);
    return true;
}

static bool can_be_copied(const Node *node)
{
    if (is_loop(node) || node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
        node->kind == CXCursor_DefaultStmt ||
        (clang_isDeclaration(node->kind) && node->kind != CXCursor_VarDecl))
        return false;
    FOR_EACH_CHILD (child, node)
        if (!can_be_copied(child))
            return false;
    return true;
}

// A statement's text stops before its semicolon.
static bool lacks_semicolon(const Node *statement)
{
    while (statement->kind == CXCursor_IfStmt || statement->kind == CXCursor_SwitchStmt)
        statement = last_child(statement);
    return statement->kind != CXCursor_CompoundStmt && statement->kind != CXCursor_NullStmt;
}

// libclang shows no pragma that it does not know, and a block could not take the loop's place under it.
static bool follows_directive(const Rewriter *r, const Node *statement)
{
    const char *at = r->text + statement->begin;
    while (at > r->text && g_ascii_isspace(at[-1]))
        at--;
    while (at > r->text && at[-1] != '\n')
        at--;
    return *at == '#';
}

// For "i < bound; i += step" and its like, declares the counter's first and last values and its step. Gives
// NULL for any other loop.
static const char *render_range(Rewriter *r, const Loop *loop)
{
    Node *test = strip(loop->condition), *step = strip(loop->step);
    bool is_inclusive = is_binary(test, CXBinaryOperator_LE);
    bool adds = step->kind == CXCursor_CompoundAssignOperator &&
                clang_getCursorBinaryOperatorKind(step->cursor) == CXBinaryOperator_AddAssign;
    if (!(is_inclusive || is_binary(test, CXBinaryOperator_LT)) ||
        !(adds || is_unary(step, CXUnaryOperator_PostInc) || is_unary(step, CXUnaryOperator_PreInc)))
        return NULL;
    Variable *counter = r->hoisting->counter = variable_of(r, first_child(test));
    if (!is_plain_variable(counter) || counter != variable_of(r, first_child(step)) ||
        !is_index_type(counter->declaration->type) || assigns(r, loop->body, counter))
        return NULL;
    Early bound = early_value(r, last_child(test)),
          by = adds ? early_value(r, last_child(step)) : (Early){"1"};
    if (!bound.text || !by.text || bound.moves || by.moves)
        return NULL;
    // A division by a variable would cost more than the checks of a short loop.
    long long constant;
    bool rounds = adds && constant_of(last_child(step), &constant) && constant > 0;
    return TEXT("long cldiag_first = %s, cldiag_last = (long)%s - %d, cldiag_step = %s;\n"
                "bool cldiag_is_safe = cldiag_first <= cldiag_last && cldiag_step > 0 && "
                "cldiag_last + cldiag_step == (%s)(cldiag_last + cldiag_step);\n%s",
                cursor_name(counter->declaration->cursor), bound.text, !is_inclusive, by.text,
                type_spelling(&r->arena, counter->declaration->type),
                rounds ? "cldiag_last -= (ulong)(cldiag_last - cldiag_first) % cldiag_step;\n" : "");
}

static const char *render_without_start(Rewriter *r, Node *statement, Node *loop, const Node *start)
{
    const char *text = start ? render_replacing(r, loop, start, start->kind == CXCursor_DeclStmt ? ";" : "")
                             : render_with(r, loop, NULL);
    return TEXT("\n%s%s;\n", source_text(r, statement->begin, loop->begin), text);
}

const char *render_hoisted(Rewriter *r, Node *statement)
{
    Node *node =
        statement->kind == CXCursor_UnexposedStmt ? last_child(statement) : statement; // under a pragma
    if (r->checks != CHECK_MEMORY || r->has_lockstep_code || !node || node->kind != CXCursor_ForStmt ||
        statement->parent->kind == CXCursor_UnexposedStmt || follows_directive(r, statement))
        return NULL;
    // Work-items may take different copies, so they must not meet in the loop.
    Loop loop = loop_parts(r, node);
    if (!loop.condition || !loop.step || !can_be_copied(loop.body) || synchronizes(r, node))
        return NULL;
    g_autoptr(GString) tests = g_string_new(NULL);
    Hoisting hoisting = {loop.body, .tests = tests};
    r->hoisting = &hoisting;
    const char *range = render_range(r, &loop);
    const char *fast = range ? render_without_start(r, statement, node, loop.start) : NULL;
    r->hoisting = NULL;
    if (!range)
        return NULL;
    // Past a cast, a step may spoil the alignment, so the second pass is tested too.
    const char *loops =
        !tests->len
            ? fast
            : TEXT("%s#pragma unroll\nfor (int cldiag_pass = 0; cldiag_pass < %d; cldiag_pass++) {\n"
                   "long cldiag_at = cldiag_pass == 0 ? cldiag_first : cldiag_pass == 1 ? cldiag_last : "
                   "min(cldiag_first + cldiag_step, cldiag_last);\n"
                   "cldiag_is_safe = cldiag_is_safe%s;\n}\nif (cldiag_is_safe) {%s} else {%s}\n",
                   range, 2 + hoisting.has_pointer_cast, tests->str, fast,
                   render_without_start(r, statement, node, loop.start));
    return TEXT(lacks_semicolon(loop.body) ? "do {\n%s;\n%s} while (0)" : "{\n%s;\n%s}",
                loop.start ? render(r, loop.start) : "", loops);
}
