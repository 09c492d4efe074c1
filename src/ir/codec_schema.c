// One row for each member of the structs in ir.h. A member with no row comes back as zero.
#include "ir/codec_schema.h"

static const CodecSchema type_pointer = SCHEMA(IrType *, {MEMBER_SHARED, .table = TABLE_TYPES});
static const CodecSchema var_pointer = SCHEMA(IrVar *, {MEMBER_SHARED, .table = TABLE_VARS});
static const CodecSchema function_pointer = SCHEMA(IrFunction *, {MEMBER_SHARED, .table = TABLE_FUNCTIONS});
static const CodecSchema path = SCHEMA(const char *, {MEMBER_TEXT});

// clang-format off
const CodecSchema codec_field = SCHEMA(IrField,
    TEXT(IrField, name),
    SHARED(IrField, type, TABLE_TYPES),
    NUMBER(IrField, offset),
    SPAN(IrField, span),
    SPAN(IrField, type_span),
    FLAG(IrField, is_base),
    FLAG(IrField, is_bit_field));

const CodecSchema codec_tables[TABLE_COUNT] = {
    [TABLE_TYPES] = SCHEMA(IrType,
        BOUNDED(IrType, kind, TYPE_OPAQUE),
        TEXT(IrType, spelling),
        TEXT(IrType, name),
        NUMBER(IrType, size),
        NUMBER(IrType, alignment),
        NUMBER(IrType, count),
        SHARED(IrType, target, TABLE_TYPES),
        BOUNDED(IrType, handle, HANDLE_KIND_COUNT - 1),
        BOUNDED(IrType, space, SPACE_GENERIC),
        FLAG(IrType, is_signed),
        FLAG(IrType, is_const),
        FLAG(IrType, is_union),
        FLAG(IrType, is_library),
        FLAG(IrType, is_size_type),
        NUMBER(IrType, value_count),
        FLAG(IrType, image_reads),
        FLAG(IrType, image_writes),
        {MEMBER_FIELDS, offsetof(IrType, fields), .items = &codec_field},
        ARRAY(IrType, arguments, argument_count, type_pointer),
        SHARED(IrType, destructor, TABLE_FUNCTIONS),
        SPAN(IrType, span)),
    [TABLE_VARS] = SCHEMA(IrVar,
        TEXT(IrVar, name),
        TEXT(IrVar, link),
        SHARED(IrVar, type, TABLE_TYPES),
        BOUNDED(IrVar, storage, STORAGE_EXTERN),
        FLAG(IrVar, is_defined),
        FLAG(IrVar, is_thread_local),
        FLAG(IrVar, has_cleanup),
        FLAG(IrVar, is_generic),
        NUMBER(IrVar, slot),
        SHARED(IrVar, owner, TABLE_FUNCTIONS),
        NODE(IrVar, initializer),
        SPAN(IrVar, span)),
    [TABLE_FUNCTIONS] = SCHEMA(IrFunction,
        TEXT(IrFunction, name),
        TEXT(IrFunction, link),
        BOUNDED(IrFunction, kind, FUNCTION_DESTRUCTOR),
        FLAG(IrFunction, is_internal),
        FLAG(IrFunction, is_library),
        FLAG(IrFunction, is_installed),
        FLAG(IrFunction, is_variadic),
        FLAG(IrFunction, is_noreturn),
        FLAG(IrFunction, is_virtual),
        FLAG(IrFunction, is_incomplete),
        FLAG(IrFunction, is_kernel),
        FLAG(IrFunction, is_lambda),
        NUMBER(IrFunction, required_group_size[0]),
        NUMBER(IrFunction, required_group_size[1]),
        NUMBER(IrFunction, required_group_size[2]),
        TEXT(IrFunction, overrides),
        SHARED(IrFunction, result, TABLE_TYPES),
        NUMBER(IrFunction, param_count),
        ARRAY(IrFunction, vars, var_count, var_pointer),
        NODE(IrFunction, body),
        SPAN(IrFunction, span)),
};

static const CodecSchema error = SCHEMA(IrError,
    SPAN(IrError, span),
    TEXT(IrError, message),
    FLAG(IrError, is_directive),
    FLAG(IrError, is_too_deep),
    FLAG(IrError, gives_up),
    FLAG(IrError, is_missing_header));

const CodecSchema codec_unit = SCHEMA(IrUnit,
    TEXT(IrUnit, file),
    BOUNDED(IrUnit, language, LANGUAGE_OPENCL),
    NUMBER(IrUnit, target_version),
    NUMBER(IrUnit, pointer_size),
    FLAG(IrUnit, uses_exceptions),
    FLAG(IrUnit, converts_arguments),
    FLAG(IrUnit, defines_handles),
    ARRAY(IrUnit, functions.items, functions.count, function_pointer),
    ARRAY(IrUnit, globals.items, globals.count, var_pointer),
    ARRAY(IrUnit, headers.items, headers.count, path),
    ARRAY(IrUnit, errors.items, errors.count, error));

static const CodecSchema string_run = SCHEMA(IrStringRun,
    NUMBER(IrStringRun, offset),
    SPAN(IrStringRun, span));

static const CodecSchema string = SCHEMA(IrString,
    {MEMBER_BYTES, offsetof(IrString, bytes), .count_offset = offsetof(IrString, length)},
    ARRAY(IrString, runs, run_count, string_run));
// clang-format on

const CodecMember codec_payloads[CODEC_NODE_KINDS] = {
    [IR_UNKNOWN] = TEXT(IrNode, label),
    [IR_INT] = NUMBER(IrNode, integer),
    [IR_FLOAT] = NUMBER(IrNode, real),
    [IR_STRING] = {MEMBER_OWNED, offsetof(IrNode, string), .items = &string},
    [IR_SIZEOF] = SHARED(IrNode, measured, TABLE_TYPES),
    [IR_VAR] = SHARED(IrNode, var, TABLE_VARS),
    [IR_FUNCTION] = SHARED(IrNode, function, TABLE_FUNCTIONS),
    [IR_MEMBER] = {MEMBER_FIELD, offsetof(IrNode, field)},
    [IR_CALL] = {MEMBER_API, offsetof(IrNode, api)},
    [IR_CONSTRUCT] = SHARED(IrNode, function, TABLE_FUNCTIONS),
    [IR_DECLARE] = SHARED(IrNode, var, TABLE_VARS),
    [IR_FOR_EACH] = SHARED(IrNode, var, TABLE_VARS),
    [IR_LABEL] = TEXT(IrNode, label),
    [IR_GOTO] = TEXT(IrNode, label),
};
