// Strings in host memory.
#pragma once

#include "host/interpret/machine.h"

// The string that the pointer points to.
const Text *text_at(Machine *m, Value pointer);
// A pointer into the middle of a string replaces that string's end.
void put_text(Machine *m, Value pointer, const Text *text, const IrNode *at);
// Where the pointer is to characters within or just past a string, anything may now stand from there on.
void forget_text_from(Machine *m, Value pointer);
// A pointer to a new block that holds the text.
Value text_value(Machine *m, const Text *text, BlockKind kind);
// A store of one `char`. False where it touches no string.
bool store_character(Machine *m, Value pointer, Value character, const IrNode *at);

const Text *text_of_literal(Machine *m, const IrNode *literal);
const Text *text_of_file(Machine *m, const Text *path);
const Text *text_of_integer(Machine *m, Value value);
// Constant where all is known, and else a symbol that is the same for the same text.
// A number that is the same for equal strings, and differs for others.
Number text_identity(Machine *m, Value pointer);
Number text_length(Machine *m, const Text *text);
// The first `length` bytes; the whole where the length is unknown or more.
const Text *text_prefix(Machine *m, const Text *text, Number length);
bool holds_file(const Text *text);
// Whether the text ends as the name of a kernel's file does.
bool names_kernel_file(const Text *text);
