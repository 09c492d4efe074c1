// What an editor shows beside the findings and the coverage's sites: which kernel a string names, where a
// handle was made, and the sizes of a launch. An observer notes them while the paths run.
#pragma once

#include "kernel/library.h"
#include "model/model.h"

typedef enum {
    ANNOTATION_KERNEL, // at a kernel's definition, with its declaration; `target` is a file that builds it
    ANNOTATION_NAME,   // at a string that names a kernel; `target` is the kernel, where it is known
    ANNOTATION_HANDLE, // `target` made the object, and `via` is the call that led there
    ANNOTATION_LAUNCH, // `target` is the kernel, where it is known
} AnnotationKind;

// A place has one for each thing that some path knows of it.
typedef struct {
    Span span, target, via;
    AnnotationKind kind;
    const char *text;    // lines for a person; may be NULL
    const char *kernel;  // its name, or NULL
    const char *program; // of ANNOTATION_KERNEL: the variable that holds its program, or NULL
} Annotation;

typedef LIST(Annotation) Annotations;

typedef struct Annotator Annotator;

// The annotations, which are unique, live in the arena.
Annotator *annotator_new(Arena *arena, Annotations *annotations);
void annotator_free(Annotator *annotator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotator, annotator_free)

void annotator_add(Annotator *annotator, Annotation annotation);
// Sees each step, and passes it on to `next`.
Observer annotator_observer(Annotator *annotator, KernelLibrary *kernels, Sources *sources, Observer next);

// "__global float *out", from a type as the compiler spells it.
char *declaration_text(Arena *arena, const char *type, const char *name);
