#include "kernel/state.h"

KernelLibrary *kernel_library_new(const Project *project, Catalogue *catalogue, DependencyLog *dependencies,
                                  Sources *sources)
{
    KernelLibrary *library = g_new0(KernelLibrary, 1);
    library->finder = (Finder){project, catalogue, dependencies, sources};
    library->memo = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    library->origins = origin_index_new();
    return library;
}

void kernel_library_free(KernelLibrary *library)
{
    for (uint32_t i = 0; i < library->compilations.count; i++)
        compilation_clear(library->compilations.items[i]);
    g_hash_table_unref(library->memo);
    origin_index_free(library->origins);
    arena_clear(&library->arena);
    g_free(library);
}

void kernel_library_set_folder(KernelLibrary *library, const char *folder)
{
    library->finder.run_folder = path_in(NULL, folder);
}

KernelNames kernel_library_sought(const KernelLibrary *library)
{
    return library->sought;
}

CheckedKernels kernel_library_checked(const KernelLibrary *library)
{
    return library->checked;
}

GByteArray *key_new(KeyKind kind)
{
    return g_byte_array_append(g_byte_array_new(), (guint8[]){kind}, 1);
}

void key_add_pointer(GByteArray *key, const void *pointer)
{
    g_byte_array_append(key, (const guint8 *)&pointer, sizeof pointer);
}

void key_add_string(GByteArray *key, const char *string)
{
    g_byte_array_append(key, (const guint8 *)string, strlen(string) + 1);
}

void key_add_anchors(GByteArray *key, const Anchors *anchors)
{
    g_byte_array_append(key, (const guint8 *)anchors, sizeof *anchors);
}

const void **library_memo(KernelLibrary *library, GByteArray *key)
{
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(key);
    const void **answer = g_hash_table_lookup(library->memo, bytes);
    if (!answer) {
        answer = ARENA_NEW(&library->arena, const void *);
        g_hash_table_insert(library->memo, g_bytes_ref(bytes), answer);
    }
    return answer;
}

const void *library_recall(const KernelLibrary *library, GByteArray *key)
{
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(key);
    const void **answer = g_hash_table_lookup(library->memo, bytes);
    return answer ? *answer : NULL;
}
