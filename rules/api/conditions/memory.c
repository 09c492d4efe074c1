// Conditions on buffers, images and SVM: their kinds, pitches, sizes and overlaps.
#include "model/memory.h"
#include "model/command.h"
#include "rules/api/conditions/checks.h"
#include "rules/arguments/channels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static bool is_less(const Question *q, Number a, Number b)
{
    return number_exceeds(b, a) || must(q->ctx, number_less(a, b));
}

// A pitch of 0 asks for none.
static bool is_pitch(const Question *q, Number pitch)
{
    return is_less(q, number_of(0), pitch);
}

static bool leaves_remainder(Number a, Number step)
{
    return !a.sum && !step.sum && step.constant > 0 && a.constant % step.constant;
}

// A program that asks an object for its kind may branch on the answer.
static const Object *of_known_kind(const Question *q, ApiRole role)
{
    const Object *object = call_handle(q->call, role);
    bool is_known = object && object->memory->kind != MEMORY_UNKNOWN &&
                    (q->call->is_live || !object->memory->is_kind_asked);
    return is_known ? object : NULL;
}

static const char *unless_kind(const Question *q, MemoryKind kind, const char *due)
{
    const Object *object = of_known_kind(q, q->role);
    return object && object->memory->kind != kind
               ? SAY("it is given %s, where %s is due", object_phrase(q->ctx, object), due)
               : NULL;
}

const char *not_image(const Question *q)
{
    return unless_kind(q, MEMORY_IMAGE, "an image");
}

const char *not_pipe(const Question *q)
{
    return unless_kind(q, MEMORY_PIPE, "a pipe");
}

const char *is_pipe(const Question *q)
{
    const Object *object = of_known_kind(q, q->role);
    return object && object->memory->kind == MEMORY_PIPE ? "a pipe cannot be mapped" : NULL;
}

static Number side(const Question *q, uint32_t axis)
{
    return given_item(q, ROLE_REGION, axis);
}

const char *short_row_pitch(const Question *q)
{
    Number pitch = given_number(q, q->role);
    return is_pitch(q, pitch) && is_less(q, pitch, side(q, 0))
               ? SAY("the row pitch is %s, but a row of the region has %s", bytes_phrase(q->ctx, pitch),
                     bytes_phrase(q->ctx, side(q, 0)))
               : NULL;
}

static Number or_packed(Number pitch, Number packed)
{
    return number_is(pitch, 0) ? packed : pitch;
}

static const char *slices_against(const Question *q, Number pitch, Number row, Number rows,
                                  bool needs_whole_rows)
{
    Number slice = number_mul(row, rows);
    if (!is_pitch(q, pitch))
        return NULL;
    if (is_less(q, pitch, slice))
        return SAY("the slice pitch is %s, but a slice has %s", bytes_phrase(q->ctx, pitch),
                   bytes_phrase(q->ctx, slice));
    return needs_whole_rows && leaves_remainder(pitch, row)
               ? SAY("the slice pitch of %s is no multiple of the row pitch, %s", bytes_phrase(q->ctx, pitch),
                     number_phrase(q, row))
               : NULL;
}

static Number row_pitch(const Question *q, bool of_source)
{
    return or_packed(given_number(q, of_source ? ROLE_SRC_ROW_PITCH : ROLE_DST_ROW_PITCH), side(q, 0));
}

static Number slice_pitch(const Question *q, bool of_source)
{
    return or_packed(given_number(q, of_source ? ROLE_SRC_SLICE_PITCH : ROLE_DST_SLICE_PITCH),
                     number_mul(row_pitch(q, of_source), side(q, 1)));
}

const char *bad_slice_pitch(const Question *q)
{
    return slices_against(q, given_number(q, q->role), row_pitch(q, q->role == ROLE_SRC_SLICE_PITCH),
                          side(q, 1), true);
}

static const Object *copied_within(const Question *q)
{
    const Object *source = call_handle(q->call, ROLE_SRC_MEM);
    return source == call_handle(q->call, ROLE_DST_MEM) ? source : NULL;
}

static bool differ(Number a, Number b)
{
    return !a.sum && !b.sum && a.constant != b.constant;
}

const char *pitches_differ(const Question *q)
{
    return copied_within(q) && differ(row_pitch(q, true), row_pitch(q, false)) &&
                   differ(slice_pitch(q, true), slice_pitch(q, false))
               ? SAY("%s is read with rows of %s, and written with rows of %s",
                     object_phrase(q->ctx, copied_within(q)), bytes_phrase(q->ctx, row_pitch(q, true)),
                     number_phrase(q, row_pitch(q, false)))
               : NULL;
}

static const char *ranges_overlap(const Question *q, Range from, Range to)
{
    if (!ranges_meet(from, to, number_unknown()))
        return NULL;
    Number distance = number_sub(to.offset, from.offset);
    if (number_exceeds(number_of(0), distance))
        distance = number_sub(from.offset, to.offset);
    return SAY("it copies %s, and its two ends are %s apart", bytes_phrase(q->ctx, from.size),
               bytes_phrase(q->ctx, distance));
}

const char *copy_overlaps(const Question *q)
{
    Value from = given(q, ROLE_SRC_HOST), to = given(q, ROLE_DST_HOST);
    Number size = given_number(q, ROLE_SIZE);
    if (value_is_address(from) && from.kind == to.kind && value_block(from) == value_block(to))
        return ranges_overlap(q, (Range){from.number, size}, (Range){to.number, size});
    const Command *command = model_command(q->ctx->model);
    const Use *uses = command && command->uses.count == 2 ? command->uses.items : NULL;
    return uses && memory_root(uses[0].object) == memory_root(uses[1].object)
               ? ranges_overlap(q, uses[0].range, uses[1].range)
               : NULL;
}

const char *boxes_overlap(const Question *q)
{
    bool has_pitches = call_argument(q->call, ROLE_SRC_ROW_PITCH);
    if (!copied_within(q) || (has_pitches && !(number_equal(row_pitch(q, true), row_pitch(q, false)) &&
                                               number_equal(slice_pitch(q, true), slice_pitch(q, false)))))
        return NULL;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!ranges_meet((Range){given_item(q, ROLE_SRC_ORIGIN, axis), side(q, axis)},
                         (Range){given_item(q, ROLE_DST_ORIGIN, axis), side(q, axis)}, number_unknown()))
            return NULL;
    return SAY("it copies a region of %s onto a part of itself", object_phrase(q->ctx, copied_within(q)));
}

static const Object *image_in(const Question *q, ApiRole role)
{
    const Object *object = call_handle(q->call, role);
    return object && object->memory->kind == MEMORY_IMAGE ? object : NULL;
}

const char *formats_differ(const Question *q)
{
    const Object *source = image_in(q, ROLE_SRC_MEM), *destination = image_in(q, ROLE_DST_MEM);
    if (!source || !destination)
        return NULL;
    const Image *from = &source->memory->image, *to = &destination->memory->image;
    const ChannelOrder *orders[] = {channel_order(from->channel_order), channel_order(to->channel_order)};
    const ChannelType *types[] = {channel_type(from->channel_type), channel_type(to->channel_type)};
    if (orders[0] && orders[1] && orders[0] != orders[1])
        return SAY("it copies from %s to %s", orders[0]->name, orders[1]->name);
    return types[0] && types[1] && types[0] != types[1]
               ? SAY("it copies from %s to %s", types[0]->name, types[1]->name)
               : NULL;
}

// The one image of a command, which is an empty one where that is unknown.
static const Memory *image_of(const Question *q)
{
    static const Memory unknown;
    ApiId id = q->call->function->id;
    bool is_written = id == API_clEnqueueWriteImage || id == API_clEnqueueCopyBufferToImage;
    const Object *image = image_in(q, id == API_clEnqueueMapImage ? ROLE_MEM
                                      : is_written                ? ROLE_DST_MEM
                                                                  : ROLE_SRC_MEM);
    return image ? image->memory : &unknown;
}

static Number bytes_of(const Image *image, Number pixels)
{
    uint32_t pixel = pixel_size(image->channel_order, image->channel_type);
    return pixel ? number_mul(pixels, number_of(pixel)) : number_unknown();
}

static const Object *buffer_of_copy(const Question *q)
{
    return call_handle(q->call, call_argument(q->call, ROLE_SRC_OFFSET) ? ROLE_SRC_MEM : ROLE_DST_MEM);
}

const char *image_of_same_buffer(const Question *q)
{
    const Memory *image = image_of(q);
    return image->image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->parent &&
                   image->parent == buffer_of_copy(q)
               ? SAY("the image is made from %s", object_phrase(q->ctx, image->parent))
               : NULL;
}

static const char *overruns(const Question *q, Range pixels, const Object *buffer)
{
    return buffer && range_overruns(pixels, buffer->memory->size)
               ? SAY("the pixels end after %s, but %s has %s", bytes_phrase(q->ctx, range_end(pixels)),
                     object_phrase(q->ctx, buffer), bytes_phrase(q->ctx, buffer->memory->size))
               : NULL;
}

const char *pixels_overrun_buffer(const Question *q)
{
    Number offset =
        given_number(q, call_argument(q->call, ROLE_SRC_OFFSET) ? ROLE_SRC_OFFSET : ROLE_DST_OFFSET);
    Number pixels = number_mul(number_mul(side(q, 0), side(q, 1)), side(q, 2));
    return overruns(q, (Range){offset, bytes_of(&image_of(q)->image, pixels)}, buffer_of_copy(q));
}

static bool has_slices(uint32_t type)
{
    return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

static Number host_pitch(const Question *q, ApiRole source, ApiRole destination)
{
    return given_number(q, call_argument(q->call, source) ? source : destination);
}

const char *flat_image_has_slices(const Question *q)
{
    Number pitch = host_pitch(q, ROLE_SRC_SLICE_PITCH, ROLE_DST_SLICE_PITCH);
    uint32_t type = image_of(q)->image.type;
    // A formula may be 0, unless it is made of the region's sides.
    bool is_given = must(q->ctx, number_less(number_of(0), pitch)) ||
                    (numbers_share_symbol(pitch, side(q, 0)) && is_pitch(q, pitch));
    return type && !has_slices(type) && is_given
               ? SAY("the slice pitch is %s, where 0 is due", number_phrase(q, pitch))
               : NULL;
}

const char *short_image_slices(const Question *q)
{
    const Image *image = &image_of(q)->image;
    Number row =
        or_packed(host_pitch(q, ROLE_SRC_ROW_PITCH, ROLE_DST_ROW_PITCH), bytes_of(image, side(q, 0)));
    Number rows = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? number_of(1) : side(q, 1);
    return has_slices(image->type)
               ? slices_against(q, host_pitch(q, ROLE_SRC_SLICE_PITCH, ROLE_DST_SLICE_PITCH), row, rows,
                                false)
               : NULL;
}

const char *slice_pitch_unasked(const Question *q)
{
    return has_slices(image_of(q)->image.type) ? null_argument(q) : NULL;
}

const char *bad_image_array(const Question *q)
{
    Image image = memory_describe(q->call).image;
    return has_slices(image.type) && image.type != CL_MEM_OBJECT_IMAGE3D && number_is(image.array_size, 0)
               ? "its image_array_size is 0"
               : NULL;
}

// An extension lets every type of image lie on a buffer.
const char *bad_image_source(const Question *q)
{
    Memory memory = memory_describe(q->call);
    bool needs_buffer = memory.image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (needs_buffer && number_is(given_item(q, q->role, DESC_BUFFER), 0))
        return "a CL_MEM_OBJECT_IMAGE1D_BUFFER has no buffer";
    return memory.parent && memory.parent->memory->kind == MEMORY_IMAGE && memory.image.type &&
                   memory.image.type != CL_MEM_OBJECT_IMAGE2D
               ? "only a 2D image can be made from an image"
               : NULL;
}

static Number new_row(const Image *image)
{
    return or_packed(image->row_pitch, bytes_of(image, image->width));
}

const char *bad_new_slice_pitch(const Question *q)
{
    Image image = memory_describe(q->call).image;
    if (!has_slices(image.type))
        return NULL;
    bool has_parent =
        call_argument(q->call, ROLE_IMAGE_DESC) && !number_is(given_item(q, ROLE_IMAGE_DESC, DESC_BUFFER), 0);
    if (value_is_null(given(q, ROLE_HOST_PTR)) && !has_parent && !number_atom(image.slice_pitch) &&
        is_pitch(q, image.slice_pitch))
        return "it has a slice pitch, but no host pointer for it to describe";
    return slices_against(q, image.slice_pitch, new_row(&image),
                          image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? number_of(1) : image.height, true);
}

const char *image_too_shallow(const Question *q)
{
    return number_is(given_number(q, q->role), 1) ? "the depth is 1, which only clCreateImage takes" : NULL;
}

const char *image_overruns_buffer(const Question *q)
{
    Memory memory = memory_describe(q->call);
    const Image *image = &memory.image;
    Number size = image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? bytes_of(image, image->width)
                  : image->type == CL_MEM_OBJECT_IMAGE2D      ? number_mul(new_row(image), image->height)
                                                              : number_unknown();
    return overruns(q, (Range){number_of(0), size}, memory.parent);
}

// An allocation is aligned for any pattern, unless it asks for less.
const char *misaligned_fill(const Question *q)
{
    Value pointer = given(q, q->role);
    Number step = given_number(q, ROLE_PATTERN_SIZE);
    return model_svm(q->ctx->model, pointer, NULL) && leaves_remainder(pointer.number, step)
               ? SAY("the pointer lies %" PRId64 " past a multiple of %s",
                     pointer.number.constant % step.constant, bytes_phrase(q->ctx, step))
               : NULL;
}

const char *outside_svm(const Question *q)
{
    const Argument *pointers = call_argument(q->call, ROLE_SVM_PTRS);
    for (uint32_t i = 0; i < pointers->item_count; i++) {
        Range range = {.size = given_item(q, q->role, i)};
        const Object *svm = model_svm(q->ctx->model, pointers->items[i], &range.offset);
        if (svm && range_overruns(range, svm->memory->size))
            return SAY("range %u ends after %s, but its allocation has %s", i,
                       bytes_phrase(q->ctx, range_end(range)), bytes_phrase(q->ctx, svm->memory->size));
    }
    return NULL;
}
