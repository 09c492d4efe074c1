// A command of a compile database. Whatever it says, no flag may be left that makes the compiler write or
// load.
#include "project/flags/command.h"
#include "fuzz.h"
#include "project/flags/flags.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const char *const harmful[] = {"-o", "-M", "-Xclang", "-fplugin", "-save-temps", "@"};
    Arena arena = {0};
    g_autofree char *line = input_text(bytes, length);
    Words words = {0};
    // A slash could name a response file of this machine's.
    command_split(&arena, g_strdelimit(line, "/", '_'), &words);
    Command command = command_read(&arena, words, "/nonexistent");
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    flags_add(flags, command.flags.items, "/nonexistent", command.is_cxx ? LANGUAGE_CXX : LANGUAGE_C);
    for (unsigned i = 0; i < flags->len; i++)
        for (size_t k = 0; k < G_N_ELEMENTS(harmful); k++)
            g_assert(!g_str_has_prefix(flags->pdata[i], harmful[k]));
    arena_clear(&arena);
    return 0;
}
