// The specification's tables of image formats.
#include "rules/arguments/channels.h"

#include <CL/cl.h>

#define NAMED(constant) constant, #constant

static const ChannelOrder orders[] = {
    {NAMED(CL_R), 1},     {NAMED(CL_A), 1},     {NAMED(CL_INTENSITY), 1}, {NAMED(CL_LUMINANCE), 1},
    {NAMED(CL_DEPTH), 1}, {NAMED(CL_RG), 2},    {NAMED(CL_RA), 2},        {NAMED(CL_Rx), 2},
    {NAMED(CL_RGB), 3},   {NAMED(CL_RGx), 3},   {NAMED(CL_sRGB), 3},      {NAMED(CL_RGBA), 4},
    {NAMED(CL_BGRA), 4},  {NAMED(CL_ARGB), 4},  {NAMED(CL_ABGR), 4},      {NAMED(CL_RGBx), 4},
    {NAMED(CL_sRGBx), 4}, {NAMED(CL_sRGBA), 4}, {NAMED(CL_sBGRA), 4},
};

static const ChannelType types[] = {
    {NAMED(CL_SNORM_INT8), 1, TEXEL_FLOAT},
    {NAMED(CL_SNORM_INT16), 2, TEXEL_FLOAT},
    {NAMED(CL_UNORM_INT8), 1, TEXEL_FLOAT},
    {NAMED(CL_UNORM_INT16), 2, TEXEL_FLOAT},
    {NAMED(CL_HALF_FLOAT), 2, TEXEL_FLOAT},
    {NAMED(CL_FLOAT), 4, TEXEL_FLOAT},
    {NAMED(CL_SIGNED_INT8), 1, TEXEL_INT},
    {NAMED(CL_SIGNED_INT16), 2, TEXEL_INT},
    {NAMED(CL_SIGNED_INT32), 4, TEXEL_INT},
    {NAMED(CL_UNSIGNED_INT8), 1, TEXEL_UINT},
    {NAMED(CL_UNSIGNED_INT16), 2, TEXEL_UINT},
    {NAMED(CL_UNSIGNED_INT32), 4, TEXEL_UINT},
    {NAMED(CL_UNORM_SHORT_565), 2, TEXEL_FLOAT, true},
    {NAMED(CL_UNORM_SHORT_555), 2, TEXEL_FLOAT, true},
    {NAMED(CL_UNORM_INT_101010), 4, TEXEL_FLOAT, true},
    {NAMED(CL_UNORM_INT_101010_2), 4, TEXEL_FLOAT, true},
};

const ChannelOrder *channel_order(uint32_t value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i].value == value)
            return &orders[i];
    return NULL;
}

const ChannelType *channel_type(uint32_t value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].value == value)
            return &types[i];
    return NULL;
}

bool channels_combine(const ChannelOrder *order, const ChannelType *type)
{
    if (type->value == CL_UNORM_INT_101010_2)
        return order->value == CL_RGBA;
    if (type->is_packed || order->value == CL_RGB || order->value == CL_RGBx)
        return type->is_packed && (order->value == CL_RGB || order->value == CL_RGBx);
    return (order->value != CL_INTENSITY && order->value != CL_LUMINANCE) || type->texel == TEXEL_FLOAT;
}

uint32_t pixel_size(uint32_t order, uint32_t type)
{
    const ChannelOrder *known_order = channel_order(order);
    const ChannelType *known_type = channel_type(type);
    if (!known_order || !known_type)
        return 0;
    return known_type->size * (known_type->is_packed ? 1 : known_order->channels);
}
