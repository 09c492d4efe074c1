// What a pass knows of a place in the host's code.
#pragma once

#include "cllint/lsp/features.h"

// The KernelSites of the innermost argument or call there.
GPtrArray *sites_at(const Pass *pass, Span place);
GPtrArray *annotations_at(const Pass *pass, AnnotationKind kind, Span place);

// "int width", for a site whose parameter is known.
const char *site_label(Arena *arena, const KernelSite *site);
