// Reads the attributes of functions and variables, which libclang gives only as text.
#include "frontend/lower.h"

#include "query/directive_condition.h"

// Newer releases print the sizes as they were written, and older ones their values.
static void read_group_size(IrFunction *function, const char *declaration)
{
    const char *attribute = strstr(declaration, "reqd_work_group_size(");
    if (!attribute)
        return;
    CodeText text = {strchr(attribute, '(') + 1, strchr(attribute, '\0')};
    uint32_t sizes[3];
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        sizes[i] = arithmetic_value(&text);
        if (!sizes[i] || !text_accept(&text, i + 1 < G_N_ELEMENTS(sizes) ? "," : ")"))
            return;
    }
    memcpy(function->required_group_size, sizes, sizeof sizes);
}

static bool has_word(const char *declaration, const char *const *words)
{
    CodeText text = {declaration, declaration + strlen(declaration)};
    for (Slice token; (token = text_token(&text)).length;)
        if (slice_among(token, words))
            return true;
    return false;
}

bool has_cleanup(CXCursor variable)
{
    if (!clang_Cursor_hasAttrs(variable))
        return false;
    CXString printed = clang_getCursorPrettyPrinted(variable, NULL);
    bool has_it = has_word(clang_getCString(printed), (const char *[]){"cleanup", NULL});
    clang_disposeString(printed);
    return has_it;
}

// In C++ an exception specification may follow the attribute. A parameter's has a comma or a parenthesis
// after it.
static bool is_noreturn_type(const char *spelling)
{
    const char *attribute = g_strrstr(spelling, "((noreturn))");
    return attribute && strchr(" ", attribute[strlen("((noreturn))")]);
}

void read_attributes(Lowering *l, IrFunction *function, CXCursor cursor)
{
    CXString type = clang_getTypeSpelling(clang_getCursorType(cursor));
    function->is_noreturn = is_noreturn_type(clang_getCString(type));
    clang_disposeString(type);
    bool may_be_kernel = l->unit->language == LANGUAGE_OPENCL && !function->is_library;
    if (!clang_Cursor_hasAttrs(cursor) || (function->result->kind != TYPE_VOID && !may_be_kernel))
        return;

    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    // An attribute is printed only with the declaration that bears it.
    CXCursor declarations[] = {clang_getCanonicalCursor(cursor), cursor};
    for (size_t i = 0; i < G_N_ELEMENTS(declarations); i++) {
        CXString printed = clang_getCursorPrettyPrinted(declarations[i], policy);
        const char *text = clang_getCString(printed);
        function->is_noreturn |= has_word(text, (const char *[]){"noreturn", "_Noreturn", NULL});
        if (may_be_kernel) {
            function->is_kernel |= has_word(text, (const char *[]){"__kernel", "kernel", NULL});
            read_group_size(function, text);
        }
        clang_disposeString(printed);
    }
    clang_PrintingPolicy_dispose(policy);
}
