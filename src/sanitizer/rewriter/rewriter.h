// What the parts of the rewriter share. Each `render` function gives the new text of a node.
//
// Every pointer is followed by its region: the object that it was derived from. A pointer variable has a
// region variable beside it, and functions take one for each pointer. So an access is held to its own object.
#pragma once

#include "sanitizer/plan.h"
#include "sanitizer/rewriter/tree.h"

// What is done through a pointer. It flows back to every object that the pointer may come from.
typedef struct Usage {
    bool is_written;
    uint32_t sizes; // the bits of the sizes and alignments of the accesses: the lowest divides them all
    LIST(struct Usage *) sources;
} Usage;

typedef struct {
    Node *declaration;
    uint32_t id;
    Usage usage;
    const struct Function *function; // NULL at file scope
    uint32_t object;                 // its index in the plan, plus 1; 0 before the first need
    bool is_address_taken, is_assigned_in_loop;
    bool is_varying; // its value may differ between the work-items of a group
} Variable;

typedef struct Function {
    Node *definition;
    LIST(Variable *) params;
    LIST(struct Function *) callees;
    Usage result;
    bool is_kernel, is_called;
    bool synchronizes; // it has a barrier, or calls a function that does
    bool has_varying_result;
    bool is_predicated; // only some work-items may reach one of its barriers
    bool polls;         // it has an atomic that goes with a plain read, as in a compare-and-swap loop
    bool searches, writes_unseen;
    const char *limit;
    uint32_t kernel;      // its index in the plan
    LIST(uint32_t) users; // the kernels that run it
} Function;

typedef struct {
    PlanObject plan;
    Variable *variable; // NULL for a struct's array
} Object;

typedef struct {
    Arena arena;
    const char *text;
    unsigned checks;
    bool has_generic, uses_generic; // pointers
    Node *root;
    GHashTable *variables, *functions; // by the offset of the name, and of its first declaration
    LIST(Function *) function_list;
    Usage loose;          // of the pointers whose origin is not followed
    LIST(Usage *) usages; // those that have sources

    GString *texts;
    LIST(Object) objects;
    LIST(PlanSite) sites;
    uint32_t largest_access[MEMORY_COUNT];
    bool has_flagged_arrays, loses_private_pointers;
    bool has_subgroup_barriers, has_atomic_ordering;
    bool has_lockstep_code; // sub-group functions or assembly
    const char *refusal;
    const Node *refused;

    // The function that is being rendered.
    Function *function;
    bool is_entry; // it is rendered as a kernel, and not as a function that one calls
    GString *temporaries;
    uint32_t temporary_count;
    bool is_unevaluated; // only the type of the code counts
    struct Predicated *predicated;
    struct Hoisting *hoisting; // the loop whose copy without checks is being rendered
} Rewriter;

// An expression that gives a pointer, or names memory.
typedef struct {
    const char *text;
    const char *region; // an expression for its address, which holds once `text` is evaluated
    Usage *usage;
    MemorySpace space;
} Pointer;

#define TEXT(...) arena_printf(&r->arena, __VA_ARGS__)

// rewriter.c
extern const char *const space_names[MEMORY_COUNT];
void refuse(Rewriter *r, const Node *node, const char *reason);
PlanText add_text(Rewriter *r, const char *text);
uint32_t add_site(Rewriter *r, const Node *node, SiteKind kind, uint32_t size);
uint32_t object_of(Rewriter *r, Variable *variable);
// Declares a variable at the start of the function, and gives its name.
const char *temporary(Rewriter *r, const char *type, const char *initializer);
const char *source_text(Rewriter *r, uint32_t begin, uint32_t end);
// NULL where the node neither declares nor names one.
Variable *variable_of(Rewriter *r, Node *node);
// NULL where the node is no call or declaration of one of the program's own functions.
Function *function_of(Rewriter *r, const Node *node);
// The name of the built-in function that the node calls, or "".
const char *builtin_name(Rewriter *r, const Node *node);
// Finds the variables and the functions.
void index_program(Rewriter *r);

// expressions.c
const char *render(Rewriter *r, Node *node);
// The node's own text, with `texts` for those of its children that have one there.
const char *render_with(Rewriter *r, Node *node, const char *const *texts);
const char *render_replacing(Rewriter *r, Node *node, const Node *child, const char *text);
const char *render_unevaluated(Rewriter *r, Node *node);
const char *render_initializer(Rewriter *r, Node *variable);

// pointers.c
void declare_region(Rewriter *r, const char *name);
void add_source(Rewriter *r, Usage *usage, Usage *source);
// Without the conversions that its context adds, which may change the address space.
Node *pointer_as_written(Node *node);
Pointer render_pointer(Rewriter *r, Node *node);
// Stores the pointer's region at `region`.
const char *render_kept(Rewriter *r, Node *node, const char *region, Usage *usage);
Pointer pointer_to_variable(Rewriter *r, Variable *variable, const char *text);
// NULL for a variable that has none.
const char *region_beside(Rewriter *r, const Variable *variable);
// Whether it is a private array whose elements are followed until they are written.
bool has_flags(Rewriter *r, const Variable *variable);
bool takes_region(const Variable *param);
const char *render_call(Rewriter *r, Node *call);
// A cast of `char *` back to the type of the pointer.
const char *cast_as(Rewriter *r, Node *pointer);

// accesses.c
enum { READS = 1, WRITES = 2, ATOMICALLY = 4 }; // as in checks/shadows.cl

// A checked access, for which `address` is a variable.
typedef struct {
    uint32_t site;
    const char *check; // sets `address`
    const char *address, *region;
    MemorySpace space;
    bool is_shadowed;
} Access;

bool is_lvalue(const Node *node);
Pointer render_address(Rewriter *r, Node *lvalue);
const char *render_read(Rewriter *r, Node *lvalue);
const char *render_write(Rewriter *r, Node *operation);
Access access_through(Rewriter *r, const Node *node, SiteKind kind, Pointer pointer, uint32_t size,
                      uint32_t alignment);
// These begin with a comma, or are empty. `value` names a variable that holds what was stored, or is NULL.
const char *render_touch(Rewriter *r, const Access *access, int how, uint32_t offset, uint32_t size,
                         const char *value);
const char *render_finite_check(Rewriter *r, const Access *access, const char *value, CXType type);

// hoisting.c
// An access to an lvalue, or else to pointer[offset * stride].
typedef struct {
    Node *lvalue, *pointer, *offset;
    uint32_t stride, size, alignment; // the size is 0 where the indexes' own checks are enough
    MemorySpace space;
} Hoistable;

// Whether the test before the loop now covers the access, so that it needs no check.
bool hoist_check(Rewriter *r, Hoistable access);
// NULL where the statement is no loop that this suits.
const char *render_hoisted(Rewriter *r, Node *statement);

// builtins.c
const char *render_builtin(Rewriter *r, Node *call);
// What must follow a barrier, and start a path to one. See cldiag_pad.
const char *render_pad(Rewriter *r);
bool is_barrier(const char *name);
// Whether every work-item of a group must call it.
bool is_collective(const char *name);

// uniformity.c
// Finds the functions that synchronize, and for `races` those that must be predicated.
void find_divergence(Rewriter *r);
bool synchronizes(Rewriter *r, const Node *node);

// The parts that a loop has. Any but the body may be NULL.
typedef struct {
    Node *start, *condition, *step, *body;
} Loop;

Loop loop_parts(Rewriter *r, const Node *loop);
// The loop or the switch that a break or a continue leaves.
Node *jump_target(const Node *jump);

// predication.c
const char *render_predicated(Rewriter *r, Node *body, const char *result_type);
// NULL where the jump needs no help.
const char *render_predicated_jump(Rewriter *r, Node *jump);

// functions.c
const char *render_function(Rewriter *r, Node *declaration);
const char *render_result(Rewriter *r, Node *value);
// What follows a declaration: __local variables join the regions that can be searched, and flags are cleared.
const char *render_registrations(Rewriter *r, Node *statement);

// output.c
GByteArray *write_plan(Rewriter *r);
