// Lets a program that is linked against one glibc run on an older one. It defines the few functions that
// the older one lacks, or has only in an earlier version. The declarations are its own, since the headers
// rename some of them.
#include <errno.h>
#include <sys/syscall.h>

long syscall(long number, ...);

#ifdef __arm__
#define FIRST_VERSION "GLIBC_2.4"
#else
#define FIRST_VERSION "GLIBC_2.17"
#endif

// A driver in the same process must get the real function.
#define DEFINE(Result, name, parameters)                          \
    __attribute__((visibility("hidden"))) Result name parameters; \
    Result name parameters

#define USE_FIRST_VERSION(Result, name, parameters, arguments)    \
    Result first_##name parameters;                               \
    __asm__(".symver first_" #name ", " #name "@" FIRST_VERSION); \
    DEFINE(Result, name, parameters)                              \
    {                                                             \
        return first_##name arguments;                            \
    }

// clang-format off
USE_FIRST_VERSION(double, exp, (double x), (x))
USE_FIRST_VERSION(double, exp2, (double x), (x))
USE_FIRST_VERSION(double, log, (double x), (x))
USE_FIRST_VERSION(double, log2, (double x), (x))
USE_FIRST_VERSION(double, pow, (double x, double y), (x, y))
USE_FIRST_VERSION(int, glob64, (const char *pattern, int flags, void *on_error, void *found),
                  (pattern, flags, on_error, found))
// clang-format on

DEFINE(int, fcntl64, (int descriptor, int command, long argument))
{
#ifdef SYS_fcntl64
    return (int)syscall(SYS_fcntl64, descriptor, command, argument);
#else
    return (int)syscall(SYS_fcntl, descriptor, command, argument);
#endif
}

DEFINE(int, memfd_create, (const char *name, unsigned flags))
{
    return (int)syscall(SYS_memfd_create, name, flags);
}

// GLib then closes the descriptors one by one, as it does on an old kernel.
DEFINE(int, close_range, (void))
{
    errno = ENOSYS;
    return -1;
}
