/* Includes CLLINT_OPENCL: the C headers, or some version of the C++ bindings.
   Exceptions add cl::Error and change no other declaration, so they are always on in here.
   The processor's intrinsics would take more time than all the rest, for the `v4` member of a vector.
   What is installed here is not what the headers expect of Windows or macOS. */
#pragma push_macro("_WIN32")
#pragma push_macro("__APPLE__")
#pragma push_macro("CL_HPP_ENABLE_EXCEPTIONS")
#pragma push_macro("__CL_ENABLE_EXCEPTIONS")
#pragma push_macro("__MMX__")
#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#define CL_HPP_ENABLE_EXCEPTIONS
#define __CL_ENABLE_EXCEPTIONS
#undef _WIN32
#undef __APPLE__
#undef __MMX__
#undef __SSE__
#undef __SSE2__
#include CLLINT_OPENCL
#pragma pop_macro("_WIN32")
#pragma pop_macro("__APPLE__")
#pragma pop_macro("CL_HPP_ENABLE_EXCEPTIONS")
#pragma pop_macro("__CL_ENABLE_EXCEPTIONS")
#pragma pop_macro("__MMX__")
#pragma pop_macro("__SSE__")
#pragma pop_macro("__SSE2__")
#ifdef __SSE__
#include <mm_malloc.h>
#endif
