// Lowers structs, unions and classes: their fields, their layout, and the OpenCL objects that they wrap.
#include "frontend/lower.h"

#include <limits.h>

// libclang walks all of a record, and each record within it, for every offset that it is asked for.
enum { MOST_FIELDS_WALKED = 1 << 24 };

static HandleKind wrapped_handle(const char *name)
{
    static const struct {
        const char *name;
        HandleKind handle;
    } wrappers[] = {
        {"cl::Platform", HANDLE_PLATFORM}, {"cl::Device", HANDLE_DEVICE},
        {"cl::Context", HANDLE_CONTEXT},   {"cl::CommandQueue", HANDLE_QUEUE},
        {"cl::Memory", HANDLE_MEM},        {"cl::DeviceCommandQueue", HANDLE_QUEUE},
        {"cl::Buffer", HANDLE_MEM},        {"cl::BufferGL", HANDLE_MEM},
        {"cl::Pipe", HANDLE_MEM},          {"cl::BufferRenderGL", HANDLE_MEM},
        {"cl::Image", HANDLE_MEM},         {"cl::ImageGL", HANDLE_MEM},
        {"cl::Image1D", HANDLE_MEM},       {"cl::Image1DArray", HANDLE_MEM},
        {"cl::Image1DBuffer", HANDLE_MEM}, {"cl::Image2D", HANDLE_MEM},
        {"cl::Image2DArray", HANDLE_MEM},  {"cl::Image2DGL", HANDLE_MEM},
        {"cl::Image3D", HANDLE_MEM},       {"cl::Image3DGL", HANDLE_MEM},
        {"cl::Program", HANDLE_PROGRAM},   {"cl::Kernel", HANDLE_KERNEL},
        {"cl::Event", HANDLE_EVENT},       {"cl::UserEvent", HANDLE_EVENT},
        {"cl::Sampler", HANDLE_SAMPLER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++)
        if (g_str_equal(wrappers[i].name, name))
            return wrappers[i].handle;
    return HANDLE_NONE;
}

typedef struct {
    Arena *arena;
    Cursors fields;
} FieldGathering;

static enum CXVisitorResult gather_field(CXCursor field, void *data)
{
    FieldGathering *gathering = data;
    LIST_PUSH(gathering->arena, &gathering->fields, field);
    return CXVisit_Continue;
}

Cursors fields_of(Lowering *l, CXType record)
{
    FieldGathering gathering = {&l->scratch};
    CXCursor declaration = declaration_of(record);
    if (!clang_isInvalidDeclaration(declaration)) {
        clang_Type_visitFields(record, gather_field, &gathering);
        return gathering.fields;
    }
    // That call refuses a record with one faulty field.
    Cursors members = members_of(l, declaration);
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_FieldDecl ||
            clang_Cursor_isAnonymousRecordDecl(members.items[i]))
            gather_field(members.items[i], &gathering);
    return gathering.fields;
}

// libclang does not list the members of a template's instance, so those of the template stand in. Of an
// explicit instantiation it lists only the types that are named as arguments.
Cursors members_of(Lowering *l, CXCursor record)
{
    Cursors members = children_of(l, record);
    CXCursor pattern = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(record));
    bool has_members = false;
    for (uint32_t i = 0; i < members.count; i++)
        has_members |=
            clang_isDeclaration(members.items[i].kind) || members.items[i].kind == CXCursor_CXXBaseSpecifier;
    return has_members || clang_Cursor_isNull(pattern) ? members : children_of(l, pattern);
}

// The words before the first declarator: `float` for both of `float a[2], *b`.
static Span type_span_of(Lowering *l, CXCursor field, Span name)
{
    Span span = span_of(l, field);
    span.end = name.begin;
    CodeText text = text_in(l, span);
    const char *start = text.at, *end = start, *before_last = start;
    Slice token;
    while (slice_is_word(token = text_token(&text))) {
        before_last = end;
        end = text.at;
    }
    span.end = span.begin + ((slice_is(token, ",") || slice_is(token, "[") ? before_last : end) - start);
    span.in_macro |= name.in_macro || span.begin == span.end;
    return span;
}

static IrField lower_field(Lowering *l, CXCursor cursor, bool is_users)
{
    IrField field = {name_of(cursor), declared_type(l, cursor, clang_getCursorType(cursor)),
                     .is_bit_field = clang_Cursor_isBitField(cursor)};
    if (strchr(field.name, '('))
        field.name = g_intern_string("");
    field.span = name_span_of(l, cursor, field.name);
    if (is_users)
        field.type_span = type_span_of(l, cursor, field.span);
    return field;
}

// The room that a value needs for its parts to stay apart, even if its size is unknown. What follows a base
// may lie in the padding at its end.
static uint64_t room_for(const IrType *type, bool is_base)
{
    if (type->size && !(is_base && type->field_count))
        return type->size;
    if (type->kind == TYPE_ARRAY)
        return MAX(type->count, 1) * room_for(type->target, false);
    uint64_t room = type->field_count ? 1 : sizeof(uint64_t);
    for (uint32_t i = type->is_union ? 0 : MAX(type->field_count, 1) - 1; i < type->field_count; i++)
        room = MAX(room, type->fields[i].offset + room_for(type->fields[i].type, type->fields[i].is_base));
    return room;
}

// For bases, whose offsets libclang does not give, and for the fields of a record whose layout is unknown.
static uint64_t place_after(const IrField *previous, const IrField *field)
{
    uint64_t alignment = MAX(field->type->alignment, 1);
    uint64_t end = previous->offset + room_for(previous->type, previous->is_base);
    return (end + alignment - 1) / alignment * alignment;
}

// Counts its own fields, and those of the records within it.
static uint64_t count_all_fields(Lowering *l, const IrType *record)
{
    uint64_t count = record->field_count;
    for (uint32_t i = 0; i < record->field_count; i++) {
        const IrType *part = ir_element(record->fields[i].type);
        count += GPOINTER_TO_SIZE(g_hash_table_lookup(l->field_totals, part->fields));
    }
    g_hash_table_insert(l->field_totals, (void *)record->fields, GSIZE_TO_POINTER(count));
    return count;
}

static void give_up_on(Lowering *l, IrType *record)
{
    const char *message = arena_printf(
        l->arena, "a struct of more than %d fields, with those nested in it, is not read", IR_MAX_FIELDS);
    LIST_PUSH(l->arena, &l->unit->errors, (IrError){record->span, message});
    *record = *l->unknown_type;
}

// Whether the offsets that place_after gave are sure to be the compiler's.
static bool has_natural_layout(const IrType *record, Cursors fields)
{
    uint64_t alignment = 1;
    for (uint32_t i = 0; i < record->field_count; i++) {
        if (record->fields[i].is_base || record->fields[i].is_bit_field ||
            clang_Cursor_hasAttrs(fields.items[i]))
            return false;
        alignment = MAX(alignment, record->fields[i].type->alignment);
    }
    return alignment == record->alignment &&
           place_after(&record->fields[record->field_count - 1], &(IrField){.type = record}) == record->size;
}

// `cursors` are of the fields that follow the bases. False where the layout is not known.
static bool place_fields(const IrType *record, IrField *fields, Cursors cursors, bool asks_compiler)
{
    bool is_sound = record->size;
    uint32_t base_count = record->field_count - cursors.count;
    for (uint32_t i = 0; i < record->field_count && !record->is_union; i++) {
        IrField *field = &fields[i];
        bool asks = asks_compiler && is_sound && i >= base_count;
        long long bits = asks ? clang_Cursor_getOffsetOfField(cursors.items[i - base_count]) : -1;
        // A virtual base comes after the fields, at a place that is not known.
        if (bits >= 0 && i && i == base_count && field[-1].type->field_count)
            is_sound = (uint64_t)bits / CHAR_BIT >= field[-1].offset + room_for(field[-1].type, true);
        field->offset = bits >= 0 && is_sound ? (uint64_t)bits / CHAR_BIT
                        : i                   ? place_after(field - 1, field)
                                              : 0;
    }
    return is_sound && (asks_compiler || record->is_union || has_natural_layout(record, cursors));
}

CXCursor field_initializer(Lowering *l, CXCursor cursor, const IrField *field)
{
    Cursors operands = operands_of(l, cursor);
    if (!operands.count || field->is_bit_field)
        return clang_getNullCursor();
    // The lengths of arrays, and template arguments, are among the operands too.
    CXCursor last = operands.items[operands.count - 1];
    if (span_of(l, last).end <= field->span.end ||
        (field->type->kind == TYPE_ARRAY && type_of_cursor(l, last)->kind != TYPE_ARRAY))
        return clang_getNullCursor();
    return last;
}

bool has_presets(const Lowering *l, const IrType *type)
{
    type = ir_element(type);
    if (type->argument_count && g_str_equal(type->name, "std::array"))
        return has_presets(l, type->arguments[0]);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (g_hash_table_contains(l->preset_fields, &type->fields[i]))
            return true;
    return false;
}

// `cursors` are of the fields that follow the bases.
static void note_presets(Lowering *l, const IrType *record, Cursors cursors, Cursors members)
{
    bool has_constructor = false;
    for (uint32_t i = 0; i < members.count; i++)
        has_constructor |= members.items[i].kind == CXCursor_Constructor;
    uint32_t base_count = record->field_count - cursors.count;
    for (uint32_t i = 0; i < record->field_count; i++) {
        const IrField *field = &record->fields[i];
        if (has_constructor || has_presets(l, field->type) ||
            (i >= base_count &&
             !clang_Cursor_isNull(field_initializer(l, cursors.items[i - base_count], field))))
            g_hash_table_add(l->preset_fields, (void *)field);
    }
}

static void lower_fields(Lowering *l, IrType *type, CXType canonical, Cursors members)
{
    CXCursor declaration = declaration_of(canonical);
    bool is_users = !is_library_cursor(l, declaration), is_sound = type->size;
    LIST(IrField) fields = {0};
    bool has_methods = false;
    for (uint32_t i = 0; i < members.count; i++) {
        has_methods |= is_function_cursor(members.items[i]);
        if (members.items[i].kind == CXCursor_CXXBaseSpecifier)
            LIST_PUSH(l->arena, &fields,
                      (IrField){g_intern_string(""), type_of_cursor(l, members.items[i]), .is_base = true});
    }
    Cursors cursors = fields_of(l, canonical);
    for (uint32_t i = 0; i < cursors.count; i++) {
        IrField field = lower_field(l, cursors.items[i], is_users);
        is_sound &= field.type->size || (field.type->kind == TYPE_ARRAY && field.type->target->size);
        LIST_PUSH(l->arena, &fields, field);
    }
    // A member that the compiler could not parse is not even among the fields.
    is_sound &= !(l->has_errors && !has_methods && has_error_in(l, span_of(l, declaration)));

    type->fields = fields.items;
    type->field_count = fields.count;
    if (!is_sound)
        type->size = 0;
    if (l->unit->language == LANGUAGE_CXX && is_users && !clang_isPODType(canonical))
        note_presets(l, type, cursors, members);
    uint64_t total = count_all_fields(l, type);
    if (total > IR_MAX_FIELDS)
        give_up_on(l, type);
    else if (!place_fields(type, fields.items, cursors, total * fields.count <= MOST_FIELDS_WALKED))
        type->size = type->alignment = 0;
}

// The host's cl_float4 is a union whose first member is `cl_float s[4]`.
static void recognize_vector(IrType *type)
{
    if (!type->is_union || !type->field_count || !g_str_has_prefix(type->name, "cl_") ||
        !g_str_equal(type->fields[0].name, "s") || type->fields[0].type->kind != TYPE_ARRAY)
        return;
    const IrType *array = type->fields[0].type;
    *type = (IrType){TYPE_VECTOR,           .name = type->name,
                     .size = type->size,    .alignment = type->alignment,
                     .count = array->count, .target = array->target};
}

static void lower_template_arguments(Lowering *l, IrType *type, CXType canonical)
{
    type->argument_count = MAX(clang_Type_getNumTemplateArguments(canonical), 0);
    if (type->argument_count)
        type->arguments = ARENA_ARRAY(l->arena, const IrType *, type->argument_count);
    for (uint32_t i = 0; i < type->argument_count; i++)
        defer_type(l, clang_Type_getTemplateArgumentAsType(canonical, i), &type->arguments[i]);
}

static bool has_virtual_method(Cursors members)
{
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_CXXMethod && clang_CXXMethod_isVirtual(members.items[i]))
            return true;
    return false;
}

static bool is_defined_in_place(Lowering *l, CXCursor method)
{
    Span span = span_of(l, method);
    CodeText rest = text_from(l, (Span){span.file, span.end});
    return text_accept(&rest, "{");
}

// No call names the overrides of a template's instance, nor the constructor that make_shared calls.
static bool is_called_unseen(Lowering *l, CXCursor member, const IrType *type, Cursors members)
{
    bool is_unnamed = member.kind == CXCursor_Constructor
                          ? has_virtual_method(members)
                          : member.kind == CXCursor_CXXMethod && clang_CXXMethod_isVirtual(member);
    if (!type->argument_count || !is_unnamed || is_library_cursor(l, member))
        return false;
    // The compiler puts off a template's bodies until a call needs them, and make_shared's call is skipped.
    l->lacks_bodies |= member.kind == CXCursor_CXXMethod && !clang_isCursorDefinition(member) && type->size &&
                       is_defined_in_place(l, member);
    return clang_isCursorDefinition(member);
}

static void describe_plain_record(Lowering *l, IrType *type, CXType canonical)
{
    CXCursor declaration = declaration_of(canonical);
    bool is_cxx = l->unit->language == LANGUAGE_CXX;
    const char *name = is_cxx ? qualified_name_of(declaration) : name_of(declaration);
    if (g_str_equal(name, PLACEHOLDER_TYPE))
        return;
    if (is_cxx && is_closure(declaration)) {
        *type = *pointer_to(l, l->void_type); // a lambda's value is its function
        return;
    }
    type->kind = TYPE_RECORD;
    type->name = name;
    type->is_union = declaration.kind == CXCursor_UnionDecl;
    type->span = name_span_of(l, declaration, strchr(name, '(') ? "struct" : name_of(declaration));
    if (!clang_isInvalidDeclaration(declaration)) {
        type->size = MAX(clang_Type_getSizeOf(canonical), 0);
        type->alignment = MAX(clang_Type_getAlignOf(canonical), 0);
    }
    lower_template_arguments(l, type, canonical);
    // A system header's plain C structs keep their fields.
    type->is_library = is_cxx &&
                       (g_str_has_prefix(name, "std::") || g_str_has_prefix(name, "cl::") ||
                        (strstr(name, "::") && !clang_isPODType(canonical))) &&
                       is_library_cursor(l, declaration);
    if (type->is_library) {
        type->handle = wrapped_handle(name);
        return;
    }

    Cursors members = is_cxx ? members_of(l, declaration) : (Cursors){0};
    lower_fields(l, type, canonical, members);
    recognize_vector(type);
    for (uint32_t i = 0; i < members.count && type->kind != TYPE_UNKNOWN; i++) {
        CXCursor member = members.items[i];
        if (member.kind == CXCursor_Destructor && !clang_CXXMethod_isDefaulted(member))
            type->destructor = method_for(l, member, type);
        else if (is_called_unseen(l, member, type, members))
            method_for(l, member, type);
    }
}

// Every spelling of a record shares the fields of the plain one.
void describe_record(Lowering *l, IrType *type, CXType canonical)
{
    CXType plain = clang_getUnqualifiedType(canonical);
    if (g_hash_table_lookup(l->types, &plain) == type)
        describe_plain_record(l, type, plain);
    else
        *type = *type_of(l, plain);
}
