// aliased-argument: one object is behind two parameters that promise to be apart.
#include "model/command.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <stdlib.h>
#include <string.h>

// Accesses that start further apart than this may be to two halves of the buffer.
enum { NEIGHBOURING_BYTES = 64 };

static bool is_restrict(const Param *param)
{
    const char *qualifiers = param->kind == PARAM_BUFFER ? strrchr(param->type->spelling, '*') : NULL;
    return qualifiers && strstr(qualifiers, "restrict");
}

// Whether the distance between two accesses is small for the first work-item, whatever the arguments are.
static bool is_near(Number distance)
{
    if (number_is_unknown(distance) || llabs(distance.constant) > NEIGHBOURING_BYTES)
        return false;
    for (uint32_t i = 0; distance.sum && i < distance.sum->count; i++) {
        VariableSet variables = 0;
        for (int f = 0; f < NUMBER_MAX_FACTORS && distance.sum->terms[i].factors[f]; f++)
            variables |= variables_in(number_of_atom(distance.sum->terms[i].factors[f]));
        if (!(variables & (POSITION_VARIABLES | variable_bits(VARIABLE_PASS))))
            return false;
    }
    return true;
}

// `restrict` allows two pointers into one buffer, as long as each keeps to its own part.
static bool share_bytes(const Region *written, const Region *other)
{
    for (const Access *a = written->accesses.items; a < written->accesses.items + written->accesses.count;
         a++)
        for (uint32_t i = 0; a->writes && i < other->accesses.count; i++)
            if (is_near(number_sub(a->offset, other->accesses.items[i].offset)))
                return true;
    return false;
}

static void check_pair(RuleContext *ctx, const Kernel *kernel, const Use *written, const Use *other)
{
    const Signature *signature = kernel->signature;
    ArgSlot first = arg_slot(kernel, other->arg_index), second = arg_slot(kernel, written->arg_index);
    if (!first.param || !second.param)
        return;
    bool are_images = first.param->kind == PARAM_IMAGE && second.param->kind == PARAM_IMAGE &&
                      !first.param->type->image_writes && !second.param->type->image_reads;
    if (!are_images &&
        !(is_restrict(first.param) && is_restrict(second.param) &&
          share_bytes(&signature->usage->params[second.index], &signature->usage->params[first.index])))
        return;
    Diagnostic *d = report(ctx, kernel->args.items[second.index].value_span,
                           are_images ? "%s is both the read_only '%s' and the write_only '%s' of %s"
                                      : "%s is behind both '%s' and '%s' of %s, which are restrict",
                           are_images ? "one image" : object_phrase(ctx, written->object), first.param->name,
                           second.param->name, kernel_phrase(ctx, kernel));
    note(d, kernel->args.items[first.index].value_span, "it is given for '%s' here", first.param->name);
    note(d, written->in_kernel.write, "the kernel writes it here");
    remark(
        d,
        are_images
            ? "reads go through a cache that writes pass by, so what they give is undefined; read from a copy"
            : "the compiler may reorder the two pointers' accesses; drop 'restrict', or use two buffers");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_body(call);
    const Command *command = kernel ? model_command(ctx->model) : NULL;
    for (uint32_t w = 0; command && w < command->uses.count; w++) {
        const Use *written = &command->uses.items[w];
        for (uint32_t i = 0; written->writes && i < command->uses.count; i++) {
            const Use *other = &command->uses.items[i];
            if (other->object == written->object && (other->writes ? i < w : other->reads) &&
                number_equal(other->range.offset, written->range.offset))
                check_pair(ctx, kernel, written, other);
        }
    }
}

const Rule rule_aliased_argument = {
    {"aliased-argument", "arguments", SEVERITY_WARNING,
     "One image is read and written, or one buffer is behind two restrict parameters", .runs_live = true},
    .on_call = on_call,
};
