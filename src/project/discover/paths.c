#include "project/discover/paths.h"

#include <glib.h>
#include <string.h>

const char *const system_include_folders[] = {SYSTEM_INCLUDE_FOLDERS, NULL};

static const char *const extensions[][20] = {
    [FILE_C] = {"c", "m"},
    [FILE_CXX] = {"cpp", "cc", "cxx", "c++", "cp", "mm", "cu", "hip"},
    [FILE_HEADER] = {"h", "inc", "inl"},
    [FILE_CXX_HEADER] = {"hpp", "hh", "hxx", "h++", "cuh", "ipp", "tpp", "tcc", "txx"},
    [FILE_KERNEL] = {"cl", "ocl", "opencl", "clc", "clcpp", "clh", "kernel"},
    [FILE_TEXT] = {"def", "txt"},
    [FILE_FOREIGN] = {"in", "py", "pyx", "rs", "go", "java", "kt", "scala", "cs", "swift", "zig", "jl", "f90",
                      "pas", "ixx", "cppm"},
};

FileKind path_kind(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    if (!dot)
        return FILE_OTHER;
    if (strcmp(dot, ".C") == 0)
        return FILE_CXX;
    char extension[8];
    if (g_strlcpy(extension, dot + 1, sizeof extension) >= sizeof extension)
        return FILE_OTHER;
    for (char *letter = extension; *letter; letter++)
        *letter = g_ascii_tolower(*letter);
    for (FileKind kind = FILE_C; kind <= FILE_FOREIGN; kind++)
        if (g_strv_contains(extensions[kind], extension))
            return kind;
    return FILE_OTHER;
}

bool path_is_system(const char *path)
{
    for (const char *const *folder = system_include_folders; *folder; folder++)
        if (path_is_within(path, *folder))
            return true;
    return path_is_within(path, "/usr/lib") || path_is_within(path, "/lib");
}
