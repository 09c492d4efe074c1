// IR to bytes. A first pass finds and numbers every text and shared object; the second one's output is kept.
#include "ir/codec.h"
#include "ir/codec_schema.h"

#include <string.h>

typedef struct {
    GPtrArray *items;
    GHashTable *numbers; // item to its index plus one
} Numbering;

typedef struct {
    GByteArray *bytes; // NULL in the first pass
    Numbering texts, tables[TABLE_COUNT];
    GHashTable *field_owners; // IrField to IrType
    Span last;
} Encoder;

static void put_object(Encoder *encoder, const CodecSchema *schema, const void *object);
static void put_member(Encoder *encoder, const CodecMember *member, const char *object);

static Numbering numbering_new(GHashFunc hash, GEqualFunc equal)
{
    return (Numbering){g_ptr_array_new(), g_hash_table_new(hash, equal)};
}

static void numbering_clear(Numbering *numbering)
{
    g_ptr_array_unref(numbering->items);
    g_hash_table_unref(numbering->numbers);
}

static unsigned number_of(Numbering *numbering, const void *item)
{
    unsigned number = item ? GPOINTER_TO_UINT(g_hash_table_lookup(numbering->numbers, item)) : 0;
    if (item && !number) {
        number = g_hash_table_size(numbering->numbers) + 1;
        g_ptr_array_add(numbering->items, (void *)item);
        g_hash_table_insert(numbering->numbers, (void *)item, GUINT_TO_POINTER(number));
    }
    return number;
}

static void put_bytes(Encoder *encoder, const void *bytes, size_t length)
{
    if (encoder->bytes)
        g_byte_array_append(encoder->bytes, bytes, length);
}

static void put_number(Encoder *encoder, uint64_t number)
{
    uint8_t digits[10];
    size_t length = 0;
    for (; number >= 0x80; number >>= 7)
        digits[length++] = number | 0x80;
    digits[length++] = number;
    put_bytes(encoder, digits, length);
}

// A span is near the last one, so it is written as the distance from that, with the sign in the lowest bit.
static void put_span(Encoder *encoder, const Span *span)
{
    bool is_elsewhere = span->file != encoder->last.file || span->line != encoder->last.line;
    put_number(encoder, (uint64_t)(span->end - span->begin) << 2 | span->in_macro << 1 | is_elsewhere);
    if (is_elsewhere) {
        put_number(encoder, number_of(&encoder->texts, span->file));
        put_number(encoder, span->line);
    }
    uint64_t from = encoder->last.begin, to = span->begin;
    put_number(encoder, to < from ? (from - to) << 1 | 1 : (to - from) << 1);
    encoder->last = *span;
}

static void put_node(Encoder *encoder, const IrNode *node)
{
    put_number(encoder, node ? node->kind + 1 : 0);
    if (!node)
        return;
    put_number(encoder, (node->directive * CODEC_NODE_OPS + node->op) << 3 | node->is_qualified << 2 |
                            node->is_default << 1 | node->is_implicit);
    put_number(encoder, number_of(&encoder->tables[TABLE_TYPES], node->type));
    put_span(encoder, &node->span);
    put_member(encoder, &codec_payloads[node->kind], (const char *)node);
    put_number(encoder, node->count);
    for (uint32_t index = 0; index < node->count; index++)
        put_node(encoder, node->children[index]);
}

// A record's field stays the same object as in the record. A made-up one has no owner, and is copied.
static void put_field(Encoder *encoder, const IrField *field)
{
    const IrType *owner = g_hash_table_lookup(encoder->field_owners, field);
    put_number(encoder, number_of(&encoder->tables[TABLE_TYPES], owner));
    put_number(encoder, owner ? field - owner->fields : field != NULL);
    if (field && !owner)
        put_object(encoder, &codec_field, field);
}

static uint64_t load_number(const void *place, size_t size)
{
    uint64_t wide;
    if (size == sizeof wide)
        return *(uint64_t *)memcpy(&wide, place, size);
    return size == 1 ? *(const uint8_t *)place : *(const uint32_t *)place;
}

static void put_items(Encoder *encoder, const CodecMember *member, const char *items, uint32_t count)
{
    put_number(encoder, count);
    if (member->kind == MEMBER_BYTES)
        put_bytes(encoder, items, count);
    else
        for (uint32_t index = 0; index < count; index++)
            put_object(encoder, member->items, items + index * member->items->size);
}

static void put_fields(Encoder *encoder, const CodecMember *member, const IrType *type)
{
    const IrType *owner = type->field_count ? g_hash_table_lookup(encoder->field_owners, type->fields) : NULL;
    put_number(encoder, owner == type ? 0 : number_of(&encoder->tables[TABLE_TYPES], owner));
    if (!owner || owner == type)
        put_items(encoder, member, (const char *)type->fields, type->field_count);
}

static void put_member(Encoder *encoder, const CodecMember *member, const char *object)
{
    const void *place = object + member->offset;
    const void *const *pointer = place;
    switch (member->kind) {
    case MEMBER_END:
        break;
    case MEMBER_NUMBER:
        put_number(encoder, load_number(place, member->size));
        break;
    case MEMBER_TEXT:
        put_number(encoder, number_of(&encoder->texts, *pointer));
        break;
    case MEMBER_SPAN:
        put_span(encoder, place);
        break;
    case MEMBER_SHARED:
        put_number(encoder, number_of(&encoder->tables[member->table], *pointer));
        break;
    case MEMBER_OWNED:
        put_items(encoder, member, *pointer, *pointer != NULL);
        break;
    case MEMBER_BYTES:
    case MEMBER_ARRAY:
        put_items(encoder, member, *pointer, *(const uint32_t *)(object + member->count_offset));
        break;
    case MEMBER_FIELDS:
        put_fields(encoder, member, (const IrType *)object);
        break;
    case MEMBER_NODE:
        put_node(encoder, *pointer);
        break;
    case MEMBER_FIELD:
        put_field(encoder, *pointer);
        break;
    case MEMBER_API:
        put_number(encoder, *pointer ? ((const ApiFunction *)*pointer)->id + 1 : 0);
        break;
    }
}

static void put_object(Encoder *encoder, const CodecSchema *schema, const void *object)
{
    for (const CodecMember *member = schema->members; member->kind != MEMBER_END; member++)
        put_member(encoder, member, object);
}

static void number_everything(Encoder *encoder, const CodecSchema *schema, const void *root)
{
    put_object(encoder, schema, root);
    unsigned seen[TABLE_COUNT] = {0};
    for (bool found = true; found;) {
        found = false;
        for (CodecTable table = 0; table < TABLE_COUNT; table++)
            for (GPtrArray *items = encoder->tables[table].items; seen[table] < items->len; found = true)
                put_object(encoder, &codec_tables[table], items->pdata[seen[table]++]);
    }
    // Backwards, so that of the types that share fields the first is left as their owner.
    for (unsigned index = seen[TABLE_TYPES]; index-- > 0;) {
        IrType *type = encoder->tables[TABLE_TYPES].items->pdata[index];
        for (uint32_t field = 0; field < type->field_count; field++)
            g_hash_table_insert(encoder->field_owners, (void *)&type->fields[field], type);
    }
}

static void put_everything(Encoder *encoder, const CodecSchema *schema, const void *root)
{
    put_number(encoder, encoder->texts.items->len);
    for (unsigned index = 0; index < encoder->texts.items->len; index++) {
        const char *text = encoder->texts.items->pdata[index];
        put_bytes(encoder, text, strlen(text) + 1);
    }
    for (CodecTable table = 0; table < TABLE_COUNT; table++)
        put_number(encoder, encoder->tables[table].items->len);
    for (CodecTable table = 0; table < TABLE_COUNT; table++)
        for (unsigned index = 0; index < encoder->tables[table].items->len; index++)
            put_object(encoder, &codec_tables[table], encoder->tables[table].items->pdata[index]);
    put_object(encoder, schema, root);
}

void codec_encode(const CodecSchema *schema, const void *root, GByteArray *bytes)
{
    g_autoptr(GHashTable) field_owners = g_hash_table_new(NULL, NULL);
    Encoder encoder = {.texts = numbering_new(g_str_hash, g_str_equal), .field_owners = field_owners};
    for (CodecTable table = 0; table < TABLE_COUNT; table++)
        encoder.tables[table] = numbering_new(NULL, NULL);

    number_everything(&encoder, schema, root);
    encoder.bytes = bytes;
    encoder.last = (Span){0};
    put_everything(&encoder, schema, root);

    for (CodecTable table = 0; table < TABLE_COUNT; table++)
        numbering_clear(&encoder.tables[table]);
    numbering_clear(&encoder.texts);
}

void ir_encode(const IrUnit *unit, GByteArray *bytes)
{
    codec_encode(&codec_unit, unit, bytes);
}
