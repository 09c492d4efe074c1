// OpenCL, found when it is first called. cldiag links no loader, since a board may have none: each call
// that follows this header goes to whichever library the machine has.
#pragma once

#include "api/api.h"

#include <CL/cl_icd.h>

// Names the library to use, in place of the search.
#define OPENCL_LIBRARY_VARIABLE "CLDIAG_OPENCL"

// Why no library could be opened, or NULL where one was.
const char *opencl_failure(void);
// Ends the process where the library lacks the function.
void *opencl_entry(ApiId id);

// The library's functions as a table, and the way to send all later calls through another.
const cl_icd_dispatch *opencl_table(void);
void opencl_redirect(const cl_icd_dispatch *table);

#define OPENCL_ENTRY(name) ((__typeof__(name) *)opencl_entry(API_##name))
#include "opencl_calls.h" // generated: #define clFinish(...) OPENCL_ENTRY(clFinish)(__VA_ARGS__)
