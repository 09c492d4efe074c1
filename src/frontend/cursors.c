// Plain questions about cursors.
#include "frontend/lower.h"

#include "frontend/bindings.h"

const char *name_of(CXCursor cursor)
{
    return take_name(clang_getCursorSpelling(cursor));
}

static void append_name(GString *name, CXCursor cursor)
{
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    if (clang_isDeclaration(parent.kind) && !is_function_cursor(parent))
        append_name(name, parent);

    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                    cursor.kind == CXCursor_UnexposedDecl;
    const char *own = name_of(cursor);
    // The bindings keep the classes of their first version in a namespace that it did not have.
    if (is_scope && (!own[0] || clang_Cursor_isInlineNamespace(cursor) || g_str_equal(own, "compatibility")))
        return;
    if (name->len)
        g_string_append(name, "::");
    // The constructor of a class template is spelled with the template's parameters.
    bool has_parameters = cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
                          clang_getTemplateCursorKind(cursor) == CXCursor_Constructor;
    g_string_append_len(name, own, has_parameters ? (gssize)strcspn(own, "<") : -1);
}

const char *qualified_name_of(CXCursor cursor)
{
    g_autoptr(GString) name = g_string_new(NULL);
    append_name(name, cursor);
    return g_intern_string(name->str);
}

typedef struct {
    Arena *arena;
    Cursors cursors;
    bool only_expressions;
} Gathering;

static enum CXChildVisitResult gather(CXCursor child, G_GNUC_UNUSED CXCursor parent, void *data)
{
    Gathering *gathering = data;
    if (!gathering->only_expressions || clang_isExpression(child.kind))
        LIST_PUSH(gathering->arena, &gathering->cursors, child);
    return CXChildVisit_Continue;
}

Cursors children_of(Lowering *l, CXCursor cursor)
{
    Gathering gathering = {&l->scratch};
    clang_visitChildren(cursor, gather, &gathering);
    return gathering.cursors;
}

Cursors operands_of(Lowering *l, CXCursor cursor)
{
    Gathering gathering = {&l->scratch, .only_expressions = true};
    clang_visitChildren(cursor, gather, &gathering);
    return gathering.cursors;
}

// Newer releases give the declaration that the type was named by, which may be a forward one.
CXCursor declaration_of(CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type),
             definition = clang_getCursorDefinition(declaration);
    return clang_Cursor_isNull(definition) ? declaration : definition;
}

bool is_function_cursor(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction;
}

bool is_record_cursor(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl;
}

bool is_system_cursor(CXCursor cursor)
{
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

// The text comes from the disk, since the compiler is slow to find one file among thousands.
static const File *searched_file(Lowering *l, const char *path)
{
    File *file = file_named(l, path);
    if (!file->is_searched) {
        g_autofree char *bytes = NULL;
        size_t length;
        CodeText text = g_file_get_contents(path, &bytes, &length, NULL) ? (CodeText){bytes, bytes + length}
                                                                         : text_from(l, (Span){path});
        file->is_bindings = has_bindings_name(path) || is_bindings_text(text);
        file->wraps_opencl =
            !file->is_bindings && memmem(text.at, text.end - text.at, "cl_", 3) && names_opencl(text);
        file->is_searched = true;
    }
    return file;
}

// An installed C++ header that calls OpenCL is followed as the user's own are, but for the bindings.
bool is_library_cursor(Lowering *l, CXCursor cursor)
{
    const char *path =
        l->unit->language == LANGUAGE_CXX ? span_at(l, clang_getCursorLocation(cursor)).file : NULL;
    if (is_system_cursor(cursor))
        return !path || !g_str_has_suffix(path, ".hpp") || !searched_file(l, path)->wraps_opencl;
    if (!path || !searched_file(l, path)->is_bindings)
        return false;
    const char *name = qualified_name_of(cursor);
    return g_str_equal(name, "cl") || g_str_has_prefix(name, "cl::");
}

bool evaluate_integer(CXCursor cursor, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}
