// Checks reads and writes. An lvalue L becomes *(T *)(p = check(&L), touch(p), p), where the check gives a
// pointer to scratch memory for an access that must not be made.
#include "sanitizer/rewriter/rewriter.h"

// An lvalue on its way down to the variable or the pointer that it starts from.
typedef struct {
    uint32_t site;       // of the access, or 0 where only the address is taken
    const char *spoiled; // the flag that a bad index sets
    uint32_t alignment;  // the least of the structs around it, which may be packed
    bool needs_bounds;   // the indexes' own checks do not keep it within its object
    bool has_index_checks;
    Variable *variable;
    Pointer pointer;
} Path;

bool is_lvalue(const Node *node)
{
    return node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_ArraySubscriptExpr ||
           node->kind == CXCursor_MemberRefExpr || is_unary(node, CXUnaryOperator_Deref) || is_swizzle(node);
}

static Node *subscript_base(const Node *node)
{
    return is_pointer(last_child(node)) ? last_child(node) : first_child(node);
}

static Node *subscript_index(const Node *node)
{
    return is_pointer(last_child(node)) ? first_child(node) : last_child(node);
}

// A struct's last array of one element stands for a longer one, and tile[0][i] walks all the rows.
static bool may_be_overrun(Node *array)
{
    long long outer;
    if (array->kind == CXCursor_ArraySubscriptExpr)
        return constant_of(subscript_index(array), &outer) && outer == 0;
    return array->kind != CXCursor_DeclRefExpr && clang_getArraySize(array->type) <= 1;
}

static uint32_t array_object(Rewriter *r, Node *array)
{
    while (array->kind == CXCursor_ArraySubscriptExpr || is_unary(array, CXUnaryOperator_Deref))
        array = strip(subscript_base(array));
    Variable *variable = variable_of(r, array);
    if (variable)
        return object_of(r, variable);
    if (array->kind != CXCursor_MemberRefExpr)
        return NO_OBJECT;
    CXCursor field = clang_getCursorReferenced(array->cursor);
    const char *name = cursor_name(field);
    PlanPlace place = {.begin = cursor_offset(field), .end = cursor_offset(field) + strlen(name)};
    LIST_PUSH(&r->arena, &r->objects,
              (Object){{add_text(r, name), place, 1, OBJECT_VARIABLE, type_space(array->type)}});
    return r->objects.count - 1;
}

static const char *render_index(Rewriter *r, Node *subscript, Path *path)
{
    Node *array = strip(subscript_base(subscript)), *index = subscript_index(subscript);
    long long length = is_array(array) ? clang_getArraySize(array->type) : -1, value;
    const char *text = render(r, index);
    if (!path->site || (constant_of(index, &value) && value >= 0 && value < length))
        return text;
    if (length < 0 || may_be_overrun(array)) {
        path->needs_bounds = true;
        return text;
    }
    path->has_index_checks = true;
    return TEXT("cldiag_index(cldiag, %u, (%s), %lld, %u, &%s)", path->site, text, length,
                array_object(r, array), path->spoiled);
}

static const char *render_path(Rewriter *r, Node *node, Path *path)
{
    if (is_transparent(node))
        return render_replacing(r, node, first_child(node), render_path(r, first_child(node), path));
    if (node->kind == CXCursor_DeclRefExpr) {
        path->variable = variable_of(r, node);
        return render_with(r, node, NULL);
    }
    if (!is_lvalue(node) || !node->children.count)
        return render(r, node);

    bool is_subscript = node->kind == CXCursor_ArraySubscriptExpr;
    Node *base = is_subscript ? subscript_base(node) : first_child(node);
    if (node->kind == CXCursor_MemberRefExpr)
        path->alignment =
            MIN(path->alignment, type_alignment(is_pointer(base) ? pointee_of(base->type) : base->type));
    const char *texts[2] = {0}, **base_text = &texts[base != first_child(node)];
    if (is_pointer(base) && !is_array(base)) {
        path->pointer = render_pointer(r, base);
        path->needs_bounds = true;
        *base_text = path->pointer.text;
    } else {
        *base_text = render_path(r, base, path);
    }
    if (is_subscript)
        texts[base == first_child(node)] = render_index(r, node, path);
    return render_with(r, node, texts);
}

Pointer render_address(Rewriter *r, Node *lvalue)
{
    Path path = {0};
    const char *text = render_path(r, lvalue, &path);
    if (path.variable)
        return pointer_to_variable(r, path.variable, text);
    path.pointer.text = text;
    return path.pointer;
}

static Access finish_access(Rewriter *r, const Path *path, Pointer pointer, uint32_t size, uint32_t alignment)
{
    SiteKind kind = r->sites.items[path->site].kind;
    pointer.usage->is_written |= kind != SITE_READ;
    pointer.usage->sizes |= size | alignment;
    r->largest_access[pointer.space] = MAX(r->largest_access[pointer.space], size);

    const char *space = space_names[pointer.space];
    Access access = {path->site, NULL, temporary(r, TEXT("__%s char *", space), NULL), pointer.region,
                     pointer.space};
    access.is_shadowed = pointer.space == MEMORY_PRIVATE
                             ? (path->variable ? has_flags(r, path->variable) : r->has_flagged_arrays)
                             : r->checks & (CHECK_RACES | CHECK_UNINITIALIZED) &&
                                   !(path->variable && pointer.space == MEMORY_CONSTANT);
    const char *bounds =
        path->needs_bounds ? TEXT(", %u, %u, %u, %s", path->site, size, alignment, pointer.region) : "";
    access.check = TEXT("%s = cldiag_%s_%s(cldiag, (__%s char *)(%s), %d, &%s%s)", access.address,
                        path->needs_bounds ? "check" : "divert", space, space, pointer.text,
                        kind == SITE_WRITE, path->spoiled, bounds);
    return access;
}

static Path begin_access(Rewriter *r, const Node *node, SiteKind kind, uint32_t size)
{
    return (Path){add_site(r, node, kind, size), temporary(r, "bool", "false"), UINT32_MAX};
}

Access access_through(Rewriter *r, const Node *node, SiteKind kind, Pointer pointer, uint32_t size,
                      uint32_t alignment)
{
    Path path = begin_access(r, node, kind, size);
    path.needs_bounds = true;
    return finish_access(r, &path, pointer, size, alignment);
}

static const char *bytes_of(Rewriter *r, const char *value)
{
    return value ? TEXT("(__private const uchar *)&%s", value) : "0";
}

const char *render_touch(Rewriter *r, const Access *access, int how, uint32_t offset, uint32_t size,
                         const char *value)
{
    if (!access->is_shadowed)
        return "";
    if (how == READS && r->function->polls)
        how |= ATOMICALLY;
    const char *arguments = TEXT("cldiag, %u, %d, cldiag_address_%s(%s) + %u, %u, %s", access->site, how,
                                 space_names[access->space], access->address, offset, size, access->region);
    bool may_be_private =
        access->space == MEMORY_PRIVATE || (access->space == MEMORY_GENERIC && r->has_flagged_arrays);
    return TEXT(
        "%s%s", may_be_private ? TEXT(", cldiag_touch_private(%s)", arguments) : "",
        access->space == MEMORY_PRIVATE ? "" : TEXT(", cldiag_touch(%s, %s)", arguments, bytes_of(r, value)));
}

const char *render_finite_check(Rewriter *r, const Access *access, const char *value, CXType type)
{
    CXType lane = lane_type(type);
    bool is_real = lane.kind == CXType_Float || lane.kind == CXType_Double || lane.kind == CXType_Half;
    if (!(r->checks & CHECK_NOT_FINITE) || !is_real || !value ||
        (access->space != MEMORY_GLOBAL && access->space != MEMORY_GENERIC))
        return "";
    return TEXT(", cldiag_check_finite(cldiag, %u, cldiag_address_%s(%s), %s, %s, %lld, %u)", access->site,
                space_names[access->space], access->address, access->region, bytes_of(r, value),
                MAX(clang_getNumElements(type), 1), type_size(lane));
}

// The lanes of a vector that an lvalue names, in order. Any other value is one lane.
typedef struct {
    uint8_t lanes[16];
    uint32_t count, size;
    bool is_unknown; // chosen by an index
} Lanes;

static bool selects_lanes(const Node *node)
{
    return is_swizzle(node) ||
           (node->kind == CXCursor_ArraySubscriptExpr && !is_pointer(subscript_base(node)));
}

static Lanes all_lanes(CXType type)
{
    Lanes lanes = {.count = MAX(clang_getNumElements(type), 1), .size = type_size(lane_type(type))};
    for (uint32_t i = 0; i < G_N_ELEMENTS(lanes.lanes); i++)
        lanes.lanes[i] = i;
    return lanes;
}

static Lanes select_lanes(Lanes from, const char *name)
{
    Lanes to = {.size = from.size, .is_unknown = from.is_unknown};
    uint32_t half = (from.count + 1) / 2;
    bool is_half = g_str_equal(name, "lo") || g_str_equal(name, "hi");
    if (is_half || g_str_equal(name, "even") || g_str_equal(name, "odd")) {
        for (; to.count < half; to.count++) {
            uint32_t lane = is_half ? to.count + half * (name[0] == 'h') : 2 * to.count + (name[0] == 'o');
            to.lanes[to.count] = from.lanes[lane % G_N_ELEMENTS(from.lanes)];
        }
        return to;
    }
    bool is_numeric = g_ascii_tolower(name[0]) == 's';
    for (const char *c = name + is_numeric; *c && to.count < G_N_ELEMENTS(to.lanes); c++) {
        const char *letters = "xyzwrgba";
        to.lanes[to.count++] =
            from.lanes[(is_numeric ? g_ascii_xdigit_value(*c) : (strchr(letters, *c) - letters) % 4) & 15];
    }
    return to;
}

// An lvalue as the memory that is checked, and the components of it that are used.
typedef struct {
    Node *whole;
    bool is_pointee; // `whole` points to the memory, as p does in p->x
    Lanes lanes;
    const char *suffix; // selects them
} Target;

static Target target_of(Rewriter *r, Node *lvalue)
{
    Node *node = strip(lvalue);
    if (!selects_lanes(node))
        return (Target){node, false, all_lanes(node->type), ""};
    Node *base = first_child(node);
    Target target =
        is_pointer(base) ? (Target){base, true, all_lanes(pointee_of(base->type)), ""} : target_of(r, base);
    if (!is_swizzle(node)) {
        target.lanes.is_unknown = true;
        target.suffix = TEXT("%s[%s]", target.suffix, render(r, last_child(node)));
        return target;
    }
    const char *name = strrchr(source_text(r, base->end, node->end), ' ') + 1;
    target.lanes = select_lanes(target.lanes, name);
    target.suffix = TEXT("%s.%s", target.suffix, name);
    return target;
}

// One call for each run of neighbouring lanes.
static const char *touch_lanes(Rewriter *r, const Access *access, const Lanes *lanes, int how,
                               const char *value)
{
    const char *text = "";
    for (uint32_t first = 0, last = 0; first < lanes->count; first = ++last) {
        while (last + 1 < lanes->count && lanes->lanes[last + 1] == lanes->lanes[last] + 1)
            last++;
        const char *part = value && !lanes->is_unknown ? TEXT("%s + %u", value, first * lanes->size) : NULL;
        text = TEXT("%s%s", text,
                    render_touch(r, access, how | (lanes->is_unknown ? ATOMICALLY : 0),
                                 lanes->lanes[first] * lanes->size, (last - first + 1) * lanes->size, part));
    }
    return text;
}

// Gives the lvalue's new text. `access` stays zeroed for one that needs no check.
static const char *render_target(Rewriter *r, Node *lvalue, SiteKind kind, Access *access, Lanes *lanes)
{
    Target target = target_of(r, lvalue);
    CXType type = target.is_pointee ? pointee_of(target.whole->type) : target.whole->type;
    size_t temporaries = r->temporaries->len;
    Path path = begin_access(r, lvalue, kind, type_size(type));
    const char *text, *cast;
    if (target.is_pointee) {
        path.pointer = render_pointer(r, target.whole);
        path.needs_bounds = true;
        text = TEXT("*(%s)", path.pointer.text);
    } else {
        text = render_path(r, target.whole, &path);
    }

    bool is_followed = path.variable && (has_flags(r, path.variable) ||
                                         (type_space(path.variable->declaration->type) == MEMORY_LOCAL &&
                                          r->checks & (CHECK_RACES | CHECK_UNINITIALIZED)));
    bool has_object = path.variable || path.pointer.region;
    if (!has_object || type.kind == CXType_Void ||
        !(path.needs_bounds || path.has_index_checks || is_followed)) {
        if (path.site + 1 == r->sites.count && !strstr(text, "cldiag")) {
            r->sites.count--;
            g_string_truncate(r->temporaries, temporaries);
        }
        return target.whole == lvalue ? text : TEXT("((%s)%s)", text, target.suffix);
    }
    Pointer pointer = path.variable ? pointer_to_variable(r, path.variable, NULL) : path.pointer;
    pointer.text = TEXT("&(%s)", text);
    uint32_t alignment = type_alignment(clang_getCursorType(target.whole->cursor));
    alignment = MIN(target.is_pointee ? type_alignment(type) : alignment, path.alignment);
    Hoistable hoistable = {.size = path.needs_bounds ? type_size(type) : 0, alignment, pointer.space};
    *(target.is_pointee ? &hoistable.pointer : &hoistable.lvalue) = target.whole;
    if (hoist_check(r, hoistable))
        return TEXT("((%s%s)%s)", target.is_pointee ? "*" : "", render_unevaluated(r, target.whole),
                    target.suffix);
    *access = finish_access(r, &path, pointer, type_size(type), alignment);
    *lanes = target.lanes;
    if (*target.suffix)
        pointer.usage->sizes |= lanes->size;

    if (path.alignment < type_alignment(type) && type_spelling(&r->arena, type))
        cast =
            TEXT("(__%s %s *)", space_names[pointer.space],
                 temporary(r, TEXT("typedef %s __attribute__((aligned(1)))", type_spelling(&r->arena, type)),
                           NULL));
    else if (target.is_pointee)
        cast = cast_as(r, target.whole);
    else
        cast = TEXT("(__typeof__(&(%s)))", render_unevaluated(r, target.whole));
    return TEXT("((*%s(%s%s, %s))%s)", cast, access->check,
                kind == SITE_WRITE ? "" : touch_lanes(r, access, lanes, READS, NULL), access->address,
                target.suffix);
}

const char *render_read(Rewriter *r, Node *lvalue)
{
    if (lvalue->kind == CXCursor_DeclRefExpr && !variable_of(r, lvalue))
        return render_with(r, lvalue, NULL);
    return render_target(r, lvalue, SITE_READ, &(Access){0}, &(Lanes){0});
}

// What was stored is caught in a variable, since two stores of one value are no race.
const char *render_write(Rewriter *r, Node *operation)
{
    Node *lvalue = first_child(operation);
    bool is_plain = is_binary(operation, CXBinaryOperator_Assign);
    Variable *variable = variable_of(r, lvalue);
    if (is_plain && region_beside(r, variable))
        return render_replacing(
            r, operation, last_child(operation),
            render_kept(r, last_child(operation), region_beside(r, variable), &variable->usage));

    Access access = {0};
    Lanes lanes;
    const char *target = render_target(r, lvalue, is_plain ? SITE_WRITE : SITE_UPDATE, &access, &lanes);
    const char *text = render_replacing(r, operation, lvalue, target);
    if (!access.site || (!access.is_shadowed && !*render_finite_check(r, &access, "", lvalue->type)))
        return text;
    const char *type = type_spelling(&r->arena, lvalue->type);
    if (type) {
        const char *value = temporary(r, type, NULL);
        return TEXT("((%s = (%s)%s%s, %s))", value, text, touch_lanes(r, &access, &lanes, WRITES, value),
                    render_finite_check(r, &access, value, lvalue->type), value);
    }
    return TEXT("({ __typeof__((void)0, %s) cldiag_value = (%s); (void)0%s; cldiag_value; })",
                render_unevaluated(r, lvalue), text, touch_lanes(r, &access, &lanes, WRITES, NULL));
}
