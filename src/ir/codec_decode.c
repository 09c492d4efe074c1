// Bytes to IR. Nothing is trusted: after the first fault every read gives zero, and the unit is dropped.
#include "ir/codec.h"
#include "ir/codec_schema.h"

#include <string.h>

// Far past the frontend's own bound on nesting, and well within a thread's stack.
enum { DEEPEST_NODE = 8192 };

typedef struct {
    const uint8_t *next, *end;
    bool failed;
    // Each item takes a byte at least, so all counts together cannot honestly pass the length of the input.
    size_t items_left;
    unsigned depth;
    Arena *arena;
    const char **texts; // NULL first
    uint32_t text_count;
    char *tables[TABLE_COUNT];
    uint32_t table_counts[TABLE_COUNT];
    Span last;
} Decoder;

static void get_object(Decoder *decoder, const CodecSchema *schema, void *object);
static void get_member(Decoder *decoder, const CodecMember *member, char *object);

static uint64_t fail(Decoder *decoder)
{
    decoder->failed = true;
    decoder->next = decoder->end;
    return 0;
}

static inline uint64_t get_number(Decoder *decoder, uint64_t largest)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && decoder->next < decoder->end; shift += 7) {
        uint8_t digit = *decoder->next++;
        number |= (uint64_t)(digit & 0x7F) << shift;
        if (digit < 0x80)
            return number <= largest ? number : fail(decoder);
    }
    return fail(decoder);
}

static uint32_t get_count(Decoder *decoder)
{
    uint32_t count = get_number(decoder, MIN(decoder->items_left, UINT32_MAX - 1));
    decoder->items_left -= count;
    return count;
}

static const char *get_text(Decoder *decoder)
{
    return decoder->texts[get_number(decoder, decoder->text_count)];
}

static void *get_shared(Decoder *decoder, CodecTable table)
{
    uint64_t number = get_number(decoder, decoder->table_counts[table]);
    return number ? decoder->tables[table] + (number - 1) * codec_tables[table].size : NULL;
}

static Span get_span(Decoder *decoder)
{
    Span *span = &decoder->last;
    uint64_t head = get_number(decoder, UINT64_MAX);
    if (head & 1) {
        span->file = get_text(decoder);
        span->line = get_number(decoder, UINT32_MAX);
    }
    uint64_t distance = get_number(decoder, UINT64_MAX);
    span->begin += distance & 1 ? -(distance >> 1) : distance >> 1;
    span->end = span->begin + (head >> 2);
    span->in_macro = head & 2;
    return *span;
}

static const IrNode *get_node(Decoder *decoder)
{
    uint64_t kind = decoder->depth < DEEPEST_NODE ? get_number(decoder, CODEC_NODE_KINDS) : fail(decoder);
    if (!kind)
        return NULL;
    IrNode *node = ARENA_NEW(decoder->arena, IrNode);
    uint64_t op = get_number(decoder, DIRECTIVE_COUNT * CODEC_NODE_OPS * 8 - 1);
    node->kind = kind - 1;
    node->op = (op >> 3) % CODEC_NODE_OPS;
    node->directive = (op >> 3) / CODEC_NODE_OPS;
    node->is_qualified = op >> 2 & 1;
    node->is_default = op >> 1 & 1;
    node->is_implicit = op & 1;
    node->type = get_shared(decoder, TABLE_TYPES);
    node->span = get_span(decoder);
    get_member(decoder, &codec_payloads[node->kind], (char *)node);
    node->count = get_count(decoder);
    if (node->count)
        node->children = ARENA_ARRAY(decoder->arena, const IrNode *, node->count);
    decoder->depth++;
    for (uint32_t index = 0; index < node->count; index++)
        node->children[index] = get_node(decoder);
    decoder->depth--;
    return node;
}

static const void *get_items(Decoder *decoder, const CodecSchema *schema, uint32_t count)
{
    char *items = count ? arena_alloc(decoder->arena, count * schema->size) : NULL;
    for (uint32_t index = 0; index < count; index++)
        get_object(decoder, schema, items + index * schema->size);
    return items;
}

static const IrField *get_field(Decoder *decoder)
{
    const IrType *owner = get_shared(decoder, TABLE_TYPES);
    if (!owner)
        return get_items(decoder, &codec_field, get_number(decoder, 1));
    uint64_t index = get_number(decoder, UINT32_MAX);
    if (index < owner->field_count)
        return &owner->fields[index];
    fail(decoder);
    return NULL;
}

static void get_fields(Decoder *decoder, IrType *type)
{
    const IrType *owner = get_shared(decoder, TABLE_TYPES);
    type->field_count = owner ? owner->field_count : get_count(decoder);
    type->fields = owner ? owner->fields : get_items(decoder, &codec_field, type->field_count);
}

static const char *get_bytes(Decoder *decoder, uint32_t *length)
{
    *length = get_count(decoder);
    if (*length > decoder->end - decoder->next)
        *length = fail(decoder);
    decoder->next += *length;
    return arena_strndup(decoder->arena, (const char *)decoder->next - *length, *length);
}

static void store_number(void *place, size_t size, uint64_t number)
{
    if (size == sizeof number)
        memcpy(place, &number, sizeof number);
    else if (size == 1)
        *(uint8_t *)place = number;
    else
        *(uint32_t *)place = number;
}

static void get_member(Decoder *decoder, const CodecMember *member, char *object)
{
    void *place = object + member->offset;
    const void **pointer = place;
    uint32_t *count = (uint32_t *)(object + member->count_offset);
    switch (member->kind) {
    case MEMBER_END:
        break;
    case MEMBER_NUMBER:
        store_number(place, member->size, get_number(decoder, member->largest));
        break;
    case MEMBER_TEXT:
        *pointer = get_text(decoder);
        break;
    case MEMBER_BYTES:
        *pointer = get_bytes(decoder, count);
        break;
    case MEMBER_SPAN:
        *(Span *)place = get_span(decoder);
        break;
    case MEMBER_SHARED:
        *pointer = get_shared(decoder, member->table);
        break;
    case MEMBER_OWNED:
        *pointer = get_items(decoder, member->items, get_number(decoder, 1));
        break;
    case MEMBER_ARRAY:
        *count = get_count(decoder);
        *pointer = get_items(decoder, member->items, *count);
        break;
    case MEMBER_FIELDS:
        get_fields(decoder, (IrType *)object);
        break;
    case MEMBER_NODE:
        *pointer = get_node(decoder);
        break;
    case MEMBER_FIELD:
        *pointer = get_field(decoder);
        break;
    case MEMBER_API: {
        uint64_t number = get_number(decoder, API_FUNCTION_COUNT);
        *pointer = number ? &api_functions[number - 1] : NULL;
        break;
    }
    }
}

static void get_object(Decoder *decoder, const CodecSchema *schema, void *object)
{
    for (const CodecMember *member = schema->members; member->kind != MEMBER_END; member++)
        get_member(decoder, member, object);
}

static void get_texts(Decoder *decoder)
{
    decoder->text_count = get_count(decoder);
    decoder->texts = g_new0(const char *, decoder->text_count + 1);
    for (uint32_t number = 1; number <= decoder->text_count; number++) {
        const uint8_t *end = memchr(decoder->next, 0, decoder->end - decoder->next);
        if (!end) {
            fail(decoder);
            return;
        }
        decoder->texts[number] = g_intern_string((const char *)decoder->next);
        decoder->next = end + 1;
    }
}

static void get_tables(Decoder *decoder)
{
    for (CodecTable table = 0; table < TABLE_COUNT; table++) {
        decoder->table_counts[table] = get_count(decoder);
        decoder->tables[table] =
            arena_alloc(decoder->arena, decoder->table_counts[table] * codec_tables[table].size);
    }
    for (CodecTable table = 0; table < TABLE_COUNT; table++) {
        const CodecSchema *schema = &codec_tables[table];
        for (uint32_t index = 0; index < decoder->table_counts[table]; index++)
            get_object(decoder, schema, decoder->tables[table] + index * schema->size);
    }
}

static bool get_everything(Decoder *decoder, const CodecSchema *schema, void *root)
{
    decoder->items_left = decoder->end - decoder->next;
    get_texts(decoder);
    get_tables(decoder);
    get_object(decoder, schema, root);
    g_free(decoder->texts);
    return !decoder->failed && decoder->next == decoder->end;
}

bool codec_decode(const CodecSchema *schema, void *root, Arena *arena, const uint8_t *bytes, size_t length)
{
    return get_everything(&(Decoder){bytes, bytes + length, .arena = arena}, schema, root);
}

bool ir_decode(const uint8_t *bytes, size_t length, IrUnit *unit)
{
    Decoder decoder = {bytes, bytes + length, .arena = &unit->arena};
    if (!get_everything(&decoder, &codec_unit, unit)) {
        arena_clear(&unit->arena);
        *unit = (IrUnit){0};
        return false;
    }

    IrFunction *functions = (IrFunction *)decoder.tables[TABLE_FUNCTIONS];
    unit->named_types.items = (const IrType *)decoder.tables[TABLE_TYPES];
    unit->named_types.count = decoder.table_counts[TABLE_TYPES];
    unit->named_vars.items = (const IrVar *)decoder.tables[TABLE_VARS];
    unit->named_vars.count = decoder.table_counts[TABLE_VARS];
    unit->named_functions.items = functions;
    unit->named_functions.count = decoder.table_counts[TABLE_FUNCTIONS];
    for (uint32_t index = 0; index < unit->named_functions.count; index++)
        functions[index].unit = unit;
    return true;
}
