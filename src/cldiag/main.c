// cldiag: picks the mode, and hands the command line to it.
#include "cldiag/modes.h"
#include "cldiag/options.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *flag;
    ExitStatus (*main)(int argc, char **argv);
    const char *summary;
} Mode;

static const Mode modes[] = {
    {"--zero-copy", zero_copy_main,
     "Prove which buffers share memory with each device, and print the code to use"},
    {"--run", run_main, "Run a program, and check its OpenCL calls"},
    {"--matmul", matmul_main, "Find out why a matrix multiplication is wrong, or slow"},
    {"--list-devices", list_devices_main, "List the devices, with the numbers that --device takes"},
};

static ExitStatus print_help(void)
{
    puts("Usage: cldiag MODE [OPTION...]\n\nAsks OpenCL devices what they really do.\n\nModes:");
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        printf("  %-16s%s\n", modes[i].flag, modes[i].summary);
    puts("\n'cldiag MODE --help' lists the options of a mode, and 'cldiag --version' prints the version.\n"
         "The exit status is 0 when nothing fails, 1 on findings, and 2 when the job could not be done.");
    return EXIT_CLEAN;
}

// The position of a flag, or 0. What follows "--" or "--run" may be another program's.
static int find_flag(char **argv, const char *flag)
{
    for (int i = 1; argv[i] && strcmp(argv[i], "--") != 0 && strcmp(argv[i - 1], "--run") != 0; i++)
        if (strcmp(argv[i], flag) == 0)
            return i;
    return 0;
}

static ExitStatus start(const Mode *mode, int argc, char **argv)
{
    int position = find_flag(argv, mode->flag);
    memmove(&argv[position], &argv[position + 1], (argc - position) * sizeof *argv);
    g_autofree char *name = g_strconcat("cldiag ", mode->flag, NULL);
    g_set_prgname(name);
    return mode->main(argc - 1, argv);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, ""); // numbers keep their decimal point in every locale
    g_set_prgname("cldiag");

    if (find_flag(argv, "--version")) {
        puts("cldiag " CLLINT_VERSION);
        return EXIT_CLEAN;
    }
    const Mode *chosen = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (!find_flag(argv, modes[i].flag))
            continue;
        if (chosen)
            return complain("%s and %s cannot be used together", chosen->flag, modes[i].flag);
        chosen = &modes[i];
    }
    if (chosen)
        return start(chosen, argc, argv);
    if (find_flag(argv, "--help") || find_flag(argv, "-h"))
        return print_help();
    return complain("choose a mode, such as --zero-copy; 'cldiag --help' lists them");
}
