// What the files that turn libclang's cursors into IR share.
#pragma once

#include "frontend/undeclared.h"
#include "query/text.h"

// The type that stands in for those of headers that are missing.
#define PLACEHOLDER_TYPE "cllint_unknown"

typedef LIST(CXCursor) Cursors;
typedef LIST(const IrNode *) Nodes;

typedef struct {
    CXFile handle;
    const char *path;
    Slice content;         // read on first need
    LIST(uint32_t) errors; // their offsets, in order
    bool is_searched, is_bindings, wraps_opencl;
} File;

// The function whose body is being lowered.
typedef struct Scope {
    struct Scope *outer; // around a lambda
    IrFunction *function;
    CXCursor cursor;
    LIST(const IrVar *) vars;
    GHashTable *named; // the latest variable of each name; kept only in a unit with errors
    const IrVar *self;
} Scope;

typedef struct {
    CXCursor definition;
    IrFunction *function; // or else
    IrVar *var;
} PendingBody;

typedef struct {
    CXType type;
    const IrType **slot;
} PendingType;

typedef struct {
    const Translation *translation;
    IrUnit *unit;
    Arena *arena; // the unit's
    Arena scratch;
    GHashTable *macros;         // name to the text of its value
    GHashTable *files, *paths;  // CXFile, and path, to File
    GHashTable *types;          // CXType to IrType
    GHashTable *pointers;       // IrType to the pointer to it
    GHashTable *field_totals;   // a record's fields to their number, with those of the records within
    GHashTable *preset_fields;  // a set of the IrField that C++ gives a value where a list leaves them out
    GHashTable *entities;       // canonical cursor to IrVar or IrFunction
    GHashTable *global_cursors; // name to the cursor of a variable at file scope; only in a unit with errors
    const Guesses *guesses;
    LIST(PendingBody) pending_bodies;
    LIST(PendingBody) patterns; // methods that were lowered from a template's own text, for one instance
    LIST(PendingType) pending_types;
    const IrType *unknown_type, *void_type;
    Scope *scope;
    unsigned depth, type_depth;
    unsigned unvisited_layers; // of the shared ones
    unsigned unknown_count;    // of the nodes made so far that are unknown, or were rejected
    LIST(Span) missing_includes;
    bool has_errors, reads_templates;
    bool lacks_bodies; // that are needed, and that the compiler skipped to save time
} Lowering;

// unit.c
// False where the compiler skipped the bodies of functions that are needed.
bool lower_unit(const Translation *translation, IrUnit *unit, GHashTable *macros, const Guesses *guesses,
                bool reads_templates);

// cursors.c
const char *name_of(CXCursor cursor);
const char *qualified_name_of(CXCursor cursor);
Cursors children_of(Lowering *l, CXCursor cursor);
Cursors operands_of(Lowering *l, CXCursor cursor); // the children that are expressions
CXCursor declaration_of(CXType type);              // its definition, where it has one
bool is_function_cursor(CXCursor cursor);
bool is_record_cursor(CXCursor cursor);
bool is_system_cursor(CXCursor cursor);
bool is_library_cursor(Lowering *l, CXCursor cursor);
bool evaluate_integer(CXCursor cursor, int64_t *value);

// spans.c
File *file_named(Lowering *l, const char *path);
File *file_of(Lowering *l, CXFile handle);
Span span_at(Lowering *l, CXSourceLocation location);
Span span_of(Lowering *l, CXCursor cursor);
Span name_span_of(Lowering *l, CXCursor cursor, const char *name);
// Where the token at `location` is written, even if that is a macro's definition.
Span spelled_at(Lowering *l, CXSourceLocation location);
CodeText text_in(Lowering *l, Span span);
CodeText text_from(Lowering *l, Span span);          // to the end of the file
CodeText spelled_text(Lowering *l, CXCursor cursor); // likewise, from where its first token is written
// Makes editable those children that are the whole of a macro's use.
void settle_spans(IrNode *parent);

// nodes.c
IrNode *node_new(Lowering *l, IrKind kind, const IrType *type, Span span);
IrNode *node_at(Lowering *l, IrKind kind, CXCursor cursor);
IrNode *with_children(Lowering *l, IrNode *node, const IrNode *const *children, uint32_t count);
#define WITH(l, node, ...)                                  \
    with_children(l, node, (const IrNode *[]){__VA_ARGS__}, \
                  sizeof((const IrNode *[]){__VA_ARGS__}) / sizeof(IrNode *))
IrNode *var_node(Lowering *l, const IrVar *var, Span span);
IrNode *this_node(Lowering *l, Span span);
IrNode *member_node(Lowering *l, const IrNode *object, const IrField *field, Span span);
// Any statement or expression.
IrNode *lower(Lowering *l, CXCursor cursor);

// types.c
const IrType *type_of(Lowering *l, CXType written);
const IrType *type_of_cursor(Lowering *l, CXCursor cursor);
const IrType *declared_type(Lowering *l, CXCursor declaration, CXType type);
const IrType *pointer_to(Lowering *l, const IrType *target);
const IrType *decayed(Lowering *l, const IrType *type);
const IrType *without_reference(const IrType *type);
void defer_type(Lowering *l, CXType type, const IrType **slot);
bool is_arithmetic(const IrType *type);
bool is_closure(CXCursor record);

// records.c
void describe_record(Lowering *l, IrType *type, CXType canonical);
// Whether an object of the type, made from an empty list, may be other than zeros.
bool has_presets(const Lowering *l, const IrType *type);
// The initializer that a field has in its class; a null cursor for none.
CXCursor field_initializer(Lowering *l, CXCursor cursor, const IrField *field);
Cursors fields_of(Lowering *l, CXType record);
Cursors members_of(Lowering *l, CXCursor record);

// members.c
IrNode *lower_member(Lowering *l, CXCursor cursor);
IrNode *lower_component(Lowering *l, CXCursor cursor, const IrNode *vector);
bool has_field(const IrType *record, const char *name); // also in a base or an anonymous member
const IrNode *as_base(Lowering *l, const IrNode *object, const IrType *base);

// declarations.c
void *entity_of(Lowering *l, CXCursor cursor); // NULL until it is remembered
void remember(Lowering *l, CXCursor cursor, void *entity);
bool defines_variable(const Lowering *l, CXCursor cursor);
IrVar *var_of(Lowering *l, CXCursor cursor);
const IrFunction *function_of(Lowering *l, CXCursor cursor);
// For a template as it is written, or for a method of Objective-C.
void declare_entry_point(Lowering *l, CXCursor cursor);
const IrFunction *method_for(Lowering *l, CXCursor cursor, const IrType *record);
const IrFunction *guessed_function(Lowering *l, const char *name, IrFunctionKind kind, uint32_t param_count);
const IrFunction *implied_constructor(Lowering *l, CXCursor record);
IrFunction *function_new(Lowering *l, const char *name, IrFunctionKind kind);
void add_parameters(Lowering *l, IrFunction *function, const IrType *record, Cursors parameters);
// `captures` is for a lambda, and else NULL.
void lower_body(Lowering *l, IrFunction *function, CXCursor cursor, Nodes *captures);
void lower_pending(Lowering *l, PendingBody pending);

// lambdas.c
IrNode *lower_lambda(Lowering *l, CXCursor cursor);
void lower_captures(Lowering *l, CXCursor lambda, Nodes *captures);

// decomposition.c
// The variable behind `auto [a, b]` has been lowered as `whole`. False where its parts are not known.
bool bind_parts(Lowering *l, CXCursor declaration, const IrVar *whole);
// The use of one of those names; NULL for any other.
IrNode *lower_part(Lowering *l, CXCursor use, CXCursor named);

// attributes.c
bool has_cleanup(CXCursor variable);

// directives.c
void read_directive(Lowering *l, IrNode *statement);
void read_attributes(Lowering *l, IrFunction *function, CXCursor cursor);

// constructors.c
// `cl::Kernel(program, "name")` keeps its name where a missing header hides the program. Any other node is
// left as it is.
IrNode *recover_kernel(Lowering *l, IrNode *unknown, const IrType *type);
IrNode *lower_construction(Lowering *l, CXCursor cursor, CXCursor constructor);
void lower_member_initializers(Lowering *l, CXCursor constructor, Nodes *statements);

// statements.c, expressions.c, calls.c, initializers.c, strings.c, sizeof.c
IrNode *lower_statement(Lowering *l, CXCursor cursor);
IrNode *lower_variable(Lowering *l, CXCursor cursor, Span statement);
IrNode *lower_expression(Lowering *l, CXCursor cursor);
IrNode *lower_call(Lowering *l, CXCursor cursor);
IrNode *lower_unresolved_call(Lowering *l, CXCursor cursor, Cursors operands);
void lower_arguments(Lowering *l, CXCursor call, CXCursor callee, Nodes *arguments);
IrNode *lower_initializer_list(Lowering *l, CXCursor cursor, const IrType *type);
IrNode *lower_string(Lowering *l, CXCursor cursor);
IrNode *lower_sizeof(Lowering *l, CXCursor cursor);

// recovery.c
void collect_errors(Lowering *l);
bool has_error_in(Lowering *l, Span span);
bool has_missing_include_in(const Lowering *l, Span span);
bool is_misread(Lowering *l, CXCursor enumeration);
IrNode *lower_unknown(Lowering *l, CXCursor cursor);
IrNode *lower_opaque(Lowering *l, CXCursor cursor); // names its variables, and lowers nothing
IrNode *lower_too_deep(Lowering *l, CXCursor cursor);
IrNode *undeclared_node(Lowering *l, const char *name, Span span);
IrNode *lower_rejected(Lowering *l, CXCursor cursor, Cursors operands);
// Adds the variables that the text of a partly rejected expression names, and that `kept` has lost.
void recover_mentions(Lowering *l, const IrNode *kept, Nodes *statements);
// Adds what stands for the statements that the compiler dropped from `gap`, if it dropped any.
void recover_gap(Lowering *l, Span gap, Nodes *statements);
IrNode *unknown_from_text(Lowering *l, Span span);
