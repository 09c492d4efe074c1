// A fork of the server that runs the command's own pass over the unsaved text, and answers requests from its
// result. It keeps the parser's workers between passes, and can be killed at any moment.
//
// A job is a request of the protocol, or a check: {documents, paths, focus, watch}. The outcome of a check
// has
//   findings  by file, its diagnostics
//   errors    how many the compiler found in the host files
//   summary   what the command would say on standard error
//   trouble   why an open document was not checked, if one was not
//   hints     a hash of what the inlay hints say
//   hosts     by open document, the other files that set or launch its kernels
// In a large project, an outcome with `focus` comes first, whose findings are a first look at those files.
// At any time it may send {progress: TEXT}, or {again: true} to ask for another check.
#pragma once

#include "cllint/lsp/editor.h"

// Until the socket closes. Gives the exit status.
int analyser_run(Editor *editor, const char *folder, int socket, int watcher);
