// The reader of clBuildProgram's options.
#include "fuzz.h"
#include "kernel/parse/options.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Arena arena = {0};
    char *text = input_text(bytes, length);
    BuildOptions options = build_options_parse(&arena, text);
    // Nothing in the result may point into the text.
    g_free(text);
    for (uint32_t i = 0; i < options.defines.count; i++) {
        g_assert(options.defines.items[i].name[0] != '\0');
        touch(options.defines.items[i].value);
    }
    for (uint32_t i = 0; i < options.include_dirs.count; i++)
        touch(options.include_dirs.items[i]);
    touch(options.standard);
    touch(options.malformed);
    touch(options.correction);
    g_assert(!options.malformed == !options.problem);
    arena_clear(&arena);
    return 0;
}
