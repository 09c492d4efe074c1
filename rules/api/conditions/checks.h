// The checks that the table's rows name, and the questions that they share.
#pragma once

#include "rules/api/conditions/conditions.h"

#define SAY(...) arena_printf(q->ctx->arena, __VA_ARGS__)

// Unknown where the function has no such parameter, and for a 0 that the C++ bindings are only supposed to
// pass.
Value given(const Question *q, ApiRole role);
Number given_number(const Question *q, ApiRole role);
Number given_item(const Question *q, ApiRole role, uint32_t index);
const char *number_phrase(const Question *q, Number number);
// Whether the value is certainly none of the modes from `first` to `last`, nor one of an extension.
bool is_other_name(const Question *q, Number value, int64_t first, int64_t last);

// arguments.c: pointers, lists and constants
Check null_handle, null_argument, zero_argument, null_item, null_output, no_output, list_without_count,
    count_without_list, data_without_callback, bad_device_type, bad_query, bad_create_type, bad_image_type,
    bad_normalized, bad_addressing, bad_filter, repeats_unnormalized, bad_user_status, bad_callback_status,
    bad_exec_info, bad_exec_info_size, data_missing, native_arguments_disagree, native_places_disagree;
// properties.c: lists of properties, and flags
Check no_devices, repeated_property, foreign_property, bad_queue_flags, bad_sampler_property, bad_partition,
    pipe_has_properties, svm_flags_elsewhere, host_pointer_flags, atomics_without_fine_grain, bad_alignment;
// memory.c: buffers, images and SVM
Check not_image, not_pipe, is_pipe, short_row_pitch, bad_slice_pitch, pitches_differ, copy_overlaps,
    boxes_overlap, formats_differ, image_of_same_buffer, pixels_overrun_buffer, flat_image_has_slices,
    short_image_slices, slice_pitch_unasked, bad_image_array, bad_image_source, bad_new_slice_pitch,
    image_too_shallow, image_overruns_buffer, misaligned_fill, outside_svm;
// objects.c: the states of queues, programs, kernels and events
Check is_device_queue, not_device_queue, cannot_be_built, has_no_source, has_no_il, input_not_compiled,
    queries_unbuilt, too_many_kernels, no_such_parameter, takes_no_pointer, device_is_needed, not_built_in,
    not_user_event, status_set_before;
// failures.c: what a run's numbers show, where a more exact rule had too little to go on
Check too_little_room, too_large_buffer, bad_item_size, uneven_groups, too_large_group, argument_at_fault,
    unset_argument, not_mapped;
