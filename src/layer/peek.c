// Tells which memory can be read. A driver may refuse a call without following its pointers, so the layer
// must not crash on them either. Any mapping may go at any time, so no answer is remembered: memory is either
// of a kind that is sure to be there, or the kernel is asked.
#include "layer/peek.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096 };

typedef struct {
    Word begin, end;
} Region;

extern void *__curbrk; // NOLINT(bugprone-reserved-identifier): where glibc's main heap ends

static THREAD_LOCAL Region thread_stack;
static Region program_data;
static _Atomic Word heap_begin;
static _Atomic bool has_holes; // the program has protected a part of its data or its heap

static bool holds(Region region, Word address)
{
    return address >= region.begin && address < region.end;
}

static int find_program_data(struct dl_phdr_info *program, size_t size, void *data)
{
    (void)size, (void)data;
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            program_data = (Region){program->dlpi_addr + part->p_vaddr,
                                    program->dlpi_addr + part->p_vaddr + part->p_memsz};
    return true;
}

static __attribute__((constructor)) void find_regions(void)
{
    dl_iterate_phdr(find_program_data, NULL);
    heap_begin = (Word)sbrk(0);
}

static bool is_data_or_heap(Word address)
{
    return holds(program_data, address) ||
           (heap_begin && holds((Region){heap_begin, (Word)__curbrk}, address));
}

EXPORTED int mprotect(void *addr, size_t len, int prot)
{
    if (!(prot & PROT_READ) && is_data_or_heap((Word)addr))
        has_holes = true;
    return (int)syscall(SYS_mprotect, addr, len, prot);
}

void peek_prepare(void)
{
    if (thread_stack.end)
        return;
    pthread_attr_t attributes;
    void *begin = NULL;
    size_t size = 1;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &begin, &size);
        pthread_attr_destroy(&attributes);
    }
    thread_stack = (Region){(Word)begin, (Word)begin + size};
}

// The kernel copies the new signal mask in before it refuses the operation, which is none, so its complaint
// says whether the address can be read. No sandbox forbids this call.
static __attribute__((noinline)) bool kernel_can_read(Word page)
{
    return page && (syscall(SYS_rt_sigprocmask, -1, page, NULL, _NSIG / 8) == 0 || errno != EFAULT);
}

static inline bool is_readable(Word address)
{
    Word frame = (Word)__builtin_frame_address(0); // it may be on a coroutine's stack
    return (holds(thread_stack, frame) && holds((Region){frame, thread_stack.end}, address)) ||
           (!has_holes && is_data_or_heap(address)) || kernel_can_read(address / PAGE * PAGE);
}

size_t peek_size(Word address, size_t size)
{
    size_t readable = 0;
    while (readable < size && is_readable(address + readable))
        readable += PAGE - (address + readable) % PAGE;
    return readable < size ? readable : size;
}

size_t peek_length(Word address, size_t limit)
{
    size_t length = 0;
    while (length < limit && is_readable(address + length)) {
        size_t room = PAGE - (address + length) % PAGE;
        size_t found = strnlen((const char *)address + length, room);
        length += found;
        if (found < room)
            break;
    }
    return length < limit ? length : limit;
}
