#include "project/discover/paths.h"

#include <glib.h>
#include <string.h>

const char *const system_include_folders[] = {SYSTEM_INCLUDE_FOLDERS, NULL};

static const struct {
    const char *extension;
    FileKind kind;
} extensions[] = {
    {"c", FILE_C},           {"h", FILE_HEADER},       {"cpp", FILE_CXX},        {"cc", FILE_CXX},
    {"cxx", FILE_CXX},       {"c++", FILE_CXX},        {"cp", FILE_CXX},         {"hpp", FILE_CXX_HEADER},
    {"hh", FILE_CXX_HEADER}, {"hxx", FILE_CXX_HEADER}, {"h++", FILE_CXX_HEADER}, {"cl", FILE_KERNEL},
    {"ocl", FILE_KERNEL},    {"opencl", FILE_KERNEL},  {"clc", FILE_KERNEL},     {"clcpp", FILE_KERNEL},
    {"clh", FILE_KERNEL},    {"kernel", FILE_KERNEL},  {"inc", FILE_TEXT},       {"inl", FILE_TEXT},
    {"ipp", FILE_TEXT},      {"tpp", FILE_TEXT},       {"tcc", FILE_TEXT},       {"def", FILE_TEXT},
    {"txt", FILE_TEXT},
};

FileKind path_kind(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    if (!dot)
        return FILE_OTHER;
    if (strcmp(dot, ".C") == 0)
        return FILE_CXX;
    for (size_t index = 0; index < G_N_ELEMENTS(extensions); index++)
        if (g_ascii_strcasecmp(dot + 1, extensions[index].extension) == 0)
            return extensions[index].kind;
    return FILE_OTHER;
}

bool path_is_system(const char *path)
{
    for (const char *const *folder = system_include_folders; *folder; folder++)
        if (path_is_within(path, *folder))
            return true;
    return path_is_within(path, "/usr/lib") || path_is_within(path, "/lib");
}
