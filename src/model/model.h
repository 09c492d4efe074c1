// The state of OpenCL along one path or run. It tracks, and never judges: an observer sees each step first,
// with the state as it was before the step.
#pragma once

#include "model/object.h"
#include "model/values.h"

typedef struct Model Model;
typedef struct KernelLibrary KernelLibrary; // kernel/library.h

typedef struct {
    void (*observe)(void *data, const Model *model, const Step *step);
    void *data;
} Observer;

Model *model_new(KernelLibrary *kernels, Observer observer);
void model_free(Model *model);

void model_set_observer(Model *model, Observer observer);
void model_step(Model *model, const Step *step);

// Every object, oldest first.
const GList *model_objects(const Model *model);
// Whether the steps come from a run.
bool model_is_live(const Model *model);
// Whether kernels may use SVM that is not among their arguments.
bool model_has_indirect_svm(const Model *model);
// Whether the program has itself released anything.
bool model_has_released(const Model *model);
// Whether the site's function has lost an unreleased object before, in another call of it.
bool model_lost_before(const Model *model, const Site *site);
// How often before, in a row, the call's place has done the same set-up and then dropped the result.
uint32_t model_repetitions(const Model *model, const Call *call);

// What a program or kernel object is made from, or NULL. It is interned, and outlives the model.
const void *model_identity(const Object *object);
// Whether it is a kernel that was made under a name that we do not know.
bool model_is_nameless(const Object *object);
// What the object has in common with another of its kind, given the other's identity.
const void *model_identity_join(const Object *object, const void *identity);
// An object that was made out of sight. `identity` is from an object of the same kind, or NULL.
Object *model_foreign(Model *model, HandleKind kind, const void *identity);
// The feeder will never name the object again, so its memory can go. Only a long run needs to say so.
void model_forget(Object *object);
// Code that we cannot see gets the handle.
void model_escape(Model *model, Object *object);
// Commands that we cannot follow may read and write this buffer or SVM.
void model_expose(Model *model, Value value);
// Code that we cannot see, and that may use OpenCL, runs: it may wait for or change whatever is not private.
void model_unseen_code(Model *model);
// Code that we do not follow may set the kernel's arguments, and launch it.
void model_forget_args(Model *model, Object *kernel);
// A library has returned to its user, who may wait for any command, and fill or map any buffer.
void model_pause(Model *model);
// From now on another thread may complete any user event.
void model_share_user_events(Model *model);
// Why the kernel's parameters are unknown and what the user can do, or NULL where they are known.
// The text outlives the model.
const char *model_unmatched_reason(const Object *kernel);
