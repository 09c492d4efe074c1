// Whatever may write to a buffer invalidates all that is known of it, so a transfer is called a repeat only
// where every command since has left the buffer alone.
#include "replay/profile/contents.h"

#include "model/kernel.h"
#include "model/memory.h"

#include <CL/cl.h>

enum { MAX_PARTS = 64 };

// Bytes that crossed in one transfer.
typedef struct {
    uint64_t memory; // the step that made the buffer or sub-buffer
    uint64_t offset, size;
    uint32_t label;
    bool is_intact, is_upload;
    const Site *site;
} Part;

typedef struct {
    uint64_t root;
    GArray *parts;
    bool has_intact;
} Held;

static void held_free(void *held)
{
    g_array_unref(((Held *)held)->parts);
    g_free(held);
}

Contents contents_begin(void)
{
    return (Contents){g_hash_table_new_full(g_int64_hash, g_int64_equal, held_free, NULL)};
}

void contents_end(Contents *contents)
{
    g_hash_table_unref(contents->buffers);
}

static Held *held_by(const Contents *contents, const Object *buffer)
{
    return buffer ? g_hash_table_lookup(contents->buffers, &memory_root(buffer)->made_at) : NULL;
}

static void invalidate(const Contents *contents, const Object *buffer)
{
    Held *held = held_by(contents, buffer);
    if (!held || !held->has_intact)
        return;
    for (guint i = 0; i < held->parts->len; i++)
        g_array_index(held->parts, Part, i).is_intact = false;
    held->has_intact = false;
}

static void follow_launch(const Contents *contents, const Object *kernel)
{
    for (uint32_t i = 0; kernel && i < kernel->kernel->args.count; i++) {
        const Object *buffer = value_object_of(kernel->kernel->args.items[i].value, HANDLE_MEM);
        const Held *held = held_by(contents, buffer);
        if (held && held->has_intact && !memory_has(buffer, CL_MEM_READ_ONLY) &&
            kernel_arg_use(kernel, i).may_write)
            invalidate(contents, buffer);
    }
}

static void follow_release(Contents *contents, const Object *buffer)
{
    const Held *held = held_by(contents, buffer);
    if (!held || memory_root(buffer)->references > 0 || memory_root(buffer)->dependents > 0)
        return;
    for (guint i = 0; i < held->parts->len; i++) {
        const Part *part = &g_array_index(held->parts, Part, i);
        if (part->is_intact && part->is_upload)
            contents->discarded[part->label % DISCARDED_LABELS] = part->label;
    }
    g_hash_table_remove(contents->buffers, held);
}

static bool may_meet(const Part *a, const Part *b)
{
    return a->memory != b->memory || (a->offset < b->offset + b->size && b->offset < a->offset + a->size);
}

// Puts the part in the place of those that it outdates, and gives the one that had its very place, if any.
static Part replace(Held *held, Part part)
{
    Part before = {0};
    for (guint i = held->parts->len; i-- > 0;) {
        Part *other = &g_array_index(held->parts, Part, i);
        if (other->memory == part.memory && other->offset == part.offset && other->size == part.size) {
            before = *other;
            g_array_remove_index_fast(held->parts, i);
        } else if (part.is_upload && may_meet(other, &part)) {
            g_array_remove_index_fast(held->parts, i);
        }
    }
    if (part.label && held->parts->len < MAX_PARTS)
        g_array_append_val(held->parts, part);
    held->has_intact = true;
    return before;
}

static bool follow_transfer(Contents *contents, const Site *site, const Object *buffer,
                            const TraceCall *recorded, bool is_upload)
{
    if (!buffer || memory_root(buffer)->is_foreign || memory_storage(buffer)->is_exposed)
        return false;
    Held *held = held_by(contents, buffer);
    if (!held) {
        Held fresh = {memory_root(buffer)->made_at, g_array_new(FALSE, FALSE, sizeof(Part))};
        g_hash_table_add(contents->buffers, held = g_memdup2(&fresh, sizeof fresh));
    }
    uint32_t label = recorded->details.label;
    uint64_t offset = trace_value(recorded, is_upload ? ROLE_DST_OFFSET : ROLE_SRC_OFFSET);
    Part before = replace(held, (Part){buffer->made_at, offset, trace_value(recorded, ROLE_SIZE), label, true,
                                       is_upload, site});
    if (!label)
        return false;
    if (before.label)
        return before.label == label && (before.is_intact || !is_upload);
    return is_upload && contents->discarded[label % DISCARDED_LABELS] == label;
}

void contents_compare(const Contents *contents, Call *call, const TraceCall *recorded)
{
    const Object *buffer = call_handle(call, ROLE_DST_MEM);
    const Held *held = held_by(contents, buffer);
    for (guint i = 0; held && !memory_storage(buffer)->is_exposed && i < held->parts->len; i++) {
        const Part *part = &g_array_index(held->parts, Part, i);
        if (part->is_intact && part->label == recorded->details.label && part->memory == buffer->made_at &&
            part->offset == trace_value(recorded, ROLE_DST_OFFSET)) {
            call->same_bytes = part->site;
            call->were_read = !part->is_upload;
        }
    }
}

bool contents_follow(Contents *contents, const Call *call, const TraceCall *recorded)
{
    const Argument *objects = call_argument(call, ROLE_MEMS);
    for (uint32_t i = 0; objects && i < objects->item_count; i++)
        invalidate(contents, value_object_of(objects->items[i], HANDLE_MEM));
    if (call->function->id == API_clEnqueueWriteBuffer)
        return follow_transfer(contents, call->site, call_handle(call, ROLE_DST_MEM), recorded, true);
    if (call->function->id == API_clEnqueueReadBuffer)
        return follow_transfer(contents, call->site, call_handle(call, ROLE_SRC_MEM), recorded, false);

    switch (call->function->action) {
    case ACTION_CREATE:
        return recorded->details.label &&
               follow_transfer(contents, call->site, value_object_of(call->result, HANDLE_MEM), recorded,
                               true);
    case ACTION_RELEASE:
        follow_release(contents, call_handle(call, ROLE_MEM));
        break;
    case ACTION_LAUNCH:
        follow_launch(contents, call_handle(call, ROLE_KERNEL));
        break;
    case ACTION_MAP:
    case ACTION_UNMAP:
        invalidate(contents, call_handle(call, ROLE_MEM));
        break;
    case ACTION_TRANSFER:
        invalidate(contents, call_handle(call, ROLE_DST_MEM));
        break;
    default:
        break;
    }
    return false;
}
