// An OpenCL object, as far as all kinds are alike.
#pragma once

#include "model/step.h"

struct Object {
    HandleKind kind;
    bool is_foreign;  // made where we cannot see: its reference count and its past are unknown
    bool has_escaped; // code that we cannot see has the handle, and may have done anything with it
    bool is_wrapped;  // made by a C++ wrapper, which will release it
    bool is_default;  // the C++ bindings' own, for calls that name no context or queue
    const char *name; // of the first variable or field that held it; may be NULL
    const Site *made; // NULL for a foreign one
    const ApiFunction *maker;
    Object *context; // NULL where unknown, and for a context itself

    uint64_t made_at, used_at; // the model's steps; in source, the second is not kept up

    Object *owner; // what it keeps alive: its parent, program or queue, or else its context; may be NULL
    uint64_t ingredients; // a hash of what it was made from; 0 where unknown

    // The program's own references. For a foreign object, those that it was seen to take less those that it
    // was seen to give up.
    int64_t references;
    uint32_t dependents;             // the living objects whose `owner` it is
    const Site *retained, *released; // where it last was
    bool wrapper_released;           // a C++ wrapper gave up one of its references
    bool is_lost;                    // the program has no handle of it any more
    const Site *borrowed;            // the last query that gave the handle, which comes with no reference
    int64_t references_when_borrowed;
    const Site *borrowed_released; // where the handle from a query was released with no retain before
    bool is_only_borrowed;         // a query is all that we know it from

    // Never NULL for its kind, even in a foreign object.
    union {
        struct Device *device; // a platform's too
        struct Context *devices;
        struct Memory *memory;
        struct Queue *queue;
        struct Event *event;
        struct Program *program;
        struct Kernel *kernel;
    };
    struct HandleReferences *handle_references; // the evaluator's

    Arena arena; // a program's or a kernel's
    uint32_t pins;
    GList link; // among the model's objects
    GQueue *siblings;
};

// An object's memory lasts while it is pinned, so that a long run does not grow. Whatever stores an Object
// pointer pins it; the feeder has one pin from the start (see model_forget). Both accept NULL.
Object *object_pin(Object *object);
void object_unpin(Object *object);

// Whether every retain and release of the object was seen.
static inline bool object_is_private(const Object *object)
{
    return !object->is_foreign && !object->has_escaped;
}

// Whether the program has certainly given up its last reference.
static inline bool object_is_released(const Object *object)
{
    return object_is_private(object) && object->references <= 0;
}

// NULL unless the value is the handle of an object of this kind.
static inline Object *value_object_of(Value value, HandleKind kind)
{
    Object *object = value_object(value);
    return object && object->kind == kind ? object : NULL;
}

// NULL unless the argument is the kind of handle that its role asks for.
static inline Object *call_handle(const Call *call, ApiRole role)
{
    return value_object_of(call_value(call, role), api_roles[role].handle);
}
