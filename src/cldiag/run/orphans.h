// The processes that outlive the program.
#pragma once

#include <glib.h>

// From now on, each descendant that loses its parent becomes cldiag's child. Gives the children that cldiag
// has already, which the shell that it replaced may have left to it.
GHashTable *orphans_adopt(void);

// Gives the orphans a moment to end, and then names the others, as "'name' (process 12)".
GPtrArray *orphans_left(GHashTable *earlier);
