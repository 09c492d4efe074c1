// The C library's files. What is read from one is its whole content, as far as we care.
#include "host/library/builtin.h"

#include "host/interpret/symbols.h"
#include "host/library/reading.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

enum { FIRST_DESCRIPTOR = 3 };

static Value open_file(Machine *m, const Invocation *call, uint32_t name)
{
    HostBlock *file = block_new(m, BLOCK_HEAP, number_unknown(), NULL, FILL_UNKNOWN);
    file->contents->path = open_path(m, text_at(m, argument(m, call, name)), call->node);
    return pointer_to(file, NULL);
}

static Value run_fopen(Machine *m, const Invocation *call)
{
    return open_file(m, call, 0);
}

static Value run_fopen_s(Machine *m, const Invocation *call)
{
    store(m, argument(m, call, 0), pointer_type(m), open_file(m, call, 1), NULL);
    return value_of_int(0);
}

static Value run_open(Machine *m, const Invocation *call)
{
    open_file(m, call, 0);
    return value_of_number(fresh_at_least(m, FIRST_DESCRIPTOR));
}

// A descriptor is taken to be that of the last file opened.
static const Text *content_of(Machine *m, Value file)
{
    const Text *path = file.kind == VALUE_POINTER ? file.block->contents->path : m->library.opened_path;
    return path ? text_of_file(m, path) : NULL;
}

static Value run_fread(Machine *m, const Invocation *call)
{
    Number size = number_mul(number_argument(m, call, 1), number_argument(m, call, 2));
    read_file_into(m, data_argument(m, call, 0), size, content_of(m, argument(m, call, 3)), call->node);
    return fresh_result(m, call);
}

static Value run_read(Machine *m, const Invocation *call)
{
    read_file_into(m, data_argument(m, call, 1), number_argument(m, call, 2),
                   content_of(m, argument(m, call, 0)), call->node);
    return fresh_result(m, call);
}

static Value run_fgets(Machine *m, const Invocation *call)
{
    put_text(m, data_argument(m, call, 0), content_of(m, argument(m, call, 2)), call->node);
    return fresh_result(m, call);
}

static Value run_mmap(Machine *m, const Invocation *call)
{
    bool is_anonymous = !number_argument(m, call, 4).sum;
    return text_value(m, is_anonymous ? NULL : content_of(m, unknown_value()), BLOCK_UNKNOWN);
}

static Value run_ftell(Machine *m, const Invocation *call)
{
    (void)call;
    return value_of_number(fresh_at_least(m, 1));
}

static Value run_fwrite(Machine *m, const Invocation *call)
{
    touch(m, data_argument(m, call, 0), number_mul(number_argument(m, call, 1), number_argument(m, call, 2)),
          false, call->node);
    return fresh_result(m, call);
}

const BuiltinRow file_builtins[] = {
    {"fopen fopen64 g_fopen", run_fopen},
    {"fopen_s", run_fopen_s},
    {"open open64", run_open},
    {"fread", run_fread},
    {"read pread", run_read},
    {"fgets", run_fgets},
    {"mmap", run_mmap},
    {"ftell ftello", run_ftell},
    {"fwrite", run_fwrite},
    {0},
};
