// Matches a kernel's names against those that people give to GEMM's parameters. These are only hints:
// run/infer.c tries them on the device.
#include "cldiag/matmul/launch/names.h"

#include <string.h>

// A pattern matches a whole name, in any case and without its underscores. '@' stands for a matrix's letter.
static const struct {
    const char *pattern, *meaning;
} sizes[] = {
    {"(k?size|dim)?m|m(dim|size)|(n|num)?([ac]?(rows?|height)|(rows?|height|h)[ac])", "M"},
    {"(k?size|dim)?k|k(dim|size)|inner(dim)?|depth|common|"
     "(n|num)?(a(cols?|columns|width)|(cols?|columns|width|w)a|b(rows?|height)|(rows?|height|h)b)",
     "K"},
    {"(k?size|dim)?n|n(dim|size)|(n|num)?([bc]?(cols?|columns|width)|(cols?|columns|width|w)[bc])", "N"},
};

static const struct {
    Param param;
    const char *pattern;
} params[] = {
    {PARAM_BATCH, "(n|num)?batch(es|count|size)?"},
    {PARAM_TRANS, "(is|do)?trans(posed?)?@|@(is|do)?trans(posed?)?|t@"},
    {PARAM_ALPHA, "(arg)?alpha"},
    {PARAM_BETA, "(arg)?beta"},
    {PARAM_LD, "ld@|@ld|(row)?pitch@|@(row)?pitch|rowstride@|@rowstride|stride@[mk](?<!ak)"},
    {PARAM_OFFSET, "off(set)?@|@off(set)?"},
    {PARAM_STRIDE, "(batch)?stride@|@(batch)?stride|stride@b(atch)?"},
};

// Parameters that only have a harmless value.
static const char ZEROS[] = ".*conj.*", ONES[] = "stride(ak|bn|cn)|inc[abc]";

static bool matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool is_named(const Parameter *parameter, const char *pattern, Matrix matrix)
{
    g_autoptr(GString) name = g_string_new(parameter->name);
    g_string_replace(name, "_", "", 0);
    g_autofree char *whole = g_strdup_printf("(?i)^(%s)$", pattern);
    return matches(g_strdelimit(whole, "@", matrix_letter(matrix)), name->str);
}

// PARAM_COUNT for none.
static Param param_named(const Parameter *parameter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(params); i++)
        for (Matrix matrix = 0; matrix < (strchr(params[i].pattern, '@') ? MATRIX_COUNT : 1); matrix++)
            if (is_named(parameter, params[i].pattern, matrix))
                return params[i].param + matrix;
    return PARAM_COUNT;
}

static cl_uint known_parameters(const Names *names)
{
    return names->signature->has_parameters ? names->signature->count : 0;
}

static bool has_param(const Names *names, Param param)
{
    for (cl_uint i = 0; i < known_parameters(names); i++)
        if (param_named(&names->signature->parameters[i]) == param)
            return true;
    return false;
}

static bool is_array(const Parameter *parameter)
{
    return parameter_is_buffer(parameter) || parameter->number.kind == KIND_IMAGE;
}

// MATRIX_COUNT for none.
static Matrix matrix_at(const Names *names, cl_uint index)
{
    Matrix matrix = 0;
    while (matrix < MATRIX_COUNT && names->matrices[matrix] != (int)index)
        matrix++;
    return matrix;
}

// C is the writable array with a name that says so, or else the last one. A and B are the first two others.
static void find_matrices(Names *names)
{
    const Parameter *parameters = names->signature->parameters;
    int output = -1, inputs[2], count = 0;
    for (int i = 0; i < (int)known_parameters(names); i++)
        if (is_array(&parameters[i]) && !parameters[i].is_const &&
            (output < 0 || !is_named(&parameters[output], "(d|mat|matrix)?c|cgm|out.*|res.*|dst|dest.*", 0)))
            output = i;
    for (int i = 0; i < (int)known_parameters(names) && count < 2; i++)
        if (i != output && is_array(&parameters[i]) && param_named(&parameters[i]) == PARAM_COUNT)
            inputs[count++] = i;
    if (output < 0 || count < 2)
        return;
    bool reversed = is_named(&parameters[inputs[0]], "bt?", 0) && is_named(&parameters[inputs[1]], "at?", 0);
    names->matrices[MATRIX_A] = inputs[reversed];
    names->matrices[MATRIX_B] = inputs[!reversed];
    names->matrices[MATRIX_C] = output;
}

// In a neural network's layer, "batch" is the number of rows, and there are only two other sizes.
static bool counts_products(const Names *names)
{
    int other_sizes = 0;
    for (cl_uint i = 0; i < known_parameters(names); i++) {
        const Parameter *parameter = &names->signature->parameters[i];
        other_sizes += matrix_at(names, i) == MATRIX_COUNT && param_named(parameter) == PARAM_COUNT;
    }
    return has_param(names, PARAM_BATCH) && (other_sizes != 2 || names->uses_third_dimension);
}

Names names_read(Arena *arena, const KernelSpec *spec, const KernelSignature *signature)
{
    Names names = {
        arena, spec, signature, {-1, -1, -1}, matches("get_(global|group)_id\\s*\\(\\s*2", spec->source)};
    const Dispatch dispatch = launch_example(&spec->launch);
    for (int i = 0; i < MIN(dispatch.argument_count, (int)known_parameters(&names)); i++)
        if ((dispatch.arguments[i].kind == ARGUMENT_MATRIX || dispatch.arguments[i].kind == ARGUMENT_IMAGE) &&
            is_array(&signature->parameters[i]))
            names.matrices[dispatch.arguments[i].matrix] = i;
    if (!dispatch.argument_count)
        find_matrices(&names);
    names.says_batch = matches("(?i)batch|(^|_)bmm", signature->name) || counts_products(&names) ||
                       (has_param(&names, PARAM_STRIDE + MATRIX_C) && has_param(&names, PARAM_LD + MATRIX_C));
    return names;
}

const char *names_refusal(const Names *names)
{
    const char *COMPLEX = "(?i)complex|cplx|(^|_)[cz]gemm";
    if (matches(COMPLEX, names->signature->name))
        return "its name says that it multiplies complex numbers";
    for (cl_uint i = 0; i < known_parameters(names); i++) {
        const Parameter *parameter = &names->signature->parameters[i];
        const NumberType number = parameter->number;
        const Param param = param_named(parameter);
        const bool is_matrix = matrix_at(names, i) != MATRIX_COUNT,
                   is_factor = param == PARAM_ALPHA || param == PARAM_BETA;
        const char *form = NULL;
        if (matches(COMPLEX, parameter->type) || (is_factor && number.width == 2))
            form = "holds complex numbers";
        else if (is_matrix && number.kind == KIND_OTHER && !*names->spec->launch.args &&
                 !g_str_has_prefix(parameter->type, "void"))
            form = "holds structs, such as blocks of quantized weights";
        else if (is_matrix && number.size && parameter_element(parameter) == ELEMENT_COUNT &&
                 !names->spec->given.types)
            form = "has another type than float, double, half, int or int8 (if it packs one of them, give "
                   "--type)";
        else if (is_matrix || *names->spec->launch.args || names->matrices[MATRIX_C] < 0)
            continue;
        else if (is_array(parameter) && is_named(parameter, ".*(offsets|alphas|betas|ptrs|pointers)", 0))
            form = "describes each product of a batch by itself, and only strided batches are known";
        else if (is_named(parameter, ".*(bias|scales?|zeropoints?|zp).*", 0) ||
                 (is_array(parameter) && number.kind != KIND_WHOLE && !is_factor))
            form = "is a further input, such as a bias or a scale";
        if (form)
            return arena_printf(names->arena, "'%s' %s", parameter_text(names->arena, parameter), form);
    }
    return NULL;
}

Types names_types(const Names *names)
{
    const KernelSpec *spec = names->spec;
    Element of[MATRIX_COUNT], known = ELEMENT_FLOAT;
    for (Matrix matrix = MATRIX_COUNT; matrix-- > 0;) {
        const int index = names->matrices[matrix];
        of[matrix] = spec->given.types ? spec->types.of[matrix]
                     : index < 0       ? ELEMENT_COUNT
                                       : parameter_element(&names->signature->parameters[index]);
        known = of[matrix] == ELEMENT_COUNT ? known : of[matrix];
    }
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        of[matrix] = of[matrix] == ELEMENT_COUNT ? known : of[matrix]; // an image does not tell its type
    // Without this extension a kernel can load and store half, but not compute in it.
    bool in_half = spec->given.arithmetic ? spec->types.arithmetic == ELEMENT_HALF
                                          : !spec->source || strstr(spec->source, "cl_khr_fp16");
    return types_make(of[MATRIX_A], of[MATRIX_B], of[MATRIX_C], in_half);
}

// The operands that a name such as gemm_nt, XgemmTN or Bt calls transposed.
static unsigned named_transposed(const Names *names)
{
    static const char *const in_kernel[] = {
        [MATRIX_A] = "(?i:(^|_|mm|mul)t[nt](?![a-z]))|[a-z0-9]T[NT](?![A-Z])",
        [MATRIX_B] = "(?i:(^|_|mm|mul)[nt]t(?![a-z]))|[a-z0-9][NT]T(?![A-Z])",
    };
    unsigned transposed = 0;
    for (Matrix matrix = MATRIX_A; matrix <= MATRIX_B; matrix++) {
        const int index = names->matrices[matrix];
        if (matches(in_kernel[matrix], names->signature->name) ||
            (index >= 0 && matches("(?i)^(d|mat|matrix)?_?[abwx]_?tr?$|_t$|trans(p|$|_?[ab]$)",
                                   names->signature->parameters[index].name)))
            transposed |= 1U << matrix;
    }
    return transposed;
}

static void add_layout(Layouts *layouts, int *count, unsigned layout)
{
    for (int i = 0; i < *count; i++)
        if (layouts->items[i] == layout)
            return;
    layouts->items[(*count)++] = layout;
}

Layouts names_layouts(const Names *names)
{
    const KernelSpec *spec = names->spec;
    const unsigned order = spec->form.by_columns >> MATRIX_C ? ALL_MATRICES : 0;
    const unsigned transposed =
        spec->given.transposed ? spec->form.by_columns ^ order : named_transposed(names);
    const char *COLUMNS = "(?i)col(umn)?_?major|_cm$";
    const bool says_columns = matches(COLUMNS, names->signature->name);
    // A leading dimension comes from BLAS, which stores by columns.
    const bool either_order = !order && (says_columns || !*spec->launch.args || has_param(names, PARAM_LD));
    // Where a flag chooses the order of C, "N" and "T" have nothing fixed to refer to.
    bool any_operands = has_param(names, PARAM_TRANS + MATRIX_C) ||
                        (!transposed && matches("(?i)trans|(^|_)a?[ab]?t(_|$)", names->signature->name));
    for (Matrix matrix = MATRIX_A; matrix <= MATRIX_B; matrix++)
        any_operands |= names->matrices[matrix] >= 0 &&
                        matches(COLUMNS, names->signature->parameters[names->matrices[matrix]].name);

    Layouts layouts = {0};
    int count = 0;
    for (unsigned flip = 0; flip < (any_operands && !spec->given.transposed ? 4U : 1U); flip++)
        for (int other = 0; other <= either_order; other++)
            add_layout(&layouts, &count,
                       transposed ^ flip ^ (order || other != says_columns ? ALL_MATRICES : 0));
    layouts.accepted = count;
    for (unsigned layout = 0; layout < LAYOUT_COUNT; layout++)
        add_layout(&layouts, &count, layout);
    return layouts;
}

// As the kernel means it: without a batch, a stride is that between rows. PARAM_COUNT for none.
static Param param_meant(const Names *names, const Parameter *parameter)
{
    const Param param = param_named(parameter);
    if (param == PARAM_BATCH && !counts_products(names))
        return PARAM_COUNT;
    return param < PARAM_COUNT && param >= PARAM_STRIDE && !names->says_batch
               ? param - PARAM_STRIDE + PARAM_LD
               : param;
}

// The item of --args for anything but a matrix or a size, or NULL.
static const char *fixed_meaning(const Names *names, const Parameter *parameter)
{
    const Param param = param_meant(names, parameter);
    const char *global = names->spec->launch.global;
    if (parameter->number.kind == KIND_SAMPLER)
        return "sampler";
    if (param == PARAM_BATCH && names->uses_third_dimension && *global && !strstr(global, param_name(param)))
        return "1";
    if (param == PARAM_COUNT)
        return is_named(parameter, ZEROS, 0) ? "0" : is_named(parameter, ONES, 0) ? "1" : NULL;
    if (param_kind(param) != PARAM_TRANS)
        return param_name(param);
    // BLAS's flags are the letters N and T.
    const char *letter = matches("==\\s*'[NT]'|!=\\s*'[NT]'", names->spec->source)   ? "78+6*"
                         : matches("==\\s*'[nt]'|!=\\s*'[nt]'", names->spec->source) ? "110+6*"
                                                                                     : "";
    return arena_printf(names->arena, "%s%s", letter, param_name(param));
}

static const char *meaning(const Names *names, const Parameter *parameter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (is_named(parameter, sizes[i].pattern, 0))
            return sizes[i].meaning;
    if (is_named(parameter, "[mnk](div|by|over)?(2|4|8|16)", 0))
        return arena_printf(names->arena, "%c/%s",
                            g_ascii_toupper(parameter->name[strspn(parameter->name, "_")]),
                            strpbrk(parameter->name, G_CSET_DIGITS));
    return fixed_meaning(names, parameter);
}

const char *names_arguments(const Names *names, const char *order, int pixel)
{
    const char *args = "";
    for (cl_uint i = 0; i < known_parameters(names); i++) {
        const Parameter *parameter = &names->signature->parameters[i];
        const Matrix matrix = matrix_at(names, i);
        const char *item = order ? fixed_meaning(names, parameter) : meaning(names, parameter);
        if (matrix != MATRIX_COUNT)
            item =
                parameter_is_buffer(parameter)
                    ? arena_printf(names->arena, "%c", matrix_letter(matrix))
                    : arena_printf(names->arena, "image%s(%c)", pixel == 4 ? "4" : "", matrix_letter(matrix));
        else if (!item && order && *order && !parameter_is_floating(parameter))
            item = arena_strndup(names->arena, order++, 1);
        if (!item || parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
            return NULL;
        args = arena_printf(names->arena, "%s%s%s%s", args, i ? "," : "",
                            matrix == MATRIX_COUNT && parameter_is_buffer(parameter) ? "&" : "", item);
    }
    return names->matrices[MATRIX_C] >= 0 && (!order || !*order) ? args : NULL;
}

const char *names_rescale(const Names *names, const char *args, Param kind, Unit unit, Types types)
{
    g_autoptr(GString) text = g_string_new(args);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        const NumberType number = names->signature->parameters[names->matrices[matrix]].number;
        const size_t size = elements[types.of[matrix]].size,
                     factor = unit == UNIT_BYTE ? size : number.size * number.width / size;
        const char *name = param_name(kind + matrix);
        if (factor > 1)
            g_string_replace(
                text, name,
                arena_printf(names->arena, "%s%c%zu", name, unit == UNIT_BYTE ? '*' : '/', factor), 1);
    }
    return arena_printf(names->arena, "%s", text->str);
}

const Parameter *names_unknown(const Names *names)
{
    for (cl_uint i = 0; i < known_parameters(names) && names->matrices[MATRIX_C] >= 0; i++)
        if (matrix_at(names, i) == MATRIX_COUNT && !meaning(names, &names->signature->parameters[i]))
            return &names->signature->parameters[i];
    return NULL;
}

const char *names_held(const Names *names, const LaunchFlags *launch)
{
    const Dispatch dispatch = launch_example(launch);
    const char *list = NULL;
    for (int i = 0; i < dispatch.argument_count; i++) {
        const Argument argument = dispatch.arguments[i];
        const Parameter *parameter = &names->signature->parameters[i];
        const bool is_number = argument.kind == ARGUMENT_VALUE || argument.kind == ARGUMENT_BOXED;
        const bool is_tight =
            !argument.params && !argument.uses_counter && param_meant(names, parameter) != PARAM_COUNT;
        if (!is_number || !(argument.is_constant || is_tight))
            continue;
        const char *name =
            *parameter->name ? parameter->name : arena_printf(names->arena, "argument %d", i + 1);
        list = arena_printf(names->arena, "%s%s%s = %.*s", list ? list : "", list ? ", " : "", name,
                            argument.end - argument.start, launch->args + argument.start);
    }
    return list;
}
