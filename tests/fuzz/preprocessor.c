// The sanitizer's preprocessor. Each token that it gives must point into the source.
#include "fuzz.h"
#include "sanitizer/service/preprocess.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *source = input_text(bytes, length);
    // It could name a file of this machine's.
    if (strstr(source, "include"))
        return 0;
    Arena arena = {0};
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GHashTable) device = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(device, "__OPENCL_VERSION__", "300");
    g_hash_table_insert(device, "cl_khr_fp64", "");
    Preprocessed output = preprocess(&arena, &(PreprocessInput){source, "", "/nonexistent", folders, device});
    touch(output.error);
    size_t output_length = strlen(output.text);
    for (uint32_t i = 0; i < output.tokens.count; i++) {
        uint32_t offset = output.tokens.items[i].offset;
        Origin origin = preprocessed_origin(&output, offset, output_length);
        g_assert(offset < output_length && origin.begin <= origin.end && origin.end <= length);
    }
    arena_clear(&arena);
    return 0;
}
