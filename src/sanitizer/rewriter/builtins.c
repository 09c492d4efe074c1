// The built-in functions that touch memory, or order accesses.
#include "sanitizer/rewriter/rewriter.h"

static Node *argument_at(const Node *call, uint32_t index)
{
    return call->children.items[index + 1];
}

static uint32_t argument_count(const Node *call)
{
    return call->children.count - 1;
}

static Node *pointer_argument(const Node *call, uint32_t index)
{
    return pointer_as_written(argument_at(call, index));
}

static const char *held(Rewriter *r, Node *argument)
{
    return temporary(r, type_spelling(&r->arena, argument->type), NULL);
}

bool is_barrier(const char *name)
{
    return g_str_equal(name, "barrier") || g_str_equal(name, "work_group_barrier");
}

bool is_collective(const char *name)
{
    return is_barrier(name) || g_str_has_prefix(name, "work_group_") ||
           g_str_has_prefix(name, "async_work_group_") || g_str_equal(name, "wait_group_events");
}

const char *render_pad(Rewriter *r)
{
    return TEXT("cldiag_pad(cldiag, %u)", ++r->temporary_count);
}

static const char *render_barrier(Rewriter *r, Node *call)
{
    Node *flags = argument_at(call, 0);
    if (!(r->checks & (CHECK_RACES | CHECK_UNINITIALIZED)))
        return TEXT("((%s, %s))", render_with(r, call, NULL), render_pad(r));
    // The shadow is in global memory, and must be ordered whichever memory the program orders.
    return TEXT("((cldiag_fence(cldiag, %s), %s, %s))", render(r, flags),
                render_replacing(r, call, flags,
                                 TEXT("(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE | (%s))",
                                      render_unevaluated(r, flags))),
                render_pad(r));
}

static const char *render_wait(Rewriter *r, Node *call)
{
    const char *text = render_with(r, call, NULL);
    if (!(r->checks & (CHECK_RACES | CHECK_UNINITIALIZED)))
        return text;
    return TEXT("((%s, barrier(cldiag_fence(cldiag, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))))", text);
}

// vloadn(offset, p) and vstoren(value, offset, p), and their forms for halves.
static const char *render_vector_access(Rewriter *r, Node *call)
{
    const char *name = cursor_name(call->cursor);
    bool stores = name[1] == 's', is_aligned = strstr(name, "a_half"), is_half = strstr(name, "half");
    Node *base = pointer_argument(call, stores + 1);
    uint32_t count = MAX(g_ascii_strtoull(name + strcspn(name, "0123456789"), NULL, 10), 1);
    uint32_t element = type_size(pointee_of(base->type)), stride = count + (is_aligned && count == 3);
    uint32_t alignment = is_aligned ? stride * element : element;
    if (hoist_check(r, (Hoistable){NULL, base, argument_at(call, stores), stride, count * element, alignment,
                                   pointer_space(base)}))
        return render_with(r, call, NULL);

    Pointer pointer = render_pointer(r, base);
    pointer.text =
        TEXT("(%s) + (size_t)(%s) * %u", pointer.text, render(r, argument_at(call, stores)), stride);
    Access access =
        access_through(r, call, stores ? SITE_WRITE : SITE_READ, pointer, count * element, alignment);
    if (!stores)
        return TEXT("%s(0, %s(%s%s, %s))", name, cast_as(r, base), access.check,
                    render_touch(r, &access, READS, 0, count * element, NULL), access.address);
    Node *data = argument_at(call, 0);
    const char *value = held(r, data);
    return TEXT("((%s = (%s), %s(%s, 0, %s(%s))%s%s))", value, render(r, data), name, value, cast_as(r, base),
                access.check, render_touch(r, &access, WRITES, 0, count * element, is_half ? NULL : value),
                render_finite_check(r, &access, value, data->type));
}

static const char *render_pointee_access(Rewriter *r, Node *call, uint32_t index, SiteKind kind, int how)
{
    Node *base = pointer_argument(call, index);
    CXType type = pointee_of(base->type);
    Access access =
        access_through(r, call, kind, render_pointer(r, base), type_size(type), type_alignment(type));
    return render_replacing(r, call, argument_at(call, index),
                            TEXT("%s(%s%s, %s)", cast_as(r, base), access.check,
                                 render_touch(r, &access, how, 0, type_size(type), NULL), access.address));
}

static const char *render_atomic(Rewriter *r, Node *call)
{
    const char *name = cursor_name(call->cursor);
    // OpenCL 2.0's atomics can order other accesses, unless they say that they do not.
    bool is_modern = g_regex_match_simple("_(fetch|load|store|exchange|compare|flag|work_item)", name, 0, 0);
    r->has_atomic_ordering |=
        is_modern && !strstr(source_text(r, call->begin, call->end), "memory_order_relaxed");
    if (!is_pointer(argument_at(call, 0)))
        return render_with(r, call, NULL);
    bool reads = !g_regex_match_simple("_(store|init|xchg|exchange|flag_clear)", name, 0, 0),
         writes = !strstr(name, "_load");
    return render_pointee_access(r, call, 0, SITE_ATOMIC,
                                 ATOMICALLY | (reads ? READS : 0) | (writes ? WRITES : 0));
}

static const char *render_second_result(Rewriter *r, Node *call)
{
    return render_pointee_access(r, call, argument_count(call) - 1, SITE_WRITE, WRITES);
}

// A copy that does not fit is made with no elements.
static const char *render_async_copy(Rewriter *r, Node *call)
{
    bool is_strided = argument_count(call) == 5;
    const char *count = temporary(r, "size_t", NULL), *stride = temporary(r, "size_t", "1");
    const char *setup = TEXT("%s = (%s)", count, render(r, argument_at(call, 2))), *touches = "";
    if (is_strided)
        setup = TEXT("%s, %s = (%s)", setup, stride, render(r, argument_at(call, 3)));
    const char *texts[6] = {[3] = count, [4] = is_strided ? stride : NULL};
    for (uint32_t end = 0; end < 2; end++) {
        Node *base = pointer_argument(call, end);
        Pointer pointer = render_pointer(r, base);
        uint32_t size = type_size(pointee_of(base->type));
        uint32_t site = add_site(r, call, end ? SITE_COPY_FROM : SITE_COPY_TO, size);
        pointer.usage->is_written |= !end;
        pointer.usage->sizes |= size;
        const char *space = space_names[pointer.space],
                   *address = temporary(r, TEXT("__%s char *", space), NULL);
        const char *extent = TEXT("cldiag_address_%s(%s), %s, %u, %s, %s", space, address, count, size,
                                  pointer.space == MEMORY_LOCAL ? "1" : stride, pointer.region);
        setup = TEXT("%s, %s = (__%s char *)(%s), %s *= cldiag_allows_copy(cldiag, %u, %s)", setup, address,
                     space, pointer.text, count, site, extent);
        if (r->checks & (CHECK_RACES | CHECK_UNINITIALIZED))
            touches = TEXT(", cldiag_touch_copy(cldiag, %u, %d, %s)%s", site, end ? READS : WRITES, extent,
                           touches);
        texts[end + 1] = TEXT("%s%s", cast_as(r, base), address);
    }
    return TEXT("((%s%s, %s))", setup, touches, render_with(r, call, texts));
}

// Reading outside an image is defined, unless the sampler is known to say otherwise.
static bool lacks_addressing(Rewriter *r, Node *sampler)
{
    enum { NORMALIZED = 1, ADDRESS_MODES = 0xe, LINEAR = 0x20 };
    Variable *variable = variable_of(r, sampler);
    Node *value = variable ? initializer_of(variable->declaration) : NULL;
    long long bits;
    return value && constant_of(strip(value), &bits) && !(bits & (NORMALIZED | ADDRESS_MODES | LINEAR));
}

static const char *render_image_access(Rewriter *r, Node *call)
{
    bool writes = cursor_name(call->cursor)[0] == 'w';
    Node *image = argument_at(call, 0), *second = argument_at(call, 1);
    bool has_sampler = second->type.kind == CXType_OCLSampler;
    Node *coordinates = argument_at(call, 1 + has_sampler);
    const char *region = region_beside(r, variable_of(r, image));
    bool has_level = argument_count(call) > 2u + (has_sampler || writes);
    if (!region || has_level || (has_sampler && !lacks_addressing(r, second)) ||
        lane_type(coordinates->type).kind != CXType_Int)
        return render_with(r, call, NULL);

    CXString spelling = clang_getTypeSpelling(image->type);
    const char *type = clang_getCString(spelling);
    const char *extents[] = {"width", strstr(type, "1d") ? NULL : "height",
                             strstr(type, "3d") ? "depth" : NULL};
    if (strstr(type, "array"))
        extents[extents[1] ? 2 : 1] = "array_size";
    clang_disposeString(spelling);

    uint32_t site = add_site(r, call, writes ? SITE_WRITE : SITE_READ, 1);
    const char *at = held(r, coordinates), *fits = "";
    for (uint32_t axis = 0; axis < G_N_ELEMENTS(extents) && extents[axis]; axis++)
        fits = TEXT("%s%scldiag_coordinate(cldiag, %u, %s%s, get_image_%s(%s), %u, %s)", fits,
                    axis ? " && " : "", site, at, extents[1] ? TEXT(".s%u", axis) : "", extents[axis],
                    render(r, image), axis, region);
    const char *setup = TEXT("%s = (%s)", at, render(r, coordinates));
    const char *texts[4] = {0};
    texts[2 + has_sampler] = at;
    if (!writes)
        return TEXT("((%s, %s ? %s : (%s)0))", setup, fits, render_with(r, call, texts),
                    type_spelling(&r->arena, call->type));
    texts[3] = held(r, argument_at(call, 2));
    return TEXT("((%s, %s = (%s), %s ? %s : (void)0))", setup, texts[3], render(r, argument_at(call, 2)),
                fits, render_with(r, call, texts));
}

static const char *render_harmless(Rewriter *r, Node *call)
{
    return render_with(r, call, NULL);
}

static const struct {
    const char *names;
    const char *(*render)(Rewriter *r, Node *call);
} builtins[] = {
    {"^(work_group_)?barrier$", render_barrier},
    {"^wait_group_events$", render_wait},
    {"^v(load|store)(a?_half)?[0-9]*(_rt.)?$", render_vector_access},
    {"^atom(ic)?_", render_atomic},
    {"^(fract|frexp|lgamma_r|modf|remquo|sincos)$", render_second_result},
    {"^async_work_group_(strided_)?copy$", render_async_copy},
    {"^(read|write)_image(f|i|ui|h)$", render_image_access},
    {"^(printf|prefetch|get_fence|to_global|to_local|to_private)$", render_harmless},
};

const char *render_builtin(Rewriter *r, Node *call)
{
    static GRegex *patterns[G_N_ELEMENTS(builtins)];
    const char *name = cursor_name(call->cursor);
    for (size_t i = 0; i < G_N_ELEMENTS(builtins) && call->children.count > 1; i++) {
        if (!patterns[i])
            patterns[i] = g_regex_new(builtins[i].names, G_REGEX_RAW, 0, NULL);
        if (g_regex_match(patterns[i], name, 0, NULL))
            return builtins[i].render(r, call);
    }
    for (uint32_t i = 0; i + 1 < call->children.count; i++) {
        Node *argument = argument_at(call, i);
        MemorySpace space = is_pointer(argument) ? pointer_space(pointer_argument(call, i)) : MEMORY_COUNT;
        r->loses_private_pointers |= space == MEMORY_PRIVATE || space == MEMORY_GENERIC;
        if (space == MEMORY_COUNT || space == MEMORY_PRIVATE)
            continue;
        r->function->writes_unseen |= !clang_isConstQualifiedType(pointee_of(argument->type));
        r->function->limit = TEXT("what %s does with its pointer is not checked", name);
    }
    return render_with(r, call, NULL);
}
