// Finds the functions in which the work-items of a group may part ways before a barrier. A value is varying
// if it may differ between them. Most barriers depend on none, and cost nothing to check.
#include "sanitizer/rewriter/rewriter.h"

typedef struct {
    Rewriter *r;
    Function *function;
    GHashTable *varying_loops; // those that some work-items leave early
    bool has_returned;         // some may have, by this point
    bool has_changed;
} Analysis;

bool synchronizes(Rewriter *r, const Node *node)
{
    const Function *callee = node->kind == CXCursor_CallExpr ? function_of(r, node) : NULL;
    if (callee ? callee->synchronizes : is_collective(builtin_name(r, node)))
        return true;
    FOR_EACH_CHILD (child, node)
        if (synchronizes(r, child))
            return true;
    return false;
}

// libclang leaves out the parts that a for loop lacks, so the semicolons tell which are there.
Loop loop_parts(Rewriter *r, const Node *loop)
{
    if (loop->kind == CXCursor_DoStmt)
        return (Loop){.body = first_child(loop), .condition = last_child(loop)};
    if (loop->kind == CXCursor_WhileStmt)
        return (Loop){.condition = first_child(loop), .body = last_child(loop)};
    Loop parts = {.body = last_child(loop)};
    uint32_t offset = loop->begin, semicolons = 0;
    for (uint32_t i = 0; i + 1 < loop->children.count; i++) {
        Node *part = loop->children.items[i];
        for (; offset < part->begin; offset++)
            semicolons += r->text[offset] == ';';
        *(semicolons == 0 ? &parts.start : semicolons == 1 ? &parts.condition : &parts.step) = part;
        offset = part->end - (part->kind == CXCursor_DeclStmt);
    }
    return parts;
}

Node *jump_target(const Node *jump)
{
    Node *target = jump->parent;
    while (!is_loop(target) && !(target->kind == CXCursor_SwitchStmt && jump->kind == CXCursor_BreakStmt))
        target = target->parent;
    return target;
}

static void set(Analysis *analysis, bool *flag, bool value)
{
    analysis->has_changed |= value && !*flag;
    *flag |= value;
}

static bool is_varying_builtin(const char *name)
{
    static GRegex *pattern;
    if (!pattern)
        pattern =
            g_regex_new("^get_(global|local)_(linear_)?id$|sub_group_|^atom(ic)?_|_scan_|_pipe$|^__builtin",
                        G_REGEX_RAW, 0, NULL);
    return g_regex_match(pattern, name, 0, NULL);
}

// Memory that the group shares has one value at one address, or else there is a race.
static bool is_varying(Analysis *analysis, Node *node)
{
    Rewriter *r = analysis->r;
    const char *builtin = builtin_name(r, node);
    if (node->kind == CXCursor_DeclRefExpr)
        return variable_of(r, node) && variable_of(r, node)->is_varying;
    if (node->kind == CXCursor_CallExpr && function_of(r, node))
        return function_of(r, node)->has_varying_result;
    if (*builtin && is_varying_builtin(builtin))
        return true;
    if (node->kind == CXCursor_UnaryExpr || g_str_has_prefix(builtin, "work_group_"))
        return false;
    FOR_EACH_CHILD (child, node) {
        bool reads_private =
            is_lvalue(node) && is_pointer(child) && !is_array(child) &&
            (pointer_space(child) == MEMORY_PRIVATE || pointer_space(child) == MEMORY_GENERIC);
        if (reads_private || is_varying(analysis, child))
            return true;
    }
    return false;
}

// The private variable that an lvalue is a part of, or NULL.
static Variable *private_root(Rewriter *r, Node *node)
{
    for (node = strip(node); is_lvalue(node) && node->children.count; node = strip(first_child(node)))
        if (is_pointer(first_child(node)) && !is_array(first_child(node)))
            return NULL;
    Variable *variable = variable_of(r, node);
    bool is_private = variable && (variable->declaration->kind == CXCursor_ParmDecl ||
                                   type_space(variable->declaration->type) == MEMORY_PRIVATE);
    return is_private ? variable : NULL;
}

static void store(Analysis *analysis, Node *lvalue, bool is_different)
{
    Variable *variable = private_root(analysis->r, lvalue);
    if (variable)
        set(analysis, &variable->is_varying, is_different);
}

static void leave_loops(Analysis *analysis, const Node *jump)
{
    const Node *last = jump->kind == CXCursor_ReturnStmt ? NULL : jump_target(jump);
    for (const Node *node = jump; node && node != last;)
        if ((node = node->parent) && (is_loop(node) || node == last))
            analysis->has_changed |= g_hash_table_add(analysis->varying_loops, (void *)node);
}

static void visit_call(Analysis *analysis, Node *call, bool is_partial)
{
    Rewriter *r = analysis->r;
    Function *callee = function_of(r, call);
    for (uint32_t i = 0; callee && i < callee->params.count && i + 1 < call->children.count; i++)
        set(analysis, &callee->params.items[i]->is_varying,
            is_varying(analysis, call->children.items[i + 1]));
    bool meets = callee ? callee->synchronizes : is_collective(builtin_name(r, call));
    set(analysis, &analysis->function->synchronizes, meets);
    set(analysis, &analysis->function->is_predicated, meets && (is_partial || analysis->has_returned));
}

// The child that decides whether the others run, or NULL.
static Node *condition_of(Rewriter *r, const Node *node)
{
    if (is_loop(node))
        return loop_parts(r, node).condition;
    bool branches = node->kind == CXCursor_IfStmt || node->kind == CXCursor_SwitchStmt ||
                    node->kind == CXCursor_ConditionalOperator || is_binary(node, CXBinaryOperator_LAnd) ||
                    is_binary(node, CXBinaryOperator_LOr);
    return branches ? first_child(node) : NULL;
}

// `is_partial` where only some of the work-items that are still in the function may run the node.
static void visit(Analysis *analysis, Node *node, bool is_partial)
{
    Rewriter *r = analysis->r;
    Node *first = first_child(node);
    if (is_assignment(node) || is_increment(node))
        store(analysis, first, is_partial || is_varying(analysis, node));
    else if (initializer_of(node))
        store(analysis, node, is_varying(analysis, initializer_of(node)));
    else if (is_unary(node, CXUnaryOperator_AddrOf))
        store(analysis, first, true);
    else if (is_transparent(node) && is_array(node) && !is_lvalue(node->parent))
        store(analysis, node, true);
    else if (node->kind == CXCursor_CallExpr)
        visit_call(analysis, node, is_partial);
    else if (node->kind == CXCursor_GCCAsmStmt)
        FOR_EACH_CHILD (operand, node)
            store(analysis, operand, true);

    Node *condition = condition_of(r, node);
    bool parts = (condition && is_varying(analysis, condition)) ||
                 g_hash_table_contains(analysis->varying_loops, node);
    FOR_EACH_CHILD (child, node)
        visit(analysis, child, is_partial || (parts && (child != condition || is_loop(node))));

    if (node->kind == CXCursor_ReturnStmt)
        set(analysis, &analysis->function->has_varying_result,
            is_partial || (first && is_varying(analysis, first)));
    analysis->has_returned |=
        is_partial && (node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_GotoStmt);
    if (is_partial && (node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_BreakStmt ||
                       node->kind == CXCursor_ContinueStmt))
        leave_loops(analysis, node);
}

static bool defies_predication(Rewriter *r, const Node *node)
{
    if (node->kind == CXCursor_GotoStmt || (node->kind == CXCursor_SwitchStmt && synchronizes(r, node)))
        return true;
    FOR_EACH_CHILD (child, node)
        if (defies_predication(r, child))
            return true;
    return false;
}

void find_divergence(Rewriter *r)
{
    g_autoptr(GHashTable) varying_loops = g_hash_table_new(NULL, NULL);
    Analysis analysis = {r, .varying_loops = varying_loops, .has_changed = true};
    while (analysis.has_changed) {
        analysis.has_changed = false;
        for (uint32_t i = 0; i < r->function_list.count; i++) {
            analysis.function = r->function_list.items[i];
            analysis.has_returned = false;
            visit(&analysis, last_child(analysis.function->definition), false);
        }
    }
    for (uint32_t i = 0; i < r->function_list.count; i++) {
        Function *function = r->function_list.items[i];
        function->is_predicated &= (r->checks & CHECK_RACES) != 0;
        if (function->is_predicated && defies_predication(r, function->definition)) {
            function->is_predicated = false;
            function->limit = "barriers in a switch, or near a goto, are not checked for divergence";
        }
    }
}
