// Tells which memory can be read. A driver may refuse a call without following its pointers, so the layer
// must not crash on them either.
#include "layer/peek.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, REMEMBERED_PAGES = 1024 };

// The kernel copies the new signal mask in before it refuses the operation, which is none, so its complaint
// says whether the address can be read. No sandbox forbids this call.
static bool kernel_can_read(Word address)
{
    return syscall(SYS_rt_sigprocmask, -1, address, NULL, _NSIG / 8) == 0 || errno != EFAULT;
}

static bool page_is_readable(Word page)
{
    static Word readable[REMEMBERED_PAGES];
    Word *known = &readable[page % REMEMBERED_PAGES];
    if (page == 0 || (*known != page && !kernel_can_read(page * PAGE)))
        return false;
    *known = page;
    return true;
}

size_t peek_size(Word address, size_t size)
{
    size_t readable = 0;
    while (readable < size && page_is_readable((address + readable) / PAGE))
        readable += PAGE - (address + readable) % PAGE;
    return readable < size ? readable : size;
}

size_t peek_length(Word address, size_t limit)
{
    size_t length = 0;
    while (length < limit && page_is_readable((address + length) / PAGE)) {
        size_t room = PAGE - (address + length) % PAGE;
        size_t found = strnlen((const char *)address + length, room);
        length += found;
        if (found < room)
            break;
    }
    return length < limit ? length : limit;
}
