#include "rules/hazards.h"

#include "rules/kernels.h"

const char *party_verb(const Party *party)
{
    return !party->writes ? "reads" : party->reads ? "updates" : "writes";
}

static uint32_t dimensions_of(const Hazard *hazard)
{
    uint32_t count = 3;
    while (count > 1 && hazard->local[count - 1] <= 1 && !hazard->first.item[count - 1] &&
           !hazard->second.item[count - 1])
        count--;
    return count;
}

const char *party_phrase(RuleContext *ctx, const Hazard *hazard, const Party *party)
{
    if (party->kind == ACCESS_COPY)
        return "the async copy";
    Witness witness = {.item = {party->item[0], party->item[1], party->item[2]}};
    return item_phrase(ctx, &witness, dimensions_of(hazard));
}

const char *memory_phrase(RuleContext *ctx, const Hazard *hazard)
{
    static const char *const spaces[SPACE_GENERIC + 1] = {"private", "__global", "__local", "__constant",
                                                          "generic"};
    if (!hazard->var && hazard->space != SPACE_LOCAL)
        return arena_printf(ctx->arena, "buffer '%s'", hazard->name);
    return arena_printf(ctx->arena, "%s %s '%s'", spaces[hazard->space],
                        !hazard->var                            ? "argument"
                        : hazard->var->type->kind == TYPE_ARRAY ? "array"
                                                                : "variable",
                        hazard->name);
}

const char *position_phrase(RuleContext *ctx, const Hazard *hazard, const Party *party)
{
    int64_t element = (int64_t)MAX(hazard->element_size, 1), offset = party->offset;
    if (!hazard->is_exact || hazard->is_of_data)
        return arena_printf(ctx->arena, "an element of '%s'", hazard->name);
    if (party->size > element - offset % element || (offset < 0 && offset % element))
        return arena_printf(ctx->arena, "bytes %" PRId64 " to %" PRId64, offset, offset + party->size - 1);
    if (!hazard->var)
        return arena_printf(ctx->arena, "%s[%" PRId64 "]", hazard->name, offset / element);
    if (hazard->var->type->kind != TYPE_ARRAY)
        return hazard->name;
    if (hazard->kind == HAZARD_OVERRUN && hazard->var->type->target->kind == TYPE_ARRAY)
        return arena_printf(ctx->arena, "element %" PRId64 " of its %" PRId64, offset / element,
                            (int64_t)hazard->size / element);
    const char *text = hazard->name;
    for (const IrType *type = hazard->var->type; type->kind == TYPE_ARRAY; type = type->target) {
        int64_t stride = (int64_t)MAX(type->target->size, 1);
        text = arena_printf(ctx->arena, "%s[%" PRId64 "]", text, offset / stride);
        offset %= stride;
    }
    return text;
}

void note_launch(RuleContext *ctx, Diagnostic *d, const Hazard *hazard, const Party *party)
{
    Number local[3] = {number_of(hazard->local[0]), number_of(hazard->local[1]), number_of(hazard->local[2])};
    const char *sizes = sizes_phrase(ctx, local, dimensions_of(hazard));
    note(d, party->at.call, "the kernel gets there through this call");
    if (ctx->site)
        note(d, ctx->site->span,
             hazard->is_local_chosen ? "it is launched here" : "it is launched here, in groups of %s", sizes);
    if (hazard->is_local_chosen && hazard->kind != HAZARD_UNSET && !number_is(launch_volume(local), 1))
        remark(d,
               "the example is for groups of %s; every other usual size that suits the kernel has this too",
               sizes);
}

bool is_editable(const Hazard *hazard, const IrNode *node)
{
    return node && !node->span.in_macro &&
           span_equal(listing_origin(hazard->signature->listing, node->span), node->span);
}
