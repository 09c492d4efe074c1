// Sends the workspaces' findings to the editor, for each file whose findings or text have changed.
#pragma once

#include "cllint/lsp/workspace.h"

typedef struct Publisher Publisher;

Publisher *publisher_new(Editor *editor);
void publisher_free(Publisher *publisher);

void publish(Publisher *publisher, const GPtrArray *workspaces);
