// Tells what a function, a class or a scrap of code is by its name and its looks.
#pragma once

#include "ir/ir.h"

// Whether code that is not understood is a call of a logger whose header is missing.
bool only_prints(const IrNode *unknown);
// Of the C++ bindings. The function may be NULL.
bool is_bindings(const IrFunction *function);
// By its name, or its file's.
bool is_test(const IrFunction *function);
// A std::string, or a stream that builds one.
bool is_string_class(const IrType *type);
// Characters or strings, behind any number of pointers.
bool holds_text(const IrType *type);
