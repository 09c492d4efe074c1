// A parsed source file as plain data: one tree of nodes for each function, for C, C++ and OpenCL C alike.
// Every `name` and `link` is interned, so equal ones are equal pointers.
#pragma once

#include "api/api.h"
#include "base/arena.h"
#include "base/span.h"

// Source that nests deeper becomes IR_UNKNOWN, and is among the unit's errors.
enum { IR_MAX_DEPTH = 500 };
// Likewise a record becomes TYPE_UNKNOWN with more fields than this, counting those of the records in it. So
// one that doubles at each level is safe to walk.
enum { IR_MAX_FIELDS = 1 << 16 };

typedef struct IrType IrType;
typedef struct IrNode IrNode;
typedef struct IrVar IrVar;
typedef struct IrFunction IrFunction;
typedef struct IrUnit IrUnit;

typedef enum {
    TYPE_UNKNOWN, // undeclared, invalid or dependent; never the `int` that a compiler assumes after an error
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INT, // enums too
    TYPE_FLOAT,
    TYPE_VECTOR, // a kernel's float4, and the host's cl_float4
    TYPE_HANDLE, // cl_mem and its like
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_IMAGE,   // in kernels
    TYPE_SAMPLER, // in kernels
    TYPE_OPAQUE,  // in kernels: pipes, queues and events
} IrTypeKind;

typedef enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_GENERIC } IrAddressSpace;

typedef struct {
    const char *name; // "" for a base class or an anonymous member
    const IrType *type;
    uint64_t offset;
    Span span;      // the name
    Span type_span; // the type, as written before the name
    bool is_base, is_bit_field;
} IrField;

struct IrType {
    IrTypeKind kind;
    const char *spelling; // as the author wrote it: "real_t", "const cl_mem *"
    // Past all typedefs, with no qualifiers, inline namespaces or template arguments: "float", "std::vector",
    // "std::basic_string", "cl::Buffer", "image2d_t". An unnamed struct has its typedef's name.
    const char *name;
    uint64_t size, alignment; // 0 where unknown, as for a struct with a member of unknown type
    uint64_t count;           // of an array or a vector; 0 where unknown
    const IrType *target;     // the pointee, the element, or a function's result
    HandleKind handle;        // of TYPE_HANDLE, and of a wrapper class such as cl::Buffer
    IrAddressSpace space;
    bool is_signed, is_const, is_union;
    bool is_library;   // a class of the standard library or the C++ bindings: it has no `fields`
    bool is_size_type; // size_t, ptrdiff_t, intptr_t or uintptr_t, under any typedef
    bool image_reads, image_writes;
    uint32_t value_count; // of an enum whose values are 0, 1, 2 and so on; else 0
    uint32_t field_count, argument_count;
    const IrField *fields;
    const IrType **arguments;     // of a template; those that are not types are TYPE_UNKNOWN
    const IrFunction *destructor; // where the user wrote one
    Span span;                    // of a record's name
};

static inline bool is_unknown_base(const IrField *field)
{
    return field->is_base && field->type->kind == TYPE_UNKNOWN;
}

// The comment on each kind gives its children, in order. `?` marks one that may be NULL.
// A lambda's captures are an IR_VAR for each variable that it copies, and an IR_DECLARE for each of its own.
// Parentheses, loads, decays and temporaries have no nodes: an array's node has the array's type. No node has
// a reference type, though a variable, a field or a function's result may.
typedef enum {
    // Code that is not understood, or that the compiler dropped. Its children are whatever it mentions,
    // as IR_VAR at least: anything may have happened to those. With OP_MEMBER it is `a->b.c`, and calls
    // nothing.
    IR_UNKNOWN,
    IR_INT,         // `integer`; also characters, enumerators, true, false, nullptr and offsetof
    IR_FLOAT,       // `real`
    IR_STRING,      // `string`
    IR_SIZEOF,      // operand?, which is not evaluated; `measured`, whose size is the value
    IR_VAR,         // `var`; `this` is a method's first parameter, a pointer
    IR_FUNCTION,    // captures...; `function`. A lambda's body names the outer variables directly
    IR_MEMBER,      // record, or a pointer to one; `field`. A vector's component has a made-up field
    IR_INDEX,       // array or pointer, index
    IR_DEREF,       // pointer
    IR_ADDRESS,     // lvalue
    IR_UNARY,       // operand; `op`
    IR_BINARY,      // left, right; `op`
    IR_ASSIGN,      // lvalue, value; `op` is OP_NONE for `=`. Also a class's implicit operator=
    IR_CONDITIONAL, // condition, then, else
    IR_CAST,        // operand. Implicit ones are kept only between arithmetic types
    // callee, arguments... A method's first argument is its object, or a pointer to it, as written; so is a
    // member operator's. Default arguments are present, as IR_UNKNOWN with no children at worst.
    IR_CALL,
    IR_CONSTRUCT, // arguments...; `function` is the constructor, or NULL for an implicit one. No elidable
                  // copies
    IR_NEW,       // count?, initializer?
    IR_DELETE,    // pointer
    IR_INIT,      // one value? for each field or element in order, designators and elided braces resolved
    IR_VA_ARG,    // list
    IR_THROW,     // value?

    // Statements. Any expression is one too, and an IR_BLOCK with a type is GNU's ({ ... }).
    IR_BLOCK,    // statements...
    IR_DECLARE,  // initializer?, lengths... of a VLA; `var`. `int a, b;` is two, side by side in their block
    IR_IF,       // condition, then?, else?. A declaration in a head goes first, in an IR_BLOCK around it all
    IR_LOOP,     // condition?, body?, step?. A `for` with a first clause is in an IR_BLOCK after that clause
    IR_DO,       // condition, body?
    IR_FOR_EACH, // range, body?; `var`
    IR_SWITCH,   // value, body?
    IR_CASE,     // value? (none for default), statement?
    IR_LABEL,    // statement?; `label`
    IR_GOTO,     // `label`
    IR_BREAK,
    IR_CONTINUE,
    IR_RETURN, // value?
    IR_TRY,    // body, handlers...
} IrKind;

typedef enum {
    OP_NONE,
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_MOD,
    OP_SHL,
    OP_SHR,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_AND,
    OP_OR,
    OP_COMMA,
    OP_MEMBER,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
    OP_PRE_INCREMENT,
    OP_PRE_DECREMENT,
    OP_POST_INCREMENT,
    OP_POST_DECREMENT,
} IrOp;

// From `offset` on, a string's bytes are those at `span`, one for one, until the next run.
typedef struct {
    uint32_t offset;
    Span span;
} IrStringRun;

// Stands in a string for a macro that a missing header would have defined, as in `DATA_DIR "/blur.cl"`.
#define IR_MISSING_TEXT "\032?\032"

typedef struct {
    const char *bytes; // terminated; `length` leaves the terminator out
    uint32_t length, run_count;
    const IrStringRun *runs;
} IrString;

// What an OpenMP directive makes of a statement.
typedef enum {
    DIRECTIVE_NONE,
    DIRECTIVE_TEAM,       // several threads run it
    DIRECTIVE_SHARES_OUT, // a loop or sections, whose parts run side by side
    DIRECTIVE_SHARE,      // one of those parts
    DIRECTIVE_EXCLUSIVE,  // one thread runs it at a time
    DIRECTIVE_COUNT
} IrDirective;

struct IrNode {
    IrKind kind : 8;
    IrOp op : 8;
    bool is_implicit : 1;  // the author did not write it: a conversion, `this`, the step to a base class
    bool is_default : 1;   // a default argument, which is implicit too
    bool is_qualified : 1; // a call of a virtual method that does not dispatch: `Base::run()`
    IrDirective directive : 3;
    uint32_t count;
    const IrNode **children;
    const IrType *type; // never NULL; void for a statement
    Span span;          // for IR_DECLARE, the whole statement
    union {
        int64_t integer;
        double real;
        const IrString *string;
        const IrType *measured;
        const IrVar *var;
        const IrFunction *function;
        const IrField *field;
        const char *label; // of IR_UNKNOWN: the name of a missing header's constant, or NULL
        // Of IR_CALL: the OpenCL function that is called, by name or through a pointer named after it.
        const ApiFunction *api;
    };
};

typedef enum {
    STORAGE_PARAMETER,
    STORAGE_AUTOMATIC,
    STORAGE_STATIC, // of this unit alone, in a function or not
    STORAGE_EXTERN, // shared between units by `link`
} IrStorage;

struct IrVar {
    const char *name, *link;
    const IrType *type; // an array parameter's is the pointer that it really is
    IrStorage storage;
    bool is_defined; // here, and not only declared
    bool is_thread_local;
    bool has_cleanup;          // __attribute__((cleanup))
    bool is_generic;           // a parameter whose type is, or refers to, an argument of its template
    uint32_t slot;             // of a parameter or automatic variable: its index in `owner->vars`
    const IrFunction *owner;   // NULL at file scope
    const IrNode *initializer; // of a static or extern one; a constructor's default argument
    Span span;                 // the name
};

typedef enum { FUNCTION_PLAIN, FUNCTION_METHOD, FUNCTION_CONSTRUCTOR, FUNCTION_DESTRUCTOR } IrFunctionKind;

struct IrFunction {
    const char *name; // qualified as IrType's is: "main", "cl::Kernel::setArg", "std::vector::operator[]"
    const char *link; // equal in every unit for one function; the name itself in C and for extern "C"
    IrFunctionKind kind;
    bool is_internal;  // other units cannot call it
    bool is_library;   // declared by a system header or the C++ bindings; it has no body here
    bool is_installed; // in a system header that wraps OpenCL: it has a body, but is not the user's
    bool is_variadic, is_noreturn, is_virtual;
    bool is_incomplete; // the compiler dropped some of the body, or misread it
    bool is_kernel;
    bool is_lambda;                  // its body names variables of the function around it
    uint32_t required_group_size[3]; // of a kernel; zeros where it asks for none
    const char *overrides;           // the `link` of the topmost virtual method that this one overrides
    const IrType *result;
    uint32_t param_count, var_count;
    const IrVar **vars; // the parameters first; a declaration has them too
    // NULL for a declaration. A constructor's begins with an IR_ASSIGN to `this->member` for each
    // initializer, written or default, whose value constructs that member or base in place.
    const IrNode *body;
    Span span; // the name
    const IrUnit *unit;
};

typedef enum { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_OPENCL } IrLanguage;

typedef struct {
    Span span;
    const char *message;
    bool is_missing_header;
    bool is_directive; // an #error
    bool is_too_deep;  // the code at `span` was not lowered
    bool gives_up;     // the compiler read no further
} IrError;

struct IrUnit {
    Arena arena; // holds everything below
    const char *file;
    IrLanguage language;
    unsigned target_version; // CL_TARGET_OPENCL_VERSION or its C++ twin, where the user set one; else 0
    unsigned pointer_size;   // on its target; also of a handle and of a size_t
    bool uses_exceptions;    // the C++ bindings throw on failure
    bool converts_arguments; // it specializes the bindings' KernelArgumentHandler, which we do not follow
    bool defines_handles;    // the structs behind them, as a driver or a mock does
    // The main file's own definitions, and those of the user's headers that they use or that call OpenCL.
    LIST(const IrFunction *) functions;
    LIST(const IrVar *) globals; // defined at file scope
    LIST(const char *) headers;  // the user's own that it includes, at any depth
    LIST(IrError) errors;        // the compiler's, or the first of them

    // All that the unit names, whether it defines them or not. ir_decode fills these.
    LIST(const IrType) named_types;
    LIST(const IrVar) named_vars;
    LIST(const IrFunction) named_functions;
    uint64_t identity; // a hash of all that it was made from; 0 where that is not known
};

static inline const IrNode *ir_child(const IrNode *node, uint32_t index)
{
    return index < node->count ? node->children[index] : NULL;
}

static inline const IrNode *ir_without_casts(const IrNode *node)
{
    while (node && node->kind == IR_CAST)
        node = node->children[0];
    return node;
}

// What an array holds, past all its dimensions; any other type itself. Accepts NULL.
static inline const IrType *ir_element(const IrType *type)
{
    while (type && type->kind == TYPE_ARRAY)
        type = type->target;
    return type;
}

// The function that an IR_CALL names, or NULL for a call through a pointer.
static inline const IrFunction *ir_callee(const IrNode *call)
{
    return call->children[0]->kind == IR_FUNCTION ? call->children[0]->function : NULL;
}

// The function that a call or a construction names; NULL for any other node.
static inline const IrFunction *ir_invoked(const IrNode *node)
{
    return node->kind == IR_CONSTRUCT ? node->function : node->kind == IR_CALL ? ir_callee(node) : NULL;
}

// The class of a method's `this`.
static inline const IrType *ir_class_of(const IrFunction *method)
{
    return method->param_count ? method->vars[0]->type->target : NULL;
}

// What a virtual method has in common with those that it overrides, or that override it.
static inline const char *topmost_link(const IrFunction *method)
{
    return method->overrides ? method->overrides : method->link;
}

static inline bool is_main(const IrFunction *function)
{
    return function->kind == FUNCTION_PLAIN && g_str_equal(function->name, "main");
}

// Visits `node` and all below it, parents first. The children of a node are skipped where `visit` is false.
void ir_walk(const IrNode *node, bool (*visit)(const IrNode *node, void *data), void *data);

// The unit itself comes from g_new.
void ir_unit_free(IrUnit *unit);
