// Finds and logs the callers of a call. Unwinding takes microseconds, so each stack is unwound once. That
// notes where on the stack its return addresses lie; later calls read those words, and follow them through a
// trie to the stack's record.
#include "layer/stack.h"

#include "layer/log.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { NODE_BITS = 16, NODE_COUNT = 1 << NODE_BITS };

typedef struct Node {
    uint64_t key;     // a hash of the frame and of the return addresses so far; 0 for a free node
    const Word *next; // where the next return address lies, or NULL at the end
    uint64_t record;  // at the end
    // The way that the last call took from here, which the next one will most likely take too.
    Word last_address;
    struct Node *last_child;
} Node;

typedef struct {
    Word caller;
    const Word *below; // the stack pointer of the frame before
    unsigned count;
    Word addresses[TRACE_MAX_FRAMES];
    const Word *slots[TRACE_MAX_FRAMES];
} Unwound;

static struct {
    int generation, used;
    Node nodes[NODE_COUNT];
} trie;

static uint64_t extend(uint64_t key, uint64_t word)
{
    return (((key >> 29 | key << 35) ^ word) * GOLDEN_RATIO) | 1;
}

static Node *find_node(uint64_t key)
{
    size_t index = key >> (64 - NODE_BITS);
    while (trie.nodes[index].key && trie.nodes[index].key != key)
        index = (index + 1) % NODE_COUNT;
    return &trie.nodes[index];
}

static void add_node(Node node)
{
    Node *place = find_node(node.key);
    trie.used += !place->key;
    *place = node;
}

#ifdef __arm__
// The lowest bit of a return address only chooses the instruction set.
#define CODE_ADDRESS(word) ((word) & ~(Word)1)
#define STACK_POINTER(context) _Unwind_GetGR(context, 13)
#else
#define CODE_ADDRESS(word) (word)
#define STACK_POINTER(context) _Unwind_GetCFA(context)
#endif

// Every ABI keeps a return address near the top of the frame that returns to it.
static const Word *find_slot(const Word *bottom, const Word *top, Word address)
{
    enum { LARGEST_FRAME = 1 << 20 };
    if (top <= bottom || top - bottom > LARGEST_FRAME) // another stack: a signal's, or a coroutine's
        return NULL;
    while (top > bottom)
        if (CODE_ADDRESS(*--top) == address)
            return top;
    return NULL;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    Unwound *stack = data;
    Word address = _Unwind_GetIP(context);
    const Word *below = stack->below;
    stack->below = (const Word *)STACK_POINTER(context);
    if (stack->count == 0) { // still in the layer
        stack->count = address == stack->caller;
        return _URC_NO_REASON;
    }
    const Word *slot = address ? find_slot(below, stack->below, address) : NULL;
    if (!slot)
        return _URC_END_OF_STACK;
    stack->slots[stack->count] = slot;
    stack->addresses[stack->count++] = address;
    return stack->count < TRACE_MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static int log_frame_if_inside(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    Word offset = *(const Word *)data - module->dlpi_addr;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || offset - part->p_vaddr >= part->p_memsz)
            continue;
        char resolved[PATH_MAX];
        const char *path = module->dlpi_name;
        if (path[0] != '/' && realpath(path[0] ? path : "/proc/self/exe", resolved))
            path = resolved;
        log_text(path, strlen(path));
        log_number(offset);
        return true;
    }
    return false;
}

static void log_stack(Unwound *stack, const Script *script)
{
    log_begin(RECORD_STACK);
    log_number(stack->count);
    for (unsigned i = 0; i < stack->count; i++) {
        if (dl_iterate_phdr(log_frame_if_inside, &stack->addresses[i]))
            continue;
        log_text("", 0); // generated code
        log_number(stack->addresses[i]);
    }
    log_number(script->count);
    for (const ScriptFrame *frame = script->frames; frame < script->frames + script->count; frame++) {
        log_text(frame->file, strlen(frame->file));
        log_text(frame->function, strlen(frame->function));
        log_number(frame->line > 0 ? frame->line : 0);
    }
    log_end();
}

static void forget_stacks(void)
{
    memset(&trie, 0, sizeof trie);
    trie.generation = log_generation();
}

static __attribute__((noinline)) uint64_t learn_stack(uint64_t key, Word caller, const Script *script)
{
    Unwound stack = {CODE_ADDRESS(caller), .addresses = {CODE_ADDRESS(caller)}};
    _Unwind_Backtrace(visit_frame, &stack);
    stack.count += stack.count == 0;

    if (trie.used > NODE_COUNT / 2)
        forget_stacks();
    for (unsigned i = 1; i < stack.count; i++) {
        add_node((Node){key, stack.slots[i]});
        key = extend(key, *stack.slots[i]);
    }
    uint64_t record = log_count(RECORD_STACK);
    add_node((Node){key, NULL, record});
    log_stack(&stack, script);
    return record;
}

uint64_t stack_record(const void *frame, Word caller, const Script *script)
{
    if (trie.generation != log_generation())
        forget_stacks();
    uint64_t root = extend(extend(0, (Word)frame), caller);
    for (unsigned i = 0; i < script->count; i++) {
        root = extend(root, script->frames[i].line);
        for (const char *letter = script->frames[i].file; *letter; letter++)
            root = extend(root, *letter);
    }
    Node *node = find_node(root);
    while (node->next) {
        if (!node->last_child || node->last_address != *node->next) {
            Node *child = find_node(extend(node->key, *node->next));
            if (!child->key)
                return learn_stack(root, caller, script);
            node->last_address = *node->next;
            node->last_child = child;
        }
        node = node->last_child;
    }
    return node->key ? node->record : learn_stack(root, caller, script);
}
