// Lowers types. What a pointer leads to is put off until the type at hand is whole, so cycles need no care.
#include "frontend/lower.h"

enum { MAX_TYPE_DEPTH = 256 };

static const IrType *lower_type(Lowering *l, CXType written);

bool is_arithmetic(const IrType *type)
{
    return type->kind == TYPE_BOOL || type->kind == TYPE_INT || type->kind == TYPE_FLOAT;
}

bool is_closure(CXCursor record)
{
    return record.kind == CXCursor_ClassDecl && clang_Cursor_isAnonymous(record) &&
           g_str_has_prefix(name_of(record), "(lambda");
}

const IrType *without_reference(const IrType *type)
{
    return type->kind == TYPE_REFERENCE ? type->target : type;
}

void defer_type(Lowering *l, CXType type, const IrType **slot)
{
    *slot = l->unknown_type;
    LIST_PUSH(&l->scratch, &l->pending_types, (PendingType){type, slot});
}

// Looks through typedefs for the written form of a pointer or an array, so that its parts keep their names.
static CXType peel_typedefs(CXType type, IrType *facts)
{
    static const char *const size_types[] = {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t", NULL};
    for (;;) {
        if (type.kind == CXType_Elaborated) {
            type = clang_Type_getNamedType(type);
        } else if (type.kind == CXType_Typedef) {
            CXCursor declaration = clang_getTypeDeclaration(type);
            if (clang_isInvalidDeclaration(declaration))
                return (CXType){CXType_Invalid};
            facts->is_size_type |= g_strv_contains(size_types, name_of(declaration));
            type = clang_getTypedefDeclUnderlyingType(declaration);
        } else {
            return type;
        }
    }
}

static const char *plain_name(CXType canonical)
{
    return take_name(clang_getTypeSpelling(clang_getUnqualifiedType(canonical)));
}

static void describe_scalar(IrType *type, IrTypeKind kind, CXType canonical)
{
    type->kind = kind;
    type->name = plain_name(canonical);
    type->size = MAX(clang_Type_getSizeOf(canonical), 0);
    type->alignment = MAX(clang_Type_getAlignOf(canonical), 0);
    type->is_signed =
        kind == TYPE_FLOAT || (canonical.kind >= CXType_Char_S && canonical.kind <= CXType_Int128);
}

static enum CXChildVisitResult count_value(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *data)
{
    uint32_t *count = data;
    if (cursor.kind != CXCursor_EnumConstantDecl)
        return CXChildVisit_Continue;
    *count = clang_getEnumConstantDeclValue(cursor) == *count && !clang_isInvalidDeclaration(cursor)
                 ? *count + 1
                 : 0;
    return *count ? CXChildVisit_Continue : CXChildVisit_Break;
}

static void describe_enum(IrType *type, CXType canonical)
{
    CXCursor declaration = declaration_of(canonical);
    const char *name = qualified_name_of(declaration);
    CXType integer = clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration));
    if (g_str_equal(name, PLACEHOLDER_TYPE) || integer.kind < CXType_Bool || integer.kind > CXType_Int128)
        return;
    describe_scalar(type, TYPE_INT, integer);
    type->name = name;
    clang_visitChildren(declaration, count_value, &type->value_count);
}

// libclang shows an array that has decayed as an array, even behind a pointer or as an element.
static CXType as_written(CXType written, CXType canonical)
{
    return clang_getCanonicalType(written).kind == canonical.kind ? written : canonical;
}

static void describe_pointer(Lowering *l, IrType *type, CXType written, CXType canonical)
{
    type->kind = canonical.kind == CXType_Pointer ? TYPE_POINTER : TYPE_REFERENCE;
    type->name = plain_name(canonical);
    type->size = type->alignment = l->unit->pointer_size;
    CXType pointee = clang_getPointeeType(canonical);
    if (type->kind == TYPE_POINTER && pointee.kind == CXType_Record)
        type->handle = api_handle_of_tag(name_of(clang_getTypeDeclaration(pointee)));
    if (type->handle) {
        type->kind = TYPE_HANDLE;
        type->name = g_intern_string(api_handles[type->handle].type);
        type->target = l->unknown_type;
        CXCursor definition = clang_getCursorDefinition(clang_getTypeDeclaration(pointee));
        const char *file = span_at(l, clang_getCursorLocation(definition)).file;
        l->unit->defines_handles |= file && !is_own_file(file);
        return;
    }
    defer_type(l, as_written(clang_getPointeeType(written), pointee), &type->target);
}

static void describe_sequence(Lowering *l, IrType *type, IrTypeKind kind, CXType written, CXType canonical)
{
    type->kind = kind;
    type->target = lower_type(l, as_written(clang_getElementType(written), clang_getElementType(canonical)));
    type->count = MAX(clang_getNumElements(canonical), 0);
    type->name = plain_name(canonical);
    if (kind == TYPE_VECTOR && l->unit->language == LANGUAGE_OPENCL) {
        const char *element = type->target->name;
        bool is_unsigned = g_str_has_prefix(element, "unsigned ");
        type->name = g_intern_string(arena_printf(&l->scratch, "%s%s%u", is_unsigned ? "u" : "",
                                                  element + (is_unsigned ? strlen("unsigned ") : 0),
                                                  (unsigned)type->count));
    }
    if (type->target->size && type->count) {
        type->size = MAX(clang_Type_getSizeOf(canonical), 0);
        type->alignment = MAX(clang_Type_getAlignOf(canonical), 0);
    }
}

static void describe_image(IrType *type, CXType canonical)
{
    describe_scalar(type, TYPE_IMAGE, canonical);
    const char *space = strrchr(type->name, ' ');
    type->image_reads = !strstr(type->name, "write_only");
    type->image_writes = !strstr(type->name, "read_only");
    type->name = g_intern_string(space ? space + 1 : type->name);
}

static void describe(Lowering *l, IrType *type, CXType written, CXType canonical)
{
    switch (canonical.kind) {
    case CXType_Void:
        type->kind = TYPE_VOID;
        type->name = g_intern_string("void");
        break;
    case CXType_Bool:
        describe_scalar(type, TYPE_BOOL, canonical);
        break;
    case CXType_Half:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
        describe_scalar(type, TYPE_FLOAT, canonical);
        break;
    case CXType_Enum:
        describe_enum(type, canonical);
        break;
    case CXType_NullPtr:
        describe_scalar(type, TYPE_POINTER, canonical);
        type->target = l->void_type;
        break;
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference:
        describe_pointer(l, type, written, canonical);
        break;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        describe_sequence(l, type, TYPE_ARRAY, written, canonical);
        break;
    case CXType_Vector:
    case CXType_ExtVector:
        describe_sequence(l, type, TYPE_VECTOR, written, canonical);
        break;
    case CXType_Record:
        describe_record(l, type, canonical);
        break;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        type->kind = TYPE_FUNCTION;
        defer_type(l, clang_getResultType(written), &type->target);
        break;
    case CXType_OCLSampler:
        describe_scalar(type, TYPE_SAMPLER, canonical);
        break;
    case CXType_Pipe:
    case CXType_OCLEvent:
    case CXType_OCLQueue:
    case CXType_OCLReserveID:
        describe_scalar(type, TYPE_OPAQUE, canonical);
        break;
    default:
        if (canonical.kind >= CXType_Char_U && canonical.kind <= CXType_Int128)
            describe_scalar(type, TYPE_INT, canonical);
        else if (canonical.kind >= CXType_OCLImage1dRO && canonical.kind <= CXType_OCLImage3dRW)
            describe_image(type, canonical);
    }
}

static IrAddressSpace address_space(CXType canonical)
{
    static const IrAddressSpace spaces[] = {SPACE_PRIVATE,  SPACE_GLOBAL,  SPACE_LOCAL,
                                            SPACE_CONSTANT, SPACE_PRIVATE, SPACE_GENERIC};
    unsigned number = clang_getAddressSpace(canonical);
    return number < G_N_ELEMENTS(spaces) ? spaces[number] : SPACE_PRIVATE;
}

// The compiler writes out the address space that authors leave unsaid.
static const char *spelling_of(Lowering *l, CXType type)
{
    CXString text = clang_getTypeSpelling(type);
    g_autoptr(GString) spelling = g_string_new(clang_getCString(text));
    clang_disposeString(text);
    if (l->unit->language == LANGUAGE_OPENCL) {
        g_string_replace(spelling, "__private ", "", 0);
        g_string_replace(spelling, "__private", "", 0);
    }
    // A type with no name is spelt with the path of its file.
    const char *unnamed = strstr(spelling->str, "(unnamed ");
    const char *end = unnamed ? strchr(unnamed, ')') : NULL;
    if (end) {
        gssize at = unnamed - spelling->str;
        g_string_insert(g_string_erase(spelling, at, end + 1 - unnamed), at, "{...}");
    }
    return arena_strndup(l->arena, spelling->str, spelling->len);
}

static const IrType *lower_type(Lowering *l, CXType written)
{
    IrType *type = g_hash_table_lookup(l->types, &written);
    if (type)
        return type;
    if (written.kind == CXType_Invalid || l->type_depth > MAX_TYPE_DEPTH)
        return l->unknown_type;

    type = ARENA_NEW(l->arena, IrType);
    g_hash_table_insert(l->types, arena_copy(&l->scratch, &written, sizeof written), type);
    CXType canonical = clang_getCanonicalType(written), peeled = peel_typedefs(written, type);
    type->name = l->unknown_type->name;
    l->type_depth++;
    if (peeled.kind != CXType_Invalid)
        describe(l, type, peeled.kind == canonical.kind ? peeled : canonical, canonical);
    l->type_depth--;
    type->spelling = spelling_of(l, written);
    type->is_const = clang_isConstQualifiedType(canonical);
    type->space = address_space(canonical);

    // The host's cl_float3 is a typedef of cl_float4.
    if (type->kind == TYPE_VECTOR && type->count == 4 && g_str_has_suffix(type->spelling, "3") &&
        strstr(type->spelling, "cl_"))
        type->count = 3;
    return type;
}

const IrType *type_of(Lowering *l, CXType written)
{
    const IrType *type = lower_type(l, written);
    while (!l->type_depth && l->pending_types.count) {
        PendingType pending = l->pending_types.items[--l->pending_types.count];
        *pending.slot = lower_type(l, pending.type);
    }
    return type;
}

const IrType *type_of_cursor(Lowering *l, CXCursor cursor)
{
    return type_of(l, clang_getCursorType(cursor));
}

static bool is_pointer_or_reference(CXType type)
{
    return type.kind == CXType_Pointer || type.kind == CXType_LValueReference ||
           type.kind == CXType_RValueReference;
}

// The compiler puts `int` for a type that it cannot read.
const IrType *declared_type(Lowering *l, CXCursor declaration, CXType type)
{
    if (!clang_isInvalidDeclaration(declaration))
        return type_of(l, type);
    CXType core = clang_getCanonicalType(type);
    while (is_pointer_or_reference(core) || clang_getArrayElementType(core).kind != CXType_Invalid)
        core = is_pointer_or_reference(core) ? clang_getPointeeType(core) : clang_getArrayElementType(core);
    return core.kind == CXType_Int ? l->unknown_type : type_of(l, type);
}

const IrType *pointer_to(Lowering *l, const IrType *target)
{
    IrType *type = g_hash_table_lookup(l->pointers, target);
    if (!type) {
        type = ARENA_NEW(l->arena, IrType);
        *type = (IrType){TYPE_POINTER,
                         arena_printf(l->arena, "%s *", target->spelling),
                         g_intern_string(arena_printf(&l->scratch, "%s *", target->name)),
                         l->unit->pointer_size,
                         l->unit->pointer_size,
                         .target = target};
        g_hash_table_insert(l->pointers, (void *)target, type);
    }
    return type;
}

const IrType *decayed(Lowering *l, const IrType *type)
{
    if (type->kind == TYPE_FUNCTION)
        return pointer_to(l, type);
    return type->kind == TYPE_ARRAY ? pointer_to(l, type->target) : type;
}
