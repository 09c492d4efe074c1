// The library that gives the program OpenCL: a loader, a driver, or a tool such as Oclgrind. A process has
// one, which is the first that the program reaches.
#pragma once

#include "layer/layer.h"

// Finds what the code at `caller` would have been linked to, had the layer not been preloaded.
void provider_adopt_linked(const ApiFunction *function, Word caller);
// Whether the module at this address is the provider, which it becomes if there is none.
bool provider_claim(Word address);
// NULL unless the code at `caller` is linked to another library than the provider.
void *provider_rival(const ApiFunction *function, Word caller);
// The program reaches the module at this address too, by a way that is not watched.
void provider_note_rival(Word address);

// dlsym as libc has it.
void *libc_dlsym(void *handle, const char *name);
