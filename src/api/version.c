// The specification fixes the form of CL_PLATFORM_VERSION and CL_DEVICE_VERSION up to the minor version.
#include "api/version.h"

#include <glib.h>
#include <string.h>

unsigned version_parse(const char *text)
{
    if (!g_pattern_match_simple("OpenCL ?.?*", text))
        return 0;
    const char *digits = text + strlen("OpenCL ");
    int major = g_ascii_digit_value(digits[0]), minor = g_ascii_digit_value(digits[2]);
    return major < 0 || minor < 0 ? 0 : major * 100 + minor * 10;
}
