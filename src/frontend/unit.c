// Lowers a translation unit: chooses the definitions that matter, and then whatever those use.
#include "frontend/lower.h"
#include "frontend/sharing.h"

static guint hash_cursor(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean equal_cursors(const void *a, const void *b)
{
    return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

static guint hash_type(const void *type)
{
    return g_direct_hash(((const CXType *)type)->data[0]);
}

static gboolean equal_types(const void *a, const void *b)
{
    return clang_equalTypes(*(const CXType *)a, *(const CXType *)b) != 0;
}

// What a header defines for other units to use is this unit's own as well.
static bool is_wanted(Lowering *l, CXCursor cursor)
{
    Span span = span_of(l, cursor);
    if (span.file == l->unit->file)
        return true;
    bool is_shared = clang_getCursorLinkage(cursor) == CXLinkage_External;
    if (cursor.kind == CXCursor_VarDecl)
        return is_shared;
    return (is_shared && !clang_Cursor_isFunctionInlined(cursor)) || names_opencl(text_in(l, span));
}

static void visit_variable(Lowering *l, CXCursor cursor)
{
    if (l->has_errors)
        g_hash_table_insert(l->global_cursors, (void *)name_of(cursor),
                            arena_copy(&l->scratch, &cursor, sizeof cursor));
    if (defines_variable(l, cursor) && is_wanted(l, cursor))
        var_of(l, cursor);
}

// A template is lowered in its instances, and a lambda where it is written.
static bool stands_alone(CXCursor function)
{
    CXCursor parent = clang_getCursorSemanticParent(function);
    while (is_record_cursor(parent))
        parent = clang_getCursorSemanticParent(parent);
    return parent.kind != CXCursor_ClassTemplate &&
           parent.kind != CXCursor_ClassTemplatePartialSpecialization && !is_function_cursor(parent) &&
           !is_closure(clang_getCursorSemanticParent(function));
}

static bool is_class_template(CXCursor cursor)
{
    return cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

// Of an installed wrapper, only what the user's code calls is lowered.
static bool is_foreign(Lowering *l, CXCursor cursor)
{
    return is_system_cursor(cursor) || is_library_cursor(l, cursor);
}

// Code that nothing in the IR can call.
static bool is_entry_point(Lowering *l, CXCursor cursor)
{
    bool is_method =
        cursor.kind == CXCursor_ObjCInstanceMethodDecl || cursor.kind == CXCursor_ObjCClassMethodDecl;
    bool is_template = l->reads_templates && (cursor.kind == CXCursor_FunctionTemplate ||
                                              (is_function_cursor(cursor) && !stands_alone(cursor)));
    return (is_method || is_template) && clang_isCursorDefinition(cursor) && !is_foreign(l, cursor) &&
           (is_method || names_opencl(text_in(l, span_of(l, cursor))));
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *data)
{
    Lowering *l = data;
    CXCursor layer = l->unvisited_layers ? shared_layer_behind(cursor) : cursor;
    if (layer.kind != cursor.kind) {
        unsigned left = l->unvisited_layers - 1;
        l->unvisited_layers = 0;
        clang_visitChildren(layer, visit_declaration, l);
        l->unvisited_layers = left;
    }
    if (is_entry_point(l, cursor)) {
        declare_entry_point(l, cursor);
        return CXChildVisit_Continue;
    }
    if (l->unit->language == LANGUAGE_CXX && (is_record_cursor(cursor) || is_class_template(cursor)))
        l->unit->converts_arguments |=
            g_str_equal(name_of(cursor), "KernelArgumentHandler") && !is_foreign(l, cursor);
    bool is_container = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_ObjCImplementationDecl ||
                        cursor.kind == CXCursor_ObjCCategoryImplDecl ||
                        (l->reads_templates && is_class_template(cursor)) ||
                        cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl ||
                        (is_record_cursor(cursor) && l->unit->language == LANGUAGE_CXX);
    bool is_definition = is_function_cursor(cursor) && clang_isCursorDefinition(cursor);
    if ((!is_container && !is_definition && cursor.kind != CXCursor_VarDecl) || is_foreign(l, cursor))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_VarDecl)
        visit_variable(l, cursor);
    else if (is_definition && stands_alone(cursor) && !clang_CXXMethod_isDefaulted(cursor) &&
             is_wanted(l, cursor))
        function_of(l, cursor);
    return is_container ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static const IrType *plain_type(Arena *arena, IrTypeKind kind, const char *name)
{
    IrType type = {kind, name, g_intern_string(name)};
    return arena_copy(arena, &type, sizeof type);
}

bool lower_unit(const Translation *translation, IrUnit *unit, GHashTable *macros, const Guesses *guesses,
                bool reads_templates)
{
    CXTranslationUnit tu = translation->tu;
    Lowering l = {
        .translation = translation,
        .unvisited_layers = translation->shared_count,
        .unit = unit,
        .arena = &unit->arena,
        .macros = macros,
        .reads_templates = reads_templates,
        .files = g_hash_table_new(NULL, NULL),
        .paths = g_hash_table_new(NULL, NULL),
        .types = g_hash_table_new(hash_type, equal_types),
        .pointers = g_hash_table_new(NULL, NULL),
        .field_totals = g_hash_table_new(NULL, NULL),
        .preset_fields = g_hash_table_new(NULL, NULL),
        .entities = g_hash_table_new(hash_cursor, equal_cursors),
        .global_cursors = g_hash_table_new(NULL, NULL),
        .guesses = guesses,
        .unknown_type = plain_type(&unit->arena, TYPE_UNKNOWN, ""),
        .void_type = plain_type(&unit->arena, TYPE_VOID, "void"),
    };
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(tu);
    unit->pointer_size = clang_TargetInfo_getPointerWidth(target) / CHAR_BIT;
    clang_TargetInfo_dispose(target);
    l.has_errors = unit->errors.count;
    collect_errors(&l);
    for (unsigned i = 0; i < translation->layer_count; i++)
        bookmarks_visit(tu, translation->layers[i]->bookmarks, visit_declaration, &l);
    clang_visitChildren(clang_getTranslationUnitCursor(tu), visit_declaration, &l);
    for (uint32_t i = 0; i < l.pending_bodies.count; i++)
        lower_pending(&l, l.pending_bodies.items[i]);

    GHashTable *tables[] = {l.files,        l.paths,         l.types,    l.pointers,
                            l.field_totals, l.preset_fields, l.entities, l.global_cursors};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    arena_clear(&l.scratch);
    return !l.lacks_bodies;
}
