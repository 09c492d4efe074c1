// Which names the kernel in a variable or a field may have, going by the code that fills it. This needs no
// path from there to the use, so it serves where the evaluator has lost the handle, or never saw it made.
#pragma once

#include "link/parts.h"

typedef struct KernelStores KernelStores;
typedef LIST(const IrNode *) NameLiterals;

KernelStores *kernel_stores_new(const Linker *linker, EffectTable *effect_table, const Part *part);
void kernel_stores_free(KernelStores *all);

// `kernel` is an expression in `function`: a kernel, or an object that holds just one. None unless all that
// is ever put there is made under a literal name.
NameLiterals names_stored_in(KernelStores *all, const IrFunction *function, const IrNode *kernel);
// The parameter that the expression is, or whose only kernel it is; else NULL.
const IrVar *parameter_with_kernel(const IrNode *kernel);

// The position of the parameter that takes a kernel's name, if the function looks one up; else -1.
int name_parameter(const IrFunction *function);
