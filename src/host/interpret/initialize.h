// Gives an object its value: from an initializer, or as a copy of another.
#pragma once

#include "host/interpret/machine.h"

void initialize(Machine *m, Value slot, const IrType *type, const IrNode *initializer);
// Copies memory, with the storage that the objects in it own.
void copy_objects(Machine *m, Value to, Value from, Number size, const IrNode *at);
// Stores a scalar, or copies a record with what it owns.
void assign_value(Machine *m, Value slot, const IrType *type, Value value, const IrNode *at);
// The same, where a constructor of the user's would make the copy, and we do not run it.
void assign_unseen_copy(Machine *m, Value slot, const IrType *type, Value value, const IrNode *at);
// Whether a member or a base has a destructor of the user's, and so most likely its own way to be copied.
bool has_managing_member(const IrType *type);
// As a copy constructor or an operator= does that the compiler wrote.
void copy_implicitly(Machine *m, Value slot, const IrType *type, Value value, const IrNode *at);
// std::move: the storage that the object owns may outlive it, though we copy it all the same.
void offer_storage(Value object);
// A local variable that is returned becomes the result: it is neither copied nor destroyed.
void mark_as_moved(Machine *m, const IrNode *returned);
