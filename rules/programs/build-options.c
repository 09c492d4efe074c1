// build-options: an option lets the compiler remove code that the kernel depends on.
#include "query/syntax.h"
#include "query/types.h"
#include "rules/kernels.h"
#include "rules/programs/option_fix.h"

#define FAST "-cl-fast-relaxed-math"
#define FINITE "-cl-finite-math-only"
#define UNSAFE "-cl-unsafe-math-optimizations"

typedef struct {
    const Compilation *compilation;
    GHashTable *functions; // that have been read
    const IrFunction *function;
    // The first of each kind, or NULL.
    const IrNode *test, *compensation;
} Search;

static bool is_real(const IrNode *node)
{
    return scalar_of(node->type)->kind == TYPE_FLOAT;
}

static bool is_infinity(const IrNode *node)
{
    node = ir_without_casts(node);
    if (node->op == OP_NEGATE)
        return is_infinity(node->children[0]);
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    return callee && (g_str_has_prefix(callee->name, "__builtin_inf") ||
                      g_str_has_prefix(callee->name, "__builtin_huge_val"));
}

// A call of isnan() or its like, `x == INFINITY`, or `x != x`.
static bool tests_for_special_value(const IrNode *node)
{
    static const char *const names[] = {"isnan", "isinf", "isfinite", "isordered", "isunordered", NULL};
    if (node->kind == IR_CALL)
        return ir_callee(node) && g_strv_contains(names, ir_callee(node)->name);
    return node->kind == IR_BINARY && (node->op == OP_EQ || node->op == OP_NE) &&
           is_real(node->children[0]) &&
           (same_expression(node->children[0], node->children[1]) || is_infinity(node->children[0]) ||
            is_infinity(node->children[1]));
}

static bool is_operation(const IrNode *node, IrOp op)
{
    return node && node->kind == IR_BINARY && node->op == op && is_real(node);
}

// Whether the node sets `t = sum + y`, for `(t - sum) - y`.
static bool sets_total(const IrNode *node, const void *data)
{
    const IrNode *error = data, *total = error->children[0]->children[0];
    const IrNode *value = declares(node, total->var) ? ir_child(node, 0)
                          : assigns_to(node, total) && node->kind == IR_ASSIGN && node->op == OP_NONE
                              ? node->children[1]
                              : NULL;
    for (int i = 0; is_operation(value, OP_ADD) && i < 2; i++)
        if (same_expression(value->children[i], error->children[0]->children[1]) &&
            same_expression(value->children[!i], error->children[1]))
            return true;
    return false;
}

// The rounding error of Kahan's summation, which is 0 in algebra.
static bool compensates(const Search *search, const IrNode *node)
{
    if (!is_operation(node, OP_SUB) || !is_operation(node->children[0], OP_SUB))
        return false;
    const IrNode *total = node->children[0]->children[0];
    return total->kind == IR_VAR && !strstr(total->type->spelling, "volatile") &&
           find_node(search->function->body, sets_total, node);
}

static void read_function(Search *search, const IrFunction *function);

static bool visit(const IrNode *node, void *data)
{
    Search *search = data;
    const IrFunction *callee = node->kind == IR_CALL && ir_callee(node)
                                   ? kernel_definition(search->compilation->unit, ir_callee(node))
                                   : NULL;
    const IrNode **first = callee && callee->body          ? NULL
                           : tests_for_special_value(node) ? &search->test
                           : compensates(search, node)     ? &search->compensation
                                                           : NULL;
    if (callee && callee->body)
        read_function(search, callee);
    if (first && !*first && !compilation_in_doubtful_branch(search->compilation, node->span))
        *first = node;
    return true;
}

static void read_function(Search *search, const IrFunction *function)
{
    const IrFunction *caller = search->function;
    search->function = function;
    if (g_hash_table_add(search->functions, (void *)function))
        ir_walk(function->body, visit, search);
    search->function = caller;
}

// The first of the two that the options hold, or NULL.
static const char *option_among(const Recipe *recipe, const char *first, const char *second)
{
    const char *text = recipe && recipe->option_text ? recipe->option_text : "";
    return strstr(text, first) ? first : strstr(text, second) ? second : NULL;
}

// `kernel` is NULL for all of the program's. `options` may be NULL.
static void check(RuleContext *ctx, const Recipe *recipe, const Compilation *compilation,
                  const IrFunction *kernel, Span build, const Text *options)
{
    // A source that asks how it is built has provided for that.
    if (!compilation || !compilation->unit || strstr(compilation->listing->text, "__FAST_RELAXED_MATH__") ||
        strstr(compilation->listing->text, "__FINITE_MATH_ONLY__"))
        return;
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    Search search = {compilation, functions};
    for (uint32_t i = 0; i < compilation->unit->functions.count; i++) {
        const IrFunction *function = compilation->unit->functions.items[i];
        if (kernel ? function == kernel : function->is_kernel)
            read_function(&search, function);
    }
    const char *finite = search.test ? option_among(recipe, FAST, FINITE) : NULL;
    const char *inexact = search.compensation ? option_among(recipe, FAST, UNSAFE) : NULL;
    if (finite) {
        Diagnostic *d =
            report(ctx, build, "%s lets the compiler remove the kernel's test for NaN or infinity", finite);
        note(d, listing_origin(compilation->listing, search.test->span),
             "under that option, no value is taken to be either");
        remark(d, UNSAFE " keeps the test, and most of the speed");
        offer_option(d, options, finite, g_str_equal(finite, FAST) && !inexact ? UNSAFE : "");
    } else if (inexact) {
        Diagnostic *d =
            report(ctx, build, "%s lets the compiler remove the compensation of the kernel's sum", inexact);
        note(d, listing_origin(compilation->listing, search.compensation->span),
             "once the additions are reordered, this is 0");
        offer_option(d, options, inexact, "-cl-mad-enable");
    }
}

static bool relaxes_math(const Recipe *recipe)
{
    return option_among(recipe, FAST, FINITE) || option_among(recipe, UNSAFE, UNSAFE);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Object *program = call->function->action == ACTION_BUILD ? call_handle(call, ROLE_PROGRAM) : NULL;
    const Recipe *recipe = program ? program_recipe_after(program, call) : NULL;
    if (program && relaxes_math(recipe) && !program->program->ignores_options) {
        const Argument *options = call_argument(call, ROLE_OPTIONS);
        check(ctx, recipe, recipe_compilation(program->program->library, recipe), NULL, call->site->span,
              options->texts ? options->texts[0] : NULL);
    }
    // A kernel that was found by its name alone was not in sight at the build.
    const Kernel *kernel = launched_body(call);
    if (kernel && !kernel->was_launched && relaxes_math(kernel_recipe(kernel)) &&
        kernel->program->program->built &&
        kernel->signature->usage->compilation != kernel_recipe(kernel)->compilation)
        check(ctx, kernel_recipe(kernel), kernel->signature->usage->compilation, kernel->signature->function,
              kernel->program->program->built->span, NULL);
}

const Rule rule_build_options = {
    {"build-options", "programs", SEVERITY_WARNING,
     "An option lets the compiler remove what the kernel depends on", .runs_live = true},
    .on_call = on_call,
};
