// Converts numbers to and from each type of element, and reads and writes --type.
#include "cldiag/matmul/launch/element.h"

#include <float.h>
#include <math.h>

const ElementInfo elements[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT] = {"float", 4, true, FLT_MANT_DIG},
    [ELEMENT_INT] = {"int", 4, false, 31},
    [ELEMENT_DOUBLE] = {"double", 8, true, DBL_MANT_DIG},
    [ELEMENT_HALF] = {"half", 2, true, 11},
    [ELEMENT_INT8] = {"int8", 1, false, 7},
    [ELEMENT_UINT8] = {"uint8", 1, false, 8},
};

typedef union {
    float as_float;
    double as_double;
    guint32 bits32;
    guint64 bits64;
} Number;

// Not every compiler has _Float16. The value is finite, and in range.
static guint64 half_encode(double value)
{
    int exponent;
    frexp(MAX(fabs(value), 0x1p-14), &exponent);
    guint64 steps = (guint64)rint(ldexp(fabs(value), 11 - exponent));
    return (value < 0 ? 0x8000 : 0) | (((guint64)(exponent + 13) << 10) + steps);
}

static double half_decode(guint64 bits)
{
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                                      : ldexp(fraction + (exponent ? 1024 : 0), MAX(exponent, 1) - 25);
    return bits & 0x8000 ? -magnitude : magnitude;
}

guint64 element_encode(Element element, double value)
{
    switch (element) {
    case ELEMENT_FLOAT:
        return (Number){.as_float = (float)value}.bits32;
    case ELEMENT_DOUBLE:
        return (Number){.as_double = value}.bits64;
    case ELEMENT_HALF:
        return half_encode(value);
    default:
        return (guint32)(gint32)value & (element == ELEMENT_INT ? G_MAXUINT32 : G_MAXUINT8);
    }
}

double element_decode(Element element, guint64 bits)
{
    switch (element) {
    case ELEMENT_FLOAT:
        return (Number){.bits32 = (guint32)bits}.as_float;
    case ELEMENT_DOUBLE:
        return (Number){.bits64 = bits}.as_double;
    case ELEMENT_HALF:
        return half_decode(bits);
    case ELEMENT_INT8:
        return (gint8)bits;
    default:
        return (gint32)bits;
    }
}

Types types_make(Element a, Element b, Element c, bool computes_in_half)
{
    Types types = {{a, b, c}, elements[c].is_floating ? ELEMENT_DOUBLE : c};
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        Element element =
            types.of[matrix] == ELEMENT_HALF && !computes_in_half ? ELEMENT_FLOAT : types.of[matrix];
        if (elements[element].is_floating && elements[element].digits < elements[types.arithmetic].digits)
            types.arithmetic = element;
    }
    return types;
}

bool types_are_supported(Types types)
{
    for (Matrix matrix = MATRIX_A; matrix <= MATRIX_B; matrix++)
        if (elements[types.of[matrix]].is_floating != elements[types.of[MATRIX_C]].is_floating)
            return false;
    return elements[types.of[MATRIX_C]].size > 1;
}

// Bytes are summed into an int.
static Element usual_result(Element operand)
{
    return elements[operand].size == 1 ? ELEMENT_INT : operand;
}

Quantity types_text(Types types)
{
    const Element a = types.of[MATRIX_A], b = types.of[MATRIX_B], c = types.of[MATRIX_C];
    Quantity result;
    if (a == b && c == usual_result(a))
        g_strlcpy(result.text, elements[a].name, sizeof result.text);
    else
        g_snprintf(result.text, sizeof result.text, "%s,%s,%s", elements[a].name, elements[b].name,
                   elements[c].name);
    return result;
}

bool types_parse(const char *text, Types *types)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    const guint count = g_strv_length(names);
    Element of[MATRIX_COUNT] = {0};
    if (count != 1 && count != MATRIX_COUNT)
        return false;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        while (!g_str_equal(names[matrix % count], elements[of[matrix]].name))
            if (++of[matrix] == ELEMENT_COUNT)
                return false;
    *types =
        types_make(of[MATRIX_A], of[MATRIX_B], count == 1 ? usual_result(of[MATRIX_A]) : of[MATRIX_C], false);
    return types_are_supported(*types);
}
