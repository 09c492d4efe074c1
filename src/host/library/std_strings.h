// A std::string holds one cell: a pointer to the block with its text.
#pragma once

#include "host/library/builtin.h"

const Text *string_text(Machine *m, Value string);
void set_string(Machine *m, Value string, const Text *text);
// The text of a string, a `char *`, a character or a file's stream.
const Text *text_of_argument(Machine *m, const Invocation *call, uint32_t index);
// `==` or `!=`, where one side is a std::string.
Value compare_strings(Machine *m, const Invocation *call);
