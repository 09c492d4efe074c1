// Compares a host's struct with a kernel's.
#pragma once

#include "rules/rule.h"

// The host's member that stands for the kernel's: the one of its name or, where the two structs share
// no name, of its position. NULL for none.
const IrField *host_member(const IrType *host, const IrType *kernel, const IrField *member);
// Whether the two are meant to be one struct.
bool structs_correspond(const IrType *host, const IrType *kernel);
// The first of the kernel's members that the host has elsewhere, or of another type; else NULL.
const IrField *first_disagreement(const IrType *host, const IrType *kernel);
// Both layouts, side by side.
const char *layouts_table(RuleContext *ctx, const IrType *host, const IrType *kernel);
