// A library that was linked without -Bsymbolic calls its own functions through the dynamic linker, which now
// finds the layer's. Such calls are not the program's, and a return address cannot tell them from a callback
// that ends in a jump. So this stores in the library what the dynamic linker would have without the layer.
#include "layer/rebind.h"

#include "layer/layer.h"

#include <sys/mman.h>
#include <unistd.h>

#define SYMBOL_INDEX(info) ((info) >> (sizeof(Word) == 8 ? 32 : 8))

typedef struct {
    const Module *module;
    Word begin, end; // the pages that were made read-only after relocation
} Sealed;

static int find_sealed(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    Sealed *sealed = data;
    if (info->dlpi_addr != sealed->module->l_addr)
        return false;
    Word page_mask = -(Word)getpagesize();
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++) {
        if (part->p_type != PT_GNU_RELRO)
            continue;
        sealed->begin = (info->dlpi_addr + part->p_vaddr) & page_mask;
        sealed->end = (info->dlpi_addr + part->p_vaddr + part->p_memsz) & page_mask;
    }
    return true;
}

static Word dynamic_value(const Module *module, int tag)
{
    const ElfW(Dyn) *entry = module->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// On most processors, the dynamic linker has already added the module's base.
static Word dynamic_address(const Module *module, int tag)
{
    Word value = dynamic_value(module, tag);
    return value < module->l_addr ? value + module->l_addr : value;
}

// Both forms of a relocation begin alike.
static void rebind_table(const Module *module, int address_tag, int size_tag, size_t entry_size)
{
    const ElfW(Sym) *symbols = (void *)dynamic_address(module, DT_SYMTAB);
    const char *names = (void *)dynamic_address(module, DT_STRTAB);
    Word table = dynamic_address(module, address_tag), size = dynamic_value(module, size_tag);
    for (Word offset = 0; symbols && offset < size; offset += entry_size) {
        const ElfW(Rel) *relocation = (void *)(table + offset);
        const ElfW(Sym) *symbol = &symbols[SYMBOL_INDEX(relocation->r_info)];
        if (symbol->st_shndx != SHN_UNDEF && api_find(names + symbol->st_name))
            *(Word *)(module->l_addr + relocation->r_offset) = module->l_addr + symbol->st_value;
    }
}

void rebind_own_calls(const Module *module)
{
    Sealed sealed = {module};
    if (!module || !module->l_name[0] || dynamic_value(module, DT_FLAGS) & DF_TEXTREL)
        return;
    dl_iterate_phdr(find_sealed, &sealed);
    if (mprotect((void *)sealed.begin, sealed.end - sealed.begin, PROT_READ | PROT_WRITE) != 0)
        return;
    bool has_addends = dynamic_value(module, DT_PLTREL) == DT_RELA;
    rebind_table(module, DT_JMPREL, DT_PLTRELSZ, has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel)));
    rebind_table(module, DT_RELA, DT_RELASZ, sizeof(ElfW(Rela)));
    rebind_table(module, DT_REL, DT_RELSZ, sizeof(ElfW(Rel)));
    mprotect((void *)sealed.begin, sealed.end - sealed.begin, PROT_READ);
}
