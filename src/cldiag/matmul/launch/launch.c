// Reads and evaluates --args, --global, --local and --loop.
#include "cldiag/matmul/launch/launch.h"

#include "cldiag/matmul/launch/expression.h"

#include <string.h>

// The variables are the dimensions, the counter of --loop and the parameters, in that order.
enum { COUNTER = DIM_COUNT, FIRST_PARAM };

// No expression can spell this name.
static const char HIDDEN[] = "#";

typedef struct {
    Variable variables[FIRST_PARAM + PARAM_COUNT + 1];
    const Form *form;
    const char *flag, *text, *next;
    unsigned used;
    char *error;
} Scanner;

static void fail(Scanner *scanner, const char *problem)
{
    if (scanner->error)
        return;
    g_autofree char *place = *scanner->next ? g_strdup_printf("'%s'", scanner->next) : g_strdup("the end");
    scanner->error = g_strdup_printf("%s '%s': %s, at %s", scanner->flag, scanner->text, problem, place);
}

static bool take(Scanner *scanner, const char *word)
{
    scanner->next += strspn(scanner->next, " \t\r\n");
    bool found = !scanner->error && g_str_has_prefix(scanner->next, word);
    scanner->next += found ? strlen(word) : 0;
    return found;
}

// Says whether the flag was given.
static bool begin(Scanner *scanner, const char *flag, const char *text)
{
    scanner->flag = flag;
    scanner->text = scanner->next = text;
    return *text && !scanner->error;
}

static bool has_next_item(Scanner *scanner)
{
    if (take(scanner, ","))
        return true;
    if (*scanner->next)
        fail(scanner, "expected an operator or a comma");
    return false;
}

static int64_t read_value(Scanner *scanner)
{
    Evaluation result = expression_evaluate(scanner->next, scanner->variables);
    scanner->next += result.end;
    scanner->used |= result.used;
    if (result.error)
        fail(scanner, result.error);
    return result.value;
}

static int64_t read_size(Scanner *scanner)
{
    int64_t value = read_value(scanner);
    if (value < 0 || value > G_MAXINT)
        fail(scanner, "a size must be from 0 to 2147483647");
    return value;
}

static bool take_matrix(Scanner *scanner, Matrix *matrix)
{
    for (*matrix = 0; *matrix < MATRIX_COUNT; ++*matrix)
        if (take(scanner, (char[]){matrix_letter(*matrix), 0}))
            return true;
    return false;
}

// Alpha and beta are real, and so stand only by themselves.
static Argument read_number(Scanner *scanner, ArgumentKind kind)
{
    for (Param param = PARAM_ALPHA; param <= PARAM_BETA; param++)
        if (take(scanner, param_name(param))) {
            scanner->used |= 1U << (FIRST_PARAM + param);
            double steps = FACTOR_STEPS * form_value(scanner->form, SHAPE(1, 1, 1), param);
            return (Argument){kind, .value = (int64_t)steps, .is_factor = true};
        }
    return (Argument){kind, .value = read_value(scanner)};
}

static Argument read_argument(Scanner *scanner)
{
    Matrix matrix;
    if (take_matrix(scanner, &matrix))
        return (Argument){ARGUMENT_MATRIX, matrix, take(scanner, "+") ? read_size(scanner) : 0};
    const int pixel = take(scanner, "image4(") ? 4 : take(scanner, "image(");
    if (pixel && take_matrix(scanner, &matrix) && take(scanner, ")"))
        return (Argument){ARGUMENT_IMAGE, matrix, pixel};
    if (pixel)
        fail(scanner, "expected A, B or C, and then ')'");
    if (take(scanner, "sampler"))
        return (Argument){ARGUMENT_SAMPLER};
    if (take(scanner, "local"))
        return (Argument){ARGUMENT_LOCAL, .value = read_size(scanner)};
    return read_number(scanner, take(scanner, "&") ? ARGUMENT_BOXED : ARGUMENT_VALUE);
}

static void read_arguments(Scanner *scanner, Dispatch *dispatch)
{
    do {
        const unsigned used_before = scanner->used;
        const int start = (int)(scanner->next - scanner->text);
        scanner->used = 0;
        Argument argument = read_argument(scanner);
        argument.is_constant = !scanner->used;
        argument.uses_counter = scanner->used >> COUNTER & 1;
        argument.params = scanner->used >> FIRST_PARAM;
        argument.start = start;
        argument.end = (int)(scanner->next - scanner->text);
        scanner->used |= used_before;
        if (dispatch->argument_count == MAX_ARGUMENTS)
            fail(scanner, "more than 64 arguments");
        else
            dispatch->arguments[dispatch->argument_count++] = argument;
    } while (has_next_item(scanner));
}

static void read_range(Scanner *scanner, NdRange *range)
{
    do {
        if (range->count == G_N_ELEMENTS(range->size))
            fail(scanner, "more than three dimensions");
        else
            range->size[range->count++] = read_size(scanner);
    } while (has_next_item(scanner));
}

// Reads "NAME=COUNT", and gives the name.
static char *read_loop(Scanner *scanner, Dispatch *dispatch)
{
    char *name = g_strndup(scanner->next, strspn(scanner->next, G_CSET_a_2_z G_CSET_DIGITS "_"));
    if (!g_ascii_islower(*name) || !take(scanner, name) || !take(scanner, "="))
        fail(scanner, "expected a name in lower case and a count, as in 'p=ceildiv(M,16)'");
    dispatch->launch_count = read_size(scanner);
    if (has_next_item(scanner) || dispatch->launch_count > MAX_LAUNCHES)
        fail(scanner, "expected one count, of at most 1048576");
    return name;
}

char *launch_resolve(const LaunchFlags *launch, Shape shape, const Form *form, int64_t index,
                     Dispatch *dispatch)
{
    *dispatch = (Dispatch){.launch_count = 1};
    Scanner scanner = {{{"M", shape.m}, {"K", shape.k}, {"N", shape.n}, {HIDDEN}}, form};
    for (Param param = 0; param < PARAM_COUNT; param++)
        scanner.variables[FIRST_PARAM + param] =
            (Variable){param == PARAM_ALPHA || param == PARAM_BETA ? HIDDEN : param_name(param),
                       (int64_t)form_value(form, shape, param)};
    g_autofree char *counter = begin(&scanner, "--loop", launch->loop) ? read_loop(&scanner, dispatch) : NULL;
    scanner.variables[COUNTER] = (Variable){counter ? counter : HIDDEN, index};

    const unsigned dims = (1U << DIM_COUNT) - 1, in_loop = scanner.used;
    scanner.used = 0;
    if (begin(&scanner, "--local", launch->local))
        read_range(&scanner, &dispatch->local);
    dispatch->dims_in_local = scanner.used & dims;
    if (begin(&scanner, "--global", launch->global))
        read_range(&scanner, &dispatch->global);
    if (begin(&scanner, "--args", launch->args))
        read_arguments(&scanner, dispatch);
    dispatch->dims_used = (scanner.used | in_loop) & dims;
    dispatch->params = (scanner.used | in_loop) >> FIRST_PARAM;

    int global = dispatch->global.count, local = dispatch->local.count;
    if (!scanner.error && global && local && global != local)
        return g_strdup_printf("--global has %d dimensions, but --local has %d", global, local);
    return scanner.error;
}

static const Shape USUAL_SHAPE = {{1024, 1024, 1024}};

char *launch_mistake(const LaunchFlags *launch)
{
    return launch_resolve(launch, USUAL_SHAPE, &(Form){0}, 0, &(Dispatch){0});
}

Dispatch launch_example(const LaunchFlags *launch)
{
    Dispatch dispatch;
    g_free(launch_resolve(launch, USUAL_SHAPE, &(Form){0}, 0, &dispatch));
    return dispatch;
}

size_t range_items(NdRange range)
{
    size_t items = 1;
    for (int i = 0; i < range.count; i++)
        if (!g_size_checked_mul(&items, items, range.size[i]))
            return SIZE_MAX;
    return items;
}
