// A kernel file that the build runs through Jinja, or another engine with its syntax.
#pragma once

#include <stdbool.h>

// Makes OpenCL C of it, in place and with every offset as it was. What a hole decides stays in doubt, and a
// kernel named "copy_{{ i }}" becomes "copy_". False for a text that is no template.
bool template_fill(char *text);
