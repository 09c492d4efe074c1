// Pairs members by name, or else by position, and compares their offsets and types.
#include "rules/structs/layouts.h"

#include "query/syntax.h"
#include "query/types.h"
#include "query/words.h"
#include "rules/phrases.h"

#include <string.h>

enum { MOST_ROWS = 24 };

static uint32_t shared_names(const IrType *host, const IrType *kernel)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel->field_count; i++)
        count += member_named(host, kernel->fields[i].name) != NULL;
    return count;
}

const IrField *host_member(const IrType *host, const IrType *kernel, const IrField *member)
{
    const IrField *named = member_named(host, member->name);
    if (named || host->field_count != kernel->field_count)
        return named;
    const IrField *placed = &host->fields[member - kernel->fields];
    return member_named(kernel, placed->name) ? NULL : placed;
}

static bool is_plain_struct(const IrType *type)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].is_bit_field)
            return false;
    return type->kind == TYPE_RECORD && type->field_count && type->size && !type->is_union;
}

bool structs_correspond(const IrType *host, const IrType *kernel)
{
    return is_plain_struct(host) && is_plain_struct(kernel) &&
           (host->name == kernel->name || host->field_count == kernel->field_count ||
            2 * shared_names(host, kernel) >= kernel->field_count);
}

// Padding may be of any type.
static bool is_padding(const IrField *member)
{
    return mentions_word(member->name, WORDS_PADDING);
}

static bool types_agree(const IrType *host, const IrType *kernel)
{
    const IrType *a = scalar_of(host), *b = scalar_of(kernel);
    if (structs_correspond(a, b))
        return !first_disagreement(a, b) && (a->size == b->size || kernel->kind != TYPE_ARRAY);
    // An array of three-element vectors has a gap after each.
    if (kernel->kind == TYPE_ARRAY && ir_element(kernel)->kind == TYPE_VECTOR && host->size != kernel->size)
        return false;
    // One integer may be the packed form of several.
    if (a->kind == TYPE_INT && b->kind == TYPE_INT && host->size == kernel->size &&
        (host == a || kernel == b))
        return true;
    if (a->kind == TYPE_BOOL || b->kind == TYPE_BOOL)
        return a->size == b->size;
    if (!is_number(a) || !is_number(b) || (a->size == 1 && host != a && host->size == kernel->size))
        return true;
    return a->size == b->size && (a->kind == b->kind || a->size == 2);
}

const IrField *first_disagreement(const IrType *host, const IrType *kernel)
{
    for (const IrField *member = kernel->fields; member < kernel->fields + kernel->field_count; member++) {
        const IrField *twin = is_padding(member) ? NULL : host_member(host, kernel, member);
        if (twin && (twin->offset != member->offset || !types_agree(twin->type, member->type)))
            return member;
    }
    return NULL;
}

static const char *cell(RuleContext *ctx, const IrType *type, uint32_t row)
{
    if (row >= type->field_count)
        return "";
    const IrField *member = &type->fields[row];
    return arena_printf(ctx->arena, "%6" PRIu64 "  %s %s", member->offset,
                        type_name(ctx->arena, member->type), member->name);
}

const char *layouts_table(RuleContext *ctx, const IrType *host, const IrType *kernel)
{
    uint32_t rows = MIN(MAX(host->field_count, kernel->field_count), MOST_ROWS);
    const char *heading =
        arena_printf(ctx->arena, "offset  host, %s", bytes_phrase(ctx, number_of(host->size)));
    int width = strlen(heading);
    for (uint32_t row = 0; row < rows; row++)
        width = MAX(width, (int)strlen(cell(ctx, host, row)));
    char *table = arena_printf(ctx->arena, "%-*s   offset  kernel, %s", width, heading,
                               bytes_phrase(ctx, number_of(kernel->size)));
    for (uint32_t row = 0; row < rows; row++)
        table = g_strchomp(arena_printf(ctx->arena, "%s\n%-*s   %s", table, width, cell(ctx, host, row),
                                        cell(ctx, kernel, row)));
    return table;
}
