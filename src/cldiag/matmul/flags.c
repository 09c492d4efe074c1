// Turns the command line into a spec, and refuses one that makes no sense.
#include "cldiag/matmul/flags.h"

#include "report/terminal.h"

#include <fcntl.h>
#include <string.h>

static const char SUMMARY[] =
    "Checks a kernel for C[MxN] = alpha * A[MxK] * B[KxN] + beta * C, and says why it is wrong, or slow.\n"
    "Without --kernel or --binary, checks each device with built-in kernels.\n"
    "Expressions have M, K, N, + - * / %, roundup(x,m), ceildiv(x,m), min(x,y) and max(x,y).\n"
    "These are varied where they appear: alpha, beta, batch, and for each matrix lda, offa, transa and "
    "stridea.";

// The options that take a value, as typed.
enum {
    KERNEL,
    BINARY,
    ARGS,
    GLOBAL,
    LOCAL,
    LOOP,
    BUILD_OPTIONS,
    TRANSPOSED,
    SHARED,
    ARITHMETIC,
    TYPE,
    MULTIPLE,
    ONLY_SHAPE,
    SEED,
    WORD_COUNT
};

static bool refuse(const char *flag, const char *wanted, const char *given)
{
    complain("%s takes %s, not '%s'", flag, wanted, given);
    return false;
}

// Reads "FILE" or "FILE:NAME".
static bool read_file(Arena *arena, const char *word, const char **path, const char **name, Slice *content)
{
    const char *colon = g_file_test(word, G_FILE_TEST_EXISTS) ? NULL : strrchr(word, ':');
    *path = arena_strndup(arena, word, colon ? (size_t)(colon - word) : strlen(word));
    if (colon && colon[1])
        *name = arena_printf(arena, "%s", colon + 1);
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(*path, &bytes, &content->length, &error)) {
        complain("%s", error->message);
        return false;
    }
    content->text = arena_copy(arena, bytes, content->length + 1);
    return true;
}

static bool read_kernel(Arena *arena, char *const *words, KernelSpec *spec)
{
    static const char BOM[] = "\xef\xbb\xbf";
    Slice source = {0};
    if ((words[BINARY] && !read_file(arena, words[BINARY], &spec->binary_path, &spec->name, &spec->binary)) ||
        (words[KERNEL] && !read_file(arena, words[KERNEL], &spec->path, &spec->name, &source)))
        return false;
    if (source.text && strlen(source.text) != source.length) {
        complain("%s has NUL bytes: save source as UTF-8, and give a compiled kernel with --binary",
                 spec->path);
        return false;
    }
    spec->source =
        source.text && g_str_has_prefix(source.text, BOM) ? source.text + strlen(BOM) : source.text;
    if (spec->source && strstr(spec->source, "include")) {
        g_autofree char *folder = g_path_get_dirname(spec->path);
        spec->include_folder = open(folder, O_PATH | O_DIRECTORY);
    }
    spec->build_options = arena_printf(arena, "%s", words[BUILD_OPTIONS] ? words[BUILD_OPTIONS] : "");
    return true;
}

static bool read_launch(char *const *words, LaunchFlags *launch)
{
    char *fields[] = {
        [ARGS] = launch->args, [GLOBAL] = launch->global, [LOCAL] = launch->local, [LOOP] = launch->loop};
    for (int i = ARGS; i <= LOOP; i++)
        if (words[i] && g_strlcpy(fields[i], words[i], LAUNCH_TEXT) >= LAUNCH_TEXT) {
            complain("--args, --global, --local and --loop take at most %d characters", LAUNCH_TEXT - 1);
            return false;
        }
    g_autofree char *error = launch_mistake(launch);
    if (error)
        complain("%s", error);
    return !error;
}

static bool read_data(char *const *words, KernelSpec *spec)
{
    spec->given.types = words[TYPE];
    spec->given.arithmetic = words[ARITHMETIC];
    if (words[TYPE] && !types_parse(words[TYPE], &spec->types))
        return refuse("--type",
                      "float, double, half, int, int8 or uint8, or those of A, B and C as in half,half,float",
                      words[TYPE]);
    if (!words[KERNEL] && !words[BINARY] &&
        (spec->types.of[MATRIX_A] >= ELEMENT_HALF || strchr(types_text(spec->types).text, ',')))
        return refuse("--type", "float, double or int for the built-in kernels", words[TYPE]);
    if (g_strcmp0(words[ARITHMETIC], "half") == 0)
        spec->types.arithmetic = ELEMENT_HALF;
    else if (words[ARITHMETIC] && !g_str_equal(words[ARITHMETIC], "float"))
        return refuse("--arithmetic", "half or float", words[ARITHMETIC]);
    guint64 seed = DEFAULT_SEED;
    if (words[SEED] && !g_ascii_string_to_unsigned(words[SEED], 10, 0, G_MAXUINT32, &seed, NULL))
        return refuse("--seed", "a number from 0 to 4294967295", words[SEED]);
    spec->seed = (guint32)seed;
    return true;
}

// Flips the bit of each operand that is named.
static bool read_operands(const char *flag, const char *word, unsigned *matrices)
{
    if (!word || g_str_equal(word, "none"))
        return true;
    if (!g_regex_match_simple("^(A|B|A,B|B,A)$", word, 0, 0))
        return refuse(flag, "A, B, 'A,B' or none", word);
    *matrices ^= (strchr(word, 'A') ? 1U << MATRIX_A : 0) | (strchr(word, 'B') ? 1U << MATRIX_B : 0);
    return true;
}

static bool read_layout(char *const *words, KernelSpec *spec)
{
    spec->given.transposed = words[TRANSPOSED];
    return read_operands("--transposed", words[TRANSPOSED], &spec->form.by_columns) &&
           read_operands("--shared", words[SHARED], &spec->form.shared);
}

static bool read_shapes(char *const *words, KernelSpec *spec)
{
    enum { MAX_MULTIPLE = 2048 };
    Shape *multiple = &spec->multiple;
    spec->given.multiple = words[MULTIPLE];
    if (!shape_parse(words[MULTIPLE] ? words[MULTIPLE] : "1", multiple) ||
        MAX(multiple->m, MAX(multiple->k, multiple->n)) > MAX_MULTIPLE)
        return refuse("--multiple", "a number from 1 to 2048, or three as in 16x1x16", words[MULTIPLE]);
    if (spec->square && (multiple->m != multiple->k || multiple->k != multiple->n))
        return refuse("--multiple", "one number when --square is given", words[MULTIPLE]);
    if (!words[ONLY_SHAPE])
        return true;
    if (!shape_parse(words[ONLY_SHAPE], &spec->only_shape))
        return refuse("--shape", "MxKxN, with sides from 1 to 2^24 and at most 2^28 elements in a matrix",
                      words[ONLY_SHAPE]);
    if (!spec_allows(spec, spec->only_shape))
        return refuse("--shape", "a shape that --square and --multiple allow", words[ONLY_SHAPE]);
    return true;
}

static bool has_kernel_for_flags(char *const *words, const KernelSpec *spec)
{
    bool describes_kernel = spec->form.by_columns || spec->zeroed || spec->uninitialized;
    for (int i = ARGS; i <= ARITHMETIC; i++)
        describes_kernel |= words[i] != NULL;
    if (!describes_kernel || words[KERNEL] || words[BINARY])
        return true;
    complain("these options describe a kernel; name it with --kernel or --binary");
    return false;
}

bool flags_parse(MatmulFlags *flags, Arena *arena, int argc, char **argv)
{
    char *words[WORD_COUNT] = {0};
    gboolean square = false, column_major = false, zeroed = false, uninitialized = false, oclgrind = true,
             sanitizer = true, timing = true;
    const GOptionArg text = G_OPTION_ARG_FILENAME, none = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        {"kernel", 0, 0, text, &words[KERNEL], "The kernel's source", "FILE[:NAME]"},
        {"binary", 0, 0, text, &words[BINARY], "A compiled kernel, such as an FPGA image", "FILE[:NAME]"},
        {"args", 0, 0, text, &words[ARGS],
         "For each parameter: A, B, C, A+OFFSET, image(A), image4(A), sampler, local(BYTES), EXPR or &EXPR",
         "LIST"},
        {"global", 0, 0, text, &words[GLOBAL], "The global size, as in 'roundup(N,16),roundup(M,16)'",
         "EXPRS"},
        {"local", 0, 0, text, &words[LOCAL], "The local size (default: the driver's choice)", "EXPRS"},
        {"loop", 0, 0, text, &words[LOOP], "Launch COUNT times, with NAME from 0 in the expressions",
         "NAME=COUNT"},
        {"build-options", 0, 0, text, &words[BUILD_OPTIONS], "Options for the kernel's compiler", "TEXT"},
        {"type", 0, 0, text, &words[TYPE], "float, double, half, int, int8 or uint8; or those of A, B and C",
         "TYPE"},
        {"arithmetic", 0, 0, text, &words[ARITHMETIC],
         "What matrices of half are multiplied in: half or float", "TYPE"},
        {"square", 0, 0, none, &square, "The kernel is meant for square matrices only"},
        {"multiple", 0, 0, text, &words[MULTIPLE], "It is meant for multiples of N only, or of MxKxN", "N"},
        {"column-major", 0, 0, none, &column_major, "The matrices are stored by columns"},
        {"transposed", 0, 0, text, &words[TRANSPOSED],
         "The operands that are stored transposed: A, B, 'A,B' or none", "LIST"},
        {"shared", 0, 0, text, &words[SHARED], "The operands that all products of a batch share", "LIST"},
        {"uninitialized", 0, 0, none, &uninitialized, "Where beta is 0, C may hold NaN, as BLAS allows"},
        {"zeroed", 0, 0, none, &zeroed, "The host clears C, and the kernel may add to it"},
        {"shape", 0, 0, text, &words[ONLY_SHAPE], "Check this shape alone", "MxKxN"},
        {"seed", 0, 0, text, &words[SEED], "Seed of the shapes and the data (default 1)", "N"},
        {"no-oclgrind", 0, G_OPTION_FLAG_REVERSE, none, &oclgrind,
         "Do not also run the kernel under Oclgrind"},
        {"no-sanitizer", 0, G_OPTION_FLAG_REVERSE, none, &sanitizer,
         "Do not also run the kernel with its accesses checked"},
        {"no-timing", 0, G_OPTION_FLAG_REVERSE, none, &timing, "Do not time a correct kernel"},
        {0},
    };
    bool parsed = options_parse(&flags->options, entries, SUMMARY, argc, argv);
    KernelSpec *spec = &flags->spec;
    *spec = (KernelSpec){.square = square,
                         .form.by_columns = column_major ? ALL_MATRICES : 0,
                         .zeroed = zeroed,
                         .uninitialized = uninitialized};
    flags->check = (CheckOptions){flags->options.timeout, oclgrind, sanitizer, timing};
    parsed = parsed && has_kernel_for_flags(words, spec) && read_data(words, spec) &&
             read_layout(words, spec) && read_shapes(words, spec) && read_launch(words, &spec->launch) &&
             read_kernel(arena, words, spec);
    for (int i = 0; i < WORD_COUNT; i++)
        g_free(words[i]);
    return parsed;
}
