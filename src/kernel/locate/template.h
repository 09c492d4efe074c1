// A kernel file that the build turns into something else: by Jinja or another engine with its syntax, or into
// strings.
#pragma once

#include <stdbool.h>

// Makes OpenCL C of it, in place and with every offset as it was. What a hole decides stays in doubt, and a
// kernel named "copy_{{ i }}" becomes "copy_". False for a text that is no template.
bool template_fill(char *text);
// Likewise blanks the lines that open and close a string around whole kernels, such as `R"(` and `)"`.
void template_unquote(char *text);
