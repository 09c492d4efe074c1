/* Goes before glibc's stdint.h, which takes a pointer to be as wide as a long. On Windows it is wider. */
#pragma once
#define uintptr_t cllint_long_uintptr_t
#include_next <stdint.h>
#undef uintptr_t
typedef __UINTPTR_TYPE__ uintptr_t;
