// The types that a matrix can have, and their bytes.
#pragma once

#include "cldiag/matmul/launch/shape.h"

// The built-in kernels have the types before ELEMENT_HALF.
typedef enum {
    ELEMENT_FLOAT,
    ELEMENT_INT,
    ELEMENT_DOUBLE,
    ELEMENT_HALF,
    ELEMENT_INT8,
    ELEMENT_UINT8,
    ELEMENT_COUNT,
} Element;

typedef struct {
    const char *name;
    size_t size;
    bool is_floating;
    int digits; // the bits of its mantissa, or of its magnitude
} ElementInfo;

extern const ElementInfo elements[ELEMENT_COUNT];

typedef struct {
    Element of[MATRIX_COUNT];
    Element arithmetic; // what the products and sums may be rounded to
} Types;

// The bits of the nearest value.
guint64 element_encode(Element element, double value);
double element_decode(Element element, guint64 bits);

// The arithmetic is that of the narrowest floating type. Half counts only if the kernel `computes_in_half`.
Types types_make(Element a, Element b, Element c, bool computes_in_half);
// Whether a product of these types is one that can be checked.
bool types_are_supported(Types types);
// "float", "int8" or "half,half,float".
Quantity types_text(Types types);
bool types_parse(const char *text, Types *types);

// Numbers of 1, 2, 4 or 8 bytes, in the host's order.
static inline guint64 load_bits(const void *numbers, size_t size, size_t index)
{
    return size == 4   ? ((const guint32 *)numbers)[index]
           : size == 8 ? ((const guint64 *)numbers)[index]
           : size == 2 ? ((const guint16 *)numbers)[index]
                       : ((const guint8 *)numbers)[index];
}

static inline void store_bits(void *numbers, size_t size, size_t index, guint64 bits)
{
    if (size == 4)
        ((guint32 *)numbers)[index] = (guint32)bits;
    else if (size == 8)
        ((guint64 *)numbers)[index] = bits;
    else if (size == 2)
        ((guint16 *)numbers)[index] = (guint16)bits;
    else
        ((guint8 *)numbers)[index] = (guint8)bits;
}
