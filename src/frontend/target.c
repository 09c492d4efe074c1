// The machine that lints seldom has another target's C and C++ libraries. So unless a sysroot supplies them,
// the driver is left to find this machine's, and only the compiler behind it is told of the target.
#include "frontend/target.h"

#include "frontend/stand_ins.h"

#include <string.h>

static bool is_target_flag(const char *flag)
{
    return g_str_has_prefix(flag, "--target=") || g_str_equal(flag, "-m32") || g_str_equal(flag, "-m64");
}

// The 32-bit and the 64-bit name of each processor that takes -m32 and -m64.
static const char *with_width(const char *processor, bool is_wide)
{
    static const char *const pairs[][2] = {{"i386", "x86_64"}, {"i686", "x86_64"}, {"powerpc", "powerpc64"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (g_str_equal(processor, pairs[i][!is_wide]))
            return pairs[i][is_wide];
    return processor;
}

// NULL where the flags name none, or bring its headers.
static const char *target_without_headers(Arena *arena, const char *const *flags)
{
    const char *target = NULL, *width = NULL;
    for (; flags && *flags; flags++) {
        if (g_str_has_prefix(*flags, "--sysroot=") || g_str_has_prefix(*flags, "-isysroot"))
            return NULL;
        if (g_str_has_prefix(*flags, "--target="))
            target = strchr(*flags, '=') + 1;
        else if (is_target_flag(*flags))
            width = *flags;
    }
    if (!target && !width)
        return NULL;
    target = target ? target : "x86_64-linux-gnu";
    const char *processor = arena_strndup(arena, target, strcspn(target, "-"));
    // GNU's libraries do not compile as Microsoft's C++, and MinGW has the same sizes.
    const char *system = strstr(target, "-windows") ? "-w64-windows-gnu" : target + strlen(processor);
    return arena_printf(arena, "%s%s", width ? with_width(processor, g_str_equal(width, "-m64")) : processor,
                        system);
}

static void add_target(Compilation *compilation, const char *target)
{
    const char *const words[] = {"-triple", target, "-target-cpu", "", "-tune-cpu", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        add_flag(compilation, "-Xclang");
        add_flag(compilation, words[i]);
    }
    add_own_file(compilation, "target/bits/wordsize.h", own_header("word_size.h"));
    add_own_file(compilation, "target/stdint.h", own_header("pointer_integers.h"));
    add_own_file(compilation, "target/gnu/stubs.h", "");
    add_flag(compilation, "-U__nonnull"); // Apple's targets define it, and glibc has its own
    add_flag(compilation, "-isystem" OWN_FOLDER "/target");
}

void add_users_flags(Compilation *compilation, const char *const *flags, bool (*is_wanted)(const char *flag))
{
    const char *target = target_without_headers(compilation->arena, flags);
    if (target)
        add_target(compilation, target);
    for (; flags && *flags; flags++) {
        if ((is_wanted && !is_wanted(*flags)) || (target && is_target_flag(*flags)))
            continue;
        // The driver would take the build's precompiled header, which another compiler made.
        if (g_str_has_prefix(*flags, "-include"))
            add_flag(compilation, "-Xclang");
        add_flag(compilation, *flags);
    }
}
