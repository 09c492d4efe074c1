// Tells a program that made no OpenCL call from one whose calls the layer could not see.
#include "cldiag/run/unseen.h"

#include "cldiag/opencl.h"
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>

// What an ELF file says of itself.
typedef struct {
    bool is_elf, is_dynamic, is_watchable;
    unsigned machine;
    bool has_api;        // it defines the functions that a program calls
    bool answers_loader; // and those that a loader calls
    bool lists_for_loader;
} ElfFacts;

static void read_symbols(Elf *elf, Elf_Scn *section, ElfFacts *facts)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB))
        return;
    Elf_Data *table = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        if (symbol.st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        facts->has_api |= g_strcmp0(name, "clGetPlatformIDs") == 0;
        facts->answers_loader |= g_strcmp0(name, "clGetExtensionFunctionAddress") == 0;
        facts->lists_for_loader |= g_strcmp0(name, "clIcdGetPlatformIDsKHR") == 0;
    }
}

static ElfFacts examine(const char *path)
{
    ElfFacts facts = {0};
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) == 0)
        return facts;
    char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    Elf *elf = elf_memory(bytes, size);
    GElf_Ehdr header;
    facts.is_elf = gelf_getehdr(elf, &header);
    facts.machine = facts.is_elf ? header.e_machine : EM_NONE;
    GElf_Phdr part;
    for (int i = 0; gelf_getphdr(elf, i, &part); i++)
        facts.is_dynamic |= part.p_type == PT_INTERP;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        read_symbols(elf, section, &facts);
    elf_end(elf);
    // A loader with layers names their variable, and a program's own stubs name the library that they open.
    facts.is_watchable = facts.has_api && (memmem(bytes, size, "OPENCL_LAYERS", strlen("OPENCL_LAYERS")) ||
                                           memmem(bytes, size, "libOpenCL.so", strlen("libOpenCL.so")));
    return facts;
}

static const char *fault_of_program(const char *program)
{
    ElfFacts facts = examine(program);
    struct stat status;
    if (!facts.is_elf)
        return NULL;
    if (stat(program, &status) == 0 && status.st_mode & (S_ISUID | S_ISGID))
        return "is set-user-ID or set-group-ID. Run a copy without that mode";
    if (facts.machine != examine("/proc/self/exe").machine)
        return "is for another processor than cldiag";
    if (!facts.is_dynamic)
        return "is linked statically. Link it with -lOpenCL to a shared library";
    if (facts.has_api && !facts.is_watchable)
        return "has OpenCL linked in statically. Link it with -lOpenCL to a shared library";
    return NULL;
}

// Only a loader opens a driver, and only when it is called.
static bool is_driver(const char *path)
{
    ElfFacts facts = examine(path);
    return facts.lists_for_loader || (facts.answers_loader && !facts.has_api);
}

bool unseen_prepare(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, NOTES_FILE, NULL);
    return g_file_set_contents(path, "", 0, error);
}

static G_GNUC_PRINTF(3, 4) void write_missed(TraceWriter *writer, bool is_certain, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    trace_write_missed(writer, &(TraceMissed){is_certain, {text, strlen(text)}});
}

static void write_notes(TraceWriter *writer, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, NOTES_FILE, NULL), *notes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &notes, &size, NULL))
        write_missed(writer, true, "a part of the run, since %s could not be written", path);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *note = notes; size && note < notes + size; note += strlen(note) + 1) {
        if (!g_hash_table_add(seen, note))
            continue;
        if (note[0] == NOTE_MISSED || note[0] == NOTE_UNSURE)
            write_missed(writer, note[0] == NOTE_MISSED, "%s", note + 1);
        else if (note[0] == NOTE_OPENED && is_driver(note + 1))
            write_missed(writer, true,
                         "calls to %s, through a loader without layers that is linked statically or bound "
                         "with RTLD_DEEPBIND",
                         note + 1);
    }
}

void unseen_write(TraceWriter *writer, const char *folder, const char *program, const GPtrArray *orphans)
{
    elf_version(EV_CURRENT);
    const char *fault = program ? fault_of_program(program) : NULL;
    if (fault)
        write_missed(writer, true, "%s, which %s", program, fault);
    write_notes(writer, folder);
    for (guint i = 0; i < orphans->len; i++)
        write_missed(writer, false,
                     "the rest of %s, a child that was still running when the program ended. Have the "
                     "program wait for it",
                     (char *)orphans->pdata[i]);
}
