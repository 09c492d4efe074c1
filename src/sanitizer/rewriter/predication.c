// A barrier that only some work-items reach may hang the device, or make its compiler drop code, so it cannot
// be watched as it happens. Here all work-items go through all code that has barriers, and one that would not
// be there is switched off: it skips each statement, and takes part in a vote at each barrier.
#include "sanitizer/rewriter/rewriter.h"

// `cldiag_off` is 0 for an active work-item. For another it names the statement after which it goes on, and
// `cldiag_left` is the site where it turned away.
typedef struct Predicated {
    const Node *statement; // the one with no barrier that is being rendered
    uint32_t label;        // at its end
    bool has_result;
} Predicated;

enum { RETURNED = 1 };

#define LEFT_AT "(cldiag_off ? cldiag_left : 0)"

static const char *predicate(Rewriter *r, Node *statement);

static uint32_t past(const Node *statement)
{
    return 2 * statement->begin + 2;
}

static uint32_t next_pass(const Node *loop)
{
    return past(loop) + 1;
}

static const char *switch_off(Rewriter *r, const Node *at, uint32_t until)
{
    return TEXT("cldiag_off = %u, cldiag_left = %u", until, add_site(r, at, SITE_BRANCH, 0));
}

static const char *switch_on(Rewriter *r, uint32_t from)
{
    return TEXT("if (cldiag_off == %u) cldiag_off = 0;\n", from);
}

static const char *meet(Rewriter *r, const Node *node)
{
    return TEXT("cldiag_meet(cldiag, %u, " LEFT_AT ")", add_site(r, node, SITE_BARRIER, 0));
}

// Whether to evaluate the node. What holds a barrier is evaluated by all or none, and if only some come to
// it, the function ends for all.
static const char *guard(Rewriter *r, const Node *node)
{
    if (!synchronizes(r, node))
        return "!cldiag_off";
    const char *count = temporary(r, "int", NULL);
    return TEXT("((%s = %s) == CLDIAG_SOME ? (%s) : 0, %s == CLDIAG_ALL)", count, meet(r, node),
                switch_off(r, node, RETURNED), count);
}

const char *render_predicated_jump(Rewriter *r, Node *jump)
{
    bool returns = jump->kind == CXCursor_ReturnStmt;
    if (!returns && jump->kind != CXCursor_BreakStmt && jump->kind != CXCursor_ContinueStmt)
        return NULL;
    const Node *target = returns ? NULL : jump_target(jump);
    if (target && target->begin >= r->predicated->statement->begin)
        return NULL;
    const char *result = "";
    if (returns && first_child(jump))
        result = TEXT("%s(%s); ", r->predicated->has_result ? "cldiag_result = " : "",
                      render_result(r, first_child(jump)));
    uint32_t until = !target ? RETURNED : jump->kind == CXCursor_BreakStmt ? past(target) : next_pass(target);
    return TEXT("do { %s%s; goto cldiag_end%u; } while (0)", result, switch_off(r, jump, until),
                r->predicated->label);
}

static const char *predicate_simple(Rewriter *r, Node *statement)
{
    Node *call = strip(statement);
    if (is_barrier(builtin_name(r, call)))
        return TEXT("if (%s) cldiag_fence(cldiag, %s);\n", meet(r, call), render(r, call->children.items[1]));
    uint32_t label = r->predicated->label = r->temporary_count++;
    r->predicated->statement = statement;
    return TEXT("if (%s) {\n%s;\n%s;\n} cldiag_end%u:;\n", guard(r, statement),
                synchronizes(r, statement) ? render_pad(r) : "", render(r, statement), label);
}

static const char *predicate_value(Rewriter *r, Node *value, const char *text)
{
    if (value->kind == CXCursor_InitListExpr) {
        const char **texts = ARENA_ARRAY(&r->arena, const char *, value->children.count + 1);
        for (uint32_t i = 0; i < value->children.count; i++)
            texts[i] = predicate_value(r, value->children.items[i], NULL);
        return render_with(r, value, texts);
    }
    text = text ? text : render(r, value);
    bool is_inert = !strstr(text, "cldiag") && !synchronizes(r, value) && !strpbrk(text, "/%=") &&
                    !strstr(text, "++") && !strstr(text, "--");
    if (is_inert || r->text[value->begin] == '.' || r->text[value->begin] == '[')
        return text;
    const char *type = TEXT("__typeof__((void)0, %s)", render_unevaluated(r, value));
    if (value->type.kind == CXType_OCLEvent) {
        const char *event = temporary(r, "event_t", "0");
        return TEXT("(%s ? (void)(%s = %s) : (void)0, %s)", guard(r, value), event, text, event);
    }
    return TEXT("(%s ? (%s) : (%s)%s)", guard(r, value), text, type,
                value->type.kind == CXType_Record ? "{0}" : "0");
}

static const char *predicate_declarations(Rewriter *r, Node *statement)
{
    const char **texts = ARENA_ARRAY(&r->arena, const char *, statement->children.count);
    for (uint32_t i = 0; i < statement->children.count; i++) {
        Node *variable = statement->children.items[i], *value = initializer_of(variable);
        if (value && type_space(variable->type) == MEMORY_PRIVATE)
            texts[i] = predicate_value(
                r, value, value->kind == CXCursor_InitListExpr ? NULL : render_initializer(r, variable));
    }
    return TEXT("%s%s\n", render_with(r, statement, texts), render_registrations(r, statement));
}

static const char *leave_unless(Rewriter *r, Node *condition, uint32_t until)
{
    if (!condition)
        return "";
    return TEXT("if (%s && !(%s)) %s;\n", guard(r, condition), render(r, condition),
                switch_off(r, condition, until));
}

static const char *predicate_if(Rewriter *r, Node *statement)
{
    Node *condition = first_child(statement);
    const char *then = TEXT("%s{\n%s}\n", leave_unless(r, condition, past(statement)),
                            predicate(r, statement->children.items[1]));
    const char *otherwise = "";
    if (statement->children.count > 2)
        otherwise = TEXT("%selse if (!cldiag_off) %s;\n{\n%s}\n", switch_on(r, past(statement)),
                         switch_off(r, condition, past(statement)), predicate(r, last_child(statement)));
    return TEXT("%s%s%s", then, otherwise, switch_on(r, past(statement)));
}

static const char *predicate_loop(Rewriter *r, Node *statement)
{
    Loop loop = loop_parts(r, statement);
    const char *start = loop.start ? predicate(r, loop.start) : "";
    const char *test = TEXT("%sif (!cldiag_any(cldiag, " LEFT_AT ")) break;\n%s;\n",
                            leave_unless(r, loop.condition, past(statement)), render_pad(r));
    const char *body = TEXT("{\n%s}\n%s", predicate(r, loop.body), switch_on(r, next_pass(statement)));
    const char *step = loop.step ? predicate(r, loop.step) : "";
    bool tests_last = statement->kind == CXCursor_DoStmt;
    return TEXT("{\n%sfor (;;) {\n%s%s%s}\n%s;\n%s}\n", start, tests_last ? body : test,
                tests_last ? test : body, step, render_pad(r), switch_on(r, past(statement)));
}

static const char *predicate_each(Rewriter *r, Node *block)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_CHILD (statement, block)
        g_string_append(text, predicate(r, statement));
    return arena_strndup(&r->arena, text->str, text->len);
}

static const char *predicate(Rewriter *r, Node *statement)
{
    if (statement->kind == CXCursor_DeclStmt)
        return predicate_declarations(r, statement);
    if (!synchronizes(r, statement))
        return predicate_simple(r, statement);
    if (statement->kind == CXCursor_CompoundStmt)
        return TEXT("{\n%s}\n", predicate_each(r, statement));
    if (statement->kind == CXCursor_UnexposedStmt || statement->kind == CXCursor_LabelStmt)
        return predicate(r, last_child(statement)); // a loop under a pragma
    if (statement->kind == CXCursor_IfStmt)
        return predicate_if(r, statement);
    return is_loop(statement) ? predicate_loop(r, statement) : predicate_simple(r, statement);
}

const char *render_predicated(Rewriter *r, Node *body, const char *result_type)
{
    Predicated state = {.has_result = result_type};
    r->predicated = &state;
    const char *statements = predicate_each(r, body);
    r->predicated = NULL;
    return TEXT("uint cldiag_off = 0, cldiag_left = 0;\n%s%s%s",
                result_type ? TEXT("%s cldiag_result;\n", result_type) : "", statements,
                result_type ? "return cldiag_result;\n" : "");
}
