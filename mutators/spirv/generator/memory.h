// Memory, and all else through which a shader meets the world. Producers are as in values.h.
#pragma once

#include "mutators/spirv/generator/context.h"

enum { WR_IMAGE_EXTENT = 2, WR_RUNTIME_LENGTH = 4 };

// layout.c
typedef struct {
  uint32_t size, alignment;
  uint32_t stride; // Of an array's elements or a matrix's vectors.
} wr_gen_layout;

wr_gen_layout wr_gen_layout_of(const wr_gen *gen, uint32_t type, bool std140);
// Moves *end past a member of the type, and returns the member's offset.
uint32_t wr_gen_place_member(const wr_gen *gen, uint32_t type, bool std140, uint32_t *end);
// A twin of the type with offsets and strides.
uint32_t wr_gen_laid_out(wr_gen *gen, uint32_t type, bool std140);
// A new struct of members that are laid out already.
uint32_t wr_gen_laid_out_struct(wr_gen *gen, wr_words members, bool std140);

// buffers.c
// A new member of the buffer, or NULL where it cannot have one of that type.
wr_gen_place *wr_gen_buffer_place(wr_gen *gen, wr_gen_buffer_role role, uint32_t type);
// A place in scope, in a storage buffer of its own or one of an array of them; or NULL.
wr_gen_place *wr_gen_bound_place(wr_gen *gen, uint32_t type);
// Sometimes makes a storage buffer or storage image volatile or coherent.
void wr_gen_qualify(wr_gen *gen, uint32_t variable);
// The variable through which to reach the buffer this time.
uint32_t wr_gen_buffer_variable(wr_gen *gen, wr_gen_buffer *buffer, bool for_writing);
// The length of the input's runtime array, or one of its elements.
uint32_t wr_gen_runtime_array_value(wr_gen *gen, uint32_t type);
void wr_gen_decorate_binding(wr_gen *gen, uint32_t variable, uint32_t binding);
// Gives the variable the next free binding, and returns that.
uint32_t wr_gen_bind(wr_gen *gen, uint32_t variable, uint32_t descriptor_count);
void wr_gen_add_unused_buffer(wr_gen *gen);
void wr_gen_declare_buffers(wr_gen *gen);

// memory.c
uint32_t wr_gen_global_variable(wr_gen *gen, uint32_t storage, uint32_t type);
// An uninitialised Function variable, which is not in scope.
uint32_t wr_gen_local_variable(wr_gen *gen, uint32_t type);
// What a variable or other pointer points to, as a writable place that is not in scope.
wr_gen_place *wr_gen_variable_place(wr_gen *gen, uint32_t variable);
// The same, once a value is stored there, and in scope.
wr_gen_place *wr_gen_initialise(wr_gen *gen, uint32_t variable);
// A Function variable in scope.
wr_gen_place *wr_gen_new_local(wr_gen *gen, uint32_t type);
// The type without a layout, as values in scope have it.
uint32_t wr_gen_plain_type(wr_gen *gen, uint32_t type);
// A variable or buffer member of a kind that the features allow, in scope.
wr_gen_place *wr_gen_new_place(wr_gen *gen, uint32_t type);
// A writable place in scope, which may be new.
wr_gen_place *wr_gen_place_to_write(wr_gen *gen);
// A place in scope that contains `part`, or any for 0. NULL when there is none.
wr_gen_place *wr_gen_find_place(wr_gen *gen, uint32_t part, bool for_writing);
// A pointer to a part of the place, which is chosen as by wr_gen_path.
uint32_t wr_gen_pointer(wr_gen *gen, wr_gen_place *place, uint32_t part, bool for_writing);
uint32_t wr_gen_read(wr_gen *gen, uint32_t pointer);
// A value of the type, from a place that contains one.
uint32_t wr_gen_read_part(wr_gen *gen, wr_gen_place *place, uint32_t type);
// The value needs only the shape of what the pointer points to.
void wr_gen_write(wr_gen *gen, uint32_t pointer, uint32_t value);
// Writes any value to a part of the place, which is chosen as by wr_gen_path.
void wr_gen_store_into(wr_gen *gen, wr_gen_place *place, uint32_t part);
// Both point to one type, and the source is not in a physical storage buffer.
void wr_gen_copy_memory(wr_gen *gen, uint32_t target, uint32_t source);

uint32_t wr_gen_load(wr_gen *gen, uint32_t type);
// Statements return false, having done nothing, where they do not apply.
bool wr_gen_store(wr_gen *gen);
bool wr_gen_update(wr_gen *gen);

// copies.c
bool wr_gen_copy(wr_gen *gen);

// hazards.c
// Reads a place, overwrites it in one of many ways, and uses the old value. It starts blocks.
bool wr_gen_hazard(wr_gen *gen);

// pointers.c
uint32_t wr_gen_load_through_choice(wr_gen *gen, uint32_t type);
// Places in scope, or NULL for a type that does not fit: one of two elements of an array, and the
// contents of a physical storage buffer.
wr_gen_place *wr_gen_chosen_place(wr_gen *gen, uint32_t type);
wr_gen_place *wr_gen_addressed_place(wr_gen *gen, uint32_t type);

// ports.c
uint32_t wr_gen_input(wr_gen *gen, uint32_t type);
// The type of an array of descriptors. Its length may be specialised, or be left to the run.
uint32_t wr_gen_descriptor_array(wr_gen *gen, uint32_t element, uint32_t length);
uint32_t wr_gen_descriptor_index(wr_gen *gen, uint32_t length);
uint32_t wr_gen_descriptor_load(wr_gen *gen, uint32_t type);
// The one variable for a built-in.
uint32_t wr_gen_built_in_variable(wr_gen *gen, uint32_t built_in, uint32_t storage, uint32_t type);
// A new floating-point or integer input of the stage.
uint32_t wr_gen_location_variable(wr_gen *gen, uint32_t type);
void wr_gen_output(wr_gen *gen, uint32_t value);
// Outputs the unused values and the written places that came into scope after `mark`.
void wr_gen_flush(wr_gen *gen, const wr_gen_scope *mark);
// The same for the global variables that were written.
void wr_gen_flush_globals(wr_gen *gen);

// data.c
// Data for each of the module's ports.
wr_input *wr_gen_case_input(wr_gen *gen);

// images.c
// A combined image and sampler, which may be passed to a function.
uint32_t wr_gen_texture_type(wr_gen *gen);
uint32_t wr_gen_texture(wr_gen *gen);
// As glslang passes one: by a pointer to its variable.
uint32_t wr_gen_texture_pointer_type(wr_gen *gen);
uint32_t wr_gen_texture_pointer(wr_gen *gen);
uint32_t wr_gen_image_value(wr_gen *gen, uint32_t type);
bool wr_gen_image_read(wr_gen *gen);
bool wr_gen_image_write(wr_gen *gen);

// image_forms.c
bool wr_gen_other_image(wr_gen *gen);

// intrinsics.c
uint32_t wr_gen_atomic(wr_gen *gen, uint32_t type);
bool wr_gen_barrier(wr_gen *gen);
uint32_t wr_gen_subgroup_value(wr_gen *gen, uint32_t type);
uint32_t wr_gen_amd_value(wr_gen *gen, uint32_t type);
void wr_gen_require_demotion(wr_gen *gen);
uint32_t wr_gen_fragment_value(wr_gen *gen, uint32_t type);
