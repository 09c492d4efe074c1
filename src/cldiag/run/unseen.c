// Goes through the files that the witness saw loaded. Any that provides OpenCL and knows nothing of layers,
// be it a loader or a driver, was reached by a way that does not lead through the layer.
#include "cldiag/run/unseen.h"

#include "cldiag/opencl.h"
#include "trace/format.h"

#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>

#define CURE                                                                                  \
    "a shared loader that has layers: ocl-icd 2.3.0 or later (Debian's ocl-icd-libopencl1), " \
    "or Khronos's of 2021 or later.\n"                                                        \
    "LD_LIBRARY_PATH chooses among loaders, and OCL_ICD_VENDORS names a driver to ocl-icd"

typedef enum { PROVIDES_NOTHING, PROVIDES_LAYERS, PROVIDES_NO_LAYERS } Provision;

static bool defines_opencl(Elf *elf, Elf_Scn *section)
{
    static const char *const entries[] = {"clGetPlatformIDs", "clIcdGetPlatformIDsKHR",
                                          "clGetExtensionFunctionAddress", NULL};
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB))
        return false;
    Elf_Data *table = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        if (symbol.st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (name && g_strv_contains(entries, name))
            return true;
    }
    return false;
}

static Provision provision_of(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) == 0)
        return PROVIDES_NOTHING;
    char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    Elf *elf = elf_memory(bytes, size);
    bool provides = false;
    for (Elf_Scn *section = NULL; !provides && (section = elf_nextscn(elf, section));)
        provides = defines_opencl(elf, section);
    elf_end(elf);
    if (!provides)
        return PROVIDES_NOTHING;
    return memmem(bytes, size, "OPENCL_LAYERS", strlen("OPENCL_LAYERS")) ? PROVIDES_LAYERS
                                                                         : PROVIDES_NO_LAYERS;
}

static char **witnessed_files(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, WITNESS_FILE, NULL), *text = NULL;
    return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
}

static char *cause_in_program(const char *program, bool was_witnessed)
{
    struct stat status;
    if (provision_of(program) == PROVIDES_NO_LAYERS)
        return g_strdup_printf("%s has OpenCL linked in statically.\nLink it with -lOpenCL to " CURE ".",
                               program);
    if (stat(program, &status) == 0 && status.st_mode & (S_ISUID | S_ISGID))
        return g_strdup_printf("%s is set-user-ID or set-group-ID, and so loads no layer.\n"
                               "Run a copy without that mode.",
                               program);
    if (!was_witnessed)
        return g_strdup_printf("%s is linked statically, or for another processor than cldiag.\nLink it with "
                               "-lOpenCL to " CURE ".",
                               program);
    return NULL;
}

char *unseen_cause(const char *folder, const char *program)
{
    elf_version(EV_CURRENT);
    g_auto(GStrv) files = witnessed_files(folder);
    char *cause = cause_in_program(program, files[0] != NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *loader = NULL;
    for (char **file = files; *file && !cause; file++) {
        Provision provision = g_hash_table_add(seen, *file) ? provision_of(*file) : PROVIDES_NOTHING;
        if (provision == PROVIDES_LAYERS)
            loader = *file;
        else if (provision == PROVIDES_NO_LAYERS && loader)
            cause = g_strdup_printf("%s loaded a driver, but not the layer.\nSee that the program keeps "
                                    "OPENCL_LAYERS in its environment, and is not linked to %s itself.",
                                    loader, *file);
        else if (provision == PROVIDES_NO_LAYERS)
            cause = g_strdup_printf(
                "the program gets OpenCL from %s, which loads no layers.\nRun it with " CURE ".", *file);
    }
    cl_uint platforms = 0;
    if (!cause && loader && (clGetPlatformIDs(0, NULL, &platforms) != CL_SUCCESS || platforms == 0))
        cause =
            g_strdup("there is no OpenCL platform, and without one the loader starts no layer.\nInstall a "
                     "driver: Debian's pocl-opencl-icd runs on any processor.");
    return cause;
}
