// Watches the functions that the program fetches with clGetExtensionFunctionAddress and its like.
#pragma once

#include "layer/layer.h"

// Replaces the result of such a call with a wrapper, where the function is of interest.
void extensions_wrap(Intercepted *fetch);
