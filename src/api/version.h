// Reads the version that a platform or a device reports.
#pragma once

// 120 for "OpenCL 1.2 and whatever follows"; 0 for any other form.
unsigned version_parse(const char *text);
