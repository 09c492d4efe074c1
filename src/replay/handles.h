// Which of the model's objects each address in a process stands for.
#pragma once

#include "model/model.h"
#include "trace/records.h"

typedef struct {
    Model *model;
    // A released object stays until its address is reused. Drivers may give one address to several kinds.
    GHashTable *by_address[HANDLE_KIND_COUNT];
    GArray *unreturned; // objects whose calls were overtaken by those of other threads
    uint64_t calls;     // so far
    unsigned pointer_size;

    bool has_unseen_makers;   // objects may come from an extension, or from the parent of a fork
    bool has_unseen_commands; // extensions may use buffers and set arguments
} Handles;

Handles handles_begin(Model *model);
void handles_end(Handles *handles);

// Before each call.
void handles_advance(Handles *handles);
// The latest call has made the object. Takes the feeder's pin.
void handles_bind(Handles *handles, uint64_t address, Object *object, CallOutcome outcome);
// NULL where there is none. The object may have been released.
Object *handles_find(const Handles *handles, HandleKind kind, uint64_t address);
// For an address that the driver has vouched for.
Object *handles_find_or_adopt(Handles *handles, HandleKind kind, uint64_t address);

// What the call was given where a handle of this kind is due.
Value handles_value(Handles *handles, const TraceCall *call, HandleKind kind, uint64_t address);
// What the call was given where an address in host memory is due.
Value handles_pointer_value(const Handles *handles, ApiRole role, uint64_t address);
// What the word behind the value of clSetKernelArg is.
Value handles_arg_value(Handles *handles, const TraceCall *call, uint64_t word);

// The program uses this extension function, whose arguments the trace lacks.
void handles_note_extension(Handles *handles, const char *name);
