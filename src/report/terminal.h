// Talking to a person: text that is safe to show, colour, a progress line and failure messages.
#pragma once

#include "base/exit_status.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// Text from a file, a path or a driver, made harmless: control characters other than the tab, characters that
// reorder a line, and bytes that are not UTF-8 are spelt out, as in "\x1b". A length of -1 ends at the NUL.
void append_printable(GString *out, const char *text, gssize length);
char *printable(const char *text);
// For text that is meant to have several lines, such as a build log. All but the first are indented.
void append_lines(GString *out, const char *text, int indent);

// Escape sequences, or empty strings where colour is not wanted.
typedef struct {
    const char *red, *yellow, *green, *blue, *cyan, *bold, *reset;
} Palette;

// Colour on a terminal or with FORCE_COLOR, and never with NO_COLOR.
const Palette *palette_for(FILE *stream);

// One line on standard error that each call replaces. Nothing is shown unless that is a terminal.
void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);

// Prints "TOOL: message" on standard error, made printable, and returns EXIT_TROUBLE. It is one line, unless
// the format itself has several.
ExitStatus complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

// From now on, progress and complaints go to `listen`, on the thread that makes them.
typedef void TerminalHook(const char *text, bool is_progress, void *data);
void terminal_redirect(TerminalHook *listen, void *data);
