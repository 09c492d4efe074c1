// The channel orders and channel types of core OpenCL.
#pragma once

#include "kernel/body/usage.h"

typedef struct {
    uint32_t value;
    const char *name;
    uint32_t channels;
} ChannelOrder;

typedef struct {
    uint32_t value;
    const char *name;
    uint32_t size; // of a channel; where it is packed, of the pixel
    TexelKind texel;
    bool is_packed;
} ChannelType;

// NULL for any other value, which may be an extension's.
const ChannelOrder *channel_order(uint32_t value);
const ChannelType *channel_type(uint32_t value);

bool channels_combine(const ChannelOrder *order, const ChannelType *type);
// 0 where unknown.
uint32_t pixel_size(uint32_t order, uint32_t type);
