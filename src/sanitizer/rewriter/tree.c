#include "sanitizer/rewriter/tree.h"

typedef struct {
    Arena *arena;
    const char *text;
    Node *parent;
} Builder;

static uint32_t offset_of(CXSourceLocation location)
{
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

uint32_t cursor_offset(CXCursor cursor)
{
    return offset_of(clang_getCursorLocation(cursor));
}

static const char *take_string(CXString string)
{
    const char *text = g_intern_string(clang_getCString(string));
    clang_disposeString(string);
    return text;
}

const char *cursor_name(CXCursor cursor)
{
    return take_string(clang_getCursorSpelling(cursor));
}

// clang ends "(float4)(x)" before its last parenthesis, and with it all that ends in such a cast.
static void close_parentheses(Node *node, const char *text)
{
    const Node *last = last_child(node);
    node->end = last && node->kind != CXCursor_DeclStmt ? MAX(node->end, last->end) : node->end;
    if (node->kind != CXCursor_CStyleCastExpr || !last || last->begin <= node->begin)
        return;
    int depth = 0;
    for (uint32_t at = node->begin; at < last->begin; at++)
        depth += (text[at] == '(') - (text[at] == ')');
    for (node->end = last->end; depth > 0 && text[node->end]; node->end++)
        depth -= text[node->end] == ')';
}

static enum CXChildVisitResult add_node(CXCursor cursor, G_GNUC_UNUSED CXCursor unused, void *data)
{
    Builder *builder = data;
    Node *parent = builder->parent;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (!clang_isDeclaration(kind) && !clang_isStatement(kind) && !clang_isExpression(kind))
        return CXChildVisit_Continue;
    if (!parent->parent && !clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Node node = {cursor,
                 kind,
                 clang_getCanonicalType(clang_getCursorType(cursor)),
                 offset_of(clang_getRangeStart(extent)),
                 offset_of(clang_getRangeEnd(extent)),
                 parent};
    Node *child = arena_copy(builder->arena, &node, sizeof node);
    LIST_PUSH(builder->arena, &parent->children, child);
    for (Node **at = &parent->children.items[parent->children.count - 1];
         at > parent->children.items && at[-1]->begin > child->begin; at--) {
        at[0] = at[-1];
        at[-1] = child;
    }
    clang_visitChildren(cursor, add_node, &(Builder){builder->arena, builder->text, child});
    close_parentheses(child, builder->text);
    return CXChildVisit_Continue;
}

Node *tree_build(Arena *arena, CXTranslationUnit unit, const char *text)
{
    Node *root = ARENA_NEW(arena, Node);
    root->cursor = clang_getTranslationUnitCursor(unit);
    clang_visitChildren(root->cursor, add_node, &(Builder){arena, text, root});
    return root;
}

bool is_transparent(const Node *node)
{
    const Node *only = node->children.count == 1 ? first_child(node) : NULL;
    return only &&
           (node->kind == CXCursor_ParenExpr ||
            (node->kind == CXCursor_UnexposedExpr && only->begin == node->begin && only->end == node->end));
}

Node *strip(Node *node)
{
    while (is_transparent(node))
        node = first_child(node);
    return node;
}

bool is_swizzle(const Node *node)
{
    if (node->kind != CXCursor_UnexposedExpr || node->children.count != 1)
        return false;
    Node *base = first_child(node);
    return base->begin == node->begin && base->end < node->end &&
           (is_pointer(base) ? pointee_of(base->type) : base->type).kind == CXType_ExtVector;
}

bool is_unary(const Node *node, enum CXUnaryOperatorKind kind)
{
    return node->kind == CXCursor_UnaryOperator && clang_getCursorUnaryOperatorKind(node->cursor) == kind;
}

bool is_binary(const Node *node, enum CXBinaryOperatorKind kind)
{
    return node->kind == CXCursor_BinaryOperator && clang_getCursorBinaryOperatorKind(node->cursor) == kind;
}

bool is_assignment(const Node *node)
{
    return node->kind == CXCursor_CompoundAssignOperator || is_binary(node, CXBinaryOperator_Assign);
}

bool is_increment(const Node *node)
{
    return is_unary(node, CXUnaryOperator_PostInc) || is_unary(node, CXUnaryOperator_PostDec) ||
           is_unary(node, CXUnaryOperator_PreInc) || is_unary(node, CXUnaryOperator_PreDec);
}

bool is_loop(const Node *node)
{
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
           node->kind == CXCursor_DoStmt;
}

Node *initializer_of(const Node *variable)
{
    bool has_one = variable->kind == CXCursor_VarDecl &&
                   !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor));
    return has_one ? last_child(variable) : NULL;
}

// clang would take a variable's initializer for its value.
static bool names_a_variable(const Node *node)
{
    FOR_EACH_CHILD (child, node)
        if (names_a_variable(child))
            return true;
    return node->kind == CXCursor_DeclRefExpr &&
           clang_getCursorReferenced(node->cursor).kind != CXCursor_EnumConstantDecl;
}

bool constant_of(Node *node, long long *value)
{
    CXEvalResult result = names_a_variable(node) ? NULL : clang_Cursor_Evaluate(node->cursor);
    bool is_integer = result && clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    if (result)
        clang_EvalResult_dispose(result);
    return is_integer;
}

bool is_array_type(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

bool is_image_type(CXType type)
{
    return type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW;
}

bool is_array(Node *node)
{
    node = strip(node);
    if (!is_array_type(node->type))
        return false;
    if (node->kind == CXCursor_DeclRefExpr)
        return clang_getCursorReferenced(node->cursor).kind == CXCursor_VarDecl;
    return node->kind == CXCursor_MemberRefExpr || node->kind == CXCursor_ArraySubscriptExpr ||
           is_unary(node, CXUnaryOperator_Deref);
}

bool is_pointer(Node *node)
{
    return node->type.kind == CXType_Pointer || is_array_type(node->type);
}

CXType pointee_of(CXType pointer)
{
    return clang_getCanonicalType(is_array_type(pointer) ? clang_getArrayElementType(pointer)
                                                         : clang_getPointeeType(pointer));
}

MemorySpace type_space(CXType type)
{
    static const MemorySpace spaces[] = {MEMORY_PRIVATE,  MEMORY_GLOBAL,  MEMORY_LOCAL,
                                         MEMORY_CONSTANT, MEMORY_PRIVATE, MEMORY_GENERIC};
    unsigned number = type.kind == CXType_Invalid ? 0 : clang_getAddressSpace(type);
    return number < G_N_ELEMENTS(spaces) ? spaces[number] : MEMORY_GLOBAL;
}

MemorySpace pointer_space(const Node *node)
{
    return type_space(is_array_type(node->type) ? node->type : pointee_of(node->type));
}

uint32_t type_size(CXType type)
{
    long long size = type.kind == CXType_Void ? 1 : clang_Type_getSizeOf(type);
    return MAX(size, 1);
}

uint32_t type_alignment(CXType type)
{
    long long alignment = type.kind == CXType_Void ? 1 : clang_Type_getAlignOf(type);
    return MAX(alignment, 1);
}

CXType lane_type(CXType type)
{
    return type.kind == CXType_ExtVector ? clang_getCanonicalType(clang_getElementType(type)) : type;
}

const char *type_spelling(Arena *arena, CXType type)
{
    static const char *const names[] = {
        [CXType_Bool] = "bool",   [CXType_Char_S] = "char", [CXType_SChar] = "char",
        [CXType_UChar] = "uchar", [CXType_Short] = "short", [CXType_UShort] = "ushort",
        [CXType_Int] = "int",     [CXType_UInt] = "uint",   [CXType_Long] = "long",
        [CXType_ULong] = "ulong", [CXType_Float] = "float", [CXType_Double] = "double",
        [CXType_Half] = "half",
    };
    if (type.kind == CXType_Record || type.kind == CXType_Enum) {
        const char *name = take_string(clang_getTypeSpelling(clang_getUnqualifiedType(type)));
        CXCursor scope = clang_getCursorLexicalParent(clang_getTypeDeclaration(type));
        return scope.kind == CXCursor_TranslationUnit && !strchr(name, '(') ? name : NULL;
    }
    unsigned lane = lane_type(type).kind;
    const char *name = lane < G_N_ELEMENTS(names) ? names[lane] : NULL;
    if (!name || type.kind != CXType_ExtVector)
        return name;
    return arena_printf(arena, "%s%lld", name, clang_getNumElements(type));
}
