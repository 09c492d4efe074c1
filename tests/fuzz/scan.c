// The quick look that every source file gets before it is parsed.
#include "project/discover/scan.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Arena arena = {0};
    g_autofree char *text = input_text(bytes, length);
    Scan scan = scan_text(&arena, text);
    for (uint32_t i = 0; i < scan.includes.count; i++)
        g_assert(strlen(scan.includes.items[i].name) < length);
    for (uint32_t i = 0; i < scan.tested.count; i++)
        g_assert(strstr(text, scan.tested.items[i]));
    arena_clear(&arena);
    return 0;
}
