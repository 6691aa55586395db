// Types, constants and expressions. A producer returns a new value of the type, or 0 without
// emitting anything when it cannot make one.
#pragma once

#include "mutators/spirv/generator/context.h"

// types.c
// Picks the few scalar types that this module computes with.
void wr_gen_choose_types(wr_gen *gen);
uint32_t wr_gen_any_type(wr_gen *gen);
// An integer or float, or a vector of them.
uint32_t wr_gen_numeric_type(wr_gen *gen);
// A scalar. Built-ins bring floats into a module that chose none.
uint32_t wr_gen_any_float_type(wr_gen *gen);
uint32_t wr_gen_aggregate_type(wr_gen *gen);
uint32_t wr_gen_array_type(wr_gen *gen, uint32_t element, uint32_t length);
// A composite with the type among its elements, or 0.
uint32_t wr_gen_container_type(wr_gen *gen, uint32_t element);
// Another id for an array or struct type; any other type is its own twin.
uint32_t wr_gen_twin_type(wr_gen *gen, uint32_t type);
uint32_t wr_gen_matrix_type(wr_gen *gen, uint32_t column, uint32_t count);
// Unsigned in a kernel, which has no other integers.
uint32_t wr_gen_integer_type(wr_gen *gen, uint32_t width, bool is_signed, uint32_t count);
uint32_t wr_gen_float_type(wr_gen *gen, uint32_t width, uint32_t count);
// A scalar: b for a Boolean, u, i and l for integers, f and d for floats. A digit makes that a
// vector, x and a digit a matrix, and [ and a digit an array: "f3x4", "u[1".
uint32_t wr_gen_type_from_letters(wr_gen *gen, const char *letters);
// The scalar, in as many components as `shape` has.
uint32_t wr_gen_shaped_like(wr_gen *gen, uint32_t scalar, uint32_t shape);
// Whether an instruction may take its operands as signed although their type is not, or the
// reverse.
static inline bool wr_gen_ignores_signs(const wr_gen *gen) {
  return WR_HAS(gen, MIXED_SIGNS) || WR_HAS(gen, KERNEL) || gen->site.dead;
}
// The integer type, or with MIXED_SIGNS sometimes that of the other signedness.
uint32_t wr_gen_either_sign(wr_gen *gen, uint32_t type);
bool wr_gen_is_aggregate(const wr_gen *gen, uint32_t type);
bool wr_gen_is_vector(const wr_gen *gen, uint32_t type);
// Whether they are equal but for their ids and layouts.
bool wr_gen_same_shape(const wr_gen *gen, uint32_t first, uint32_t second);
// Whether the type, or a part of it, has that shape.
bool wr_gen_contains(const wr_gen *gen, uint32_t type, uint32_t part);
// The scalars and vectors in it.
uint32_t wr_gen_leaf_count(const wr_gen *gen, uint32_t type);

// constants.c
uint64_t wr_gen_integer_bits(wr_gen *gen, uint32_t width);
// A small dyadic number.
double wr_gen_small_float(wr_gen *gen);
// One of everyday size that needs all its bits, so that nearly every operation on it rounds.
double wr_gen_dense_float(wr_gen *gen);
uint32_t wr_gen_constant(wr_gen *gen, uint32_t type);
// It may be a twin, or for zeros a null constant.
uint32_t wr_gen_constant_of_bits(wr_gen *gen, uint32_t type, uint64_t bits);
// An integer constant whose components are (random bits & keep) | set.
uint32_t wr_gen_masked_constant(wr_gen *gen, uint32_t type, uint64_t keep, uint64_t set);
// The number in every component.
uint32_t wr_gen_float_constant(wr_gen *gen, uint32_t type, double number);
uint32_t wr_gen_constant_composite(wr_gen *gen, uint32_t type, wr_words parts);
uint32_t wr_gen_undefined(wr_gen *gen, uint32_t type);
// A value that nothing will look at: it may be undefined.
uint32_t wr_gen_filler(wr_gen *gen, uint32_t type);

// spec_constants.c
uint32_t wr_gen_spec_constant(wr_gen *gen, uint32_t type);
// A scalar integer that is (a specialisation constant & mask) + least.
uint32_t wr_gen_spec_number(wr_gen *gen, uint32_t type, uint64_t mask, uint64_t least);

// odd_types.c: a value goes into a type that nothing else in the module has, and comes out again.
// An array that is long, or whose length is specialised.
uint32_t wr_gen_through_odd_array(wr_gen *gen, uint32_t type);
// A vector of more than four components.
uint32_t wr_gen_through_long_vector(wr_gen *gen, uint32_t type);
// The composite passes through a variable, where access chains read or replace some of its first
// `count` elements.
uint32_t wr_gen_edit_in_variable(wr_gen *gen, uint32_t composite, uint32_t element, uint32_t count);
// These are statements: bfloat16 and the 8-bit floats, and cooperative.c.
bool wr_gen_encoded_float(wr_gen *gen);
bool wr_gen_cooperative_matrices(wr_gen *gen);

// values.c
// Never fails.
uint32_t wr_gen_value(wr_gen *gen, uint32_t type);
// A new value where any producer can make one.
uint32_t wr_gen_fresh_value(wr_gen *gen, uint32_t type);
// A value that is not rough.
uint32_t wr_gen_exact_value(wr_gen *gen, uint32_t type);
// An integer that is (any value & keep) | set.
uint32_t wr_gen_masked_value(wr_gen *gen, uint32_t type, uint64_t keep, uint64_t set);
// A value of each type.
wr_words wr_gen_values(wr_gen *gen, wr_words types);
// OpSelect, or 0 where this version has none for the type.
uint32_t wr_gen_selection(wr_gen *gen, uint32_t type, bool of_constants);
// A constant of any integer type, for an access chain.
uint32_t wr_gen_member_index(wr_gen *gen, uint32_t member);
// A scalar integer below the limit, from a loop's counter where that fits.
uint32_t wr_gen_index(wr_gen *gen, uint32_t limit);
uint32_t wr_gen_condition(wr_gen *gen);
uint32_t wr_gen_counter_value(wr_gen *gen, const wr_gen_counter *loop);
// A value of the same type that depends on both, where the type has arithmetic; else `second`.
uint32_t wr_gen_combine(wr_gen *gen, uint32_t first, uint32_t second);

// detours.c
uint32_t wr_gen_detoured_value(wr_gen *gen, uint32_t type);
// A copy of the value, which may be of any type that a variable can hold.
uint32_t wr_gen_detour(wr_gen *gen, uint32_t value);
// These return their argument or a copy of it: a variable pointer or an address, and an image, a
// sampler or a logical pointer.
uint32_t wr_gen_detoured_pointer(wr_gen *gen, uint32_t pointer);
uint32_t wr_gen_detoured_resource(wr_gen *gen, uint32_t resource);

// operations.c
uint32_t wr_gen_operation(wr_gen *gen, uint32_t type);

// chains.c: statements that give folding its work.
// Two or three related operations in a row, on a value that is not constant.
bool wr_gen_chain(wr_gen *gen);
// The same on a float from outside, whose bits are certain, and straight to an output. With
// NoContraction, the result shows the order of its roundings.
bool wr_gen_rounding_chain(wr_gen *gen);
// An operation on the results of two others, which are often alike or share an operand.
bool wr_gen_tree(wr_gen *gen);
// A few operations of any kind on constants alone, most of them at an edge of their type.
bool wr_gen_constant_operations(wr_gen *gen);

// identities.c: many small expressions on the same few values, and all of them to outputs.
void wr_gen_identities(wr_gen *gen);

// wrapping.c
// A statement: integer arithmetic with NoSignedWrap and NoUnsignedWrap where they hold.
bool wr_gen_unwrapped_arithmetic(wr_gen *gen);

// narrow.c
// A statement: a value passes through a type that may be only for storage.
bool wr_gen_narrow_storage(wr_gen *gen);
// Whether it is such a type, whose values nothing else may use.
bool wr_gen_is_only_stored(const wr_gen *gen, uint32_t type);

// conversions.c
uint32_t wr_gen_conversion(wr_gen *gen, uint32_t type);
uint32_t wr_gen_bitcast(wr_gen *gen, uint32_t type);
uint32_t wr_gen_packing(wr_gen *gen, uint32_t type);
// An integer as another integer type with as many components.
uint32_t wr_gen_convert_integer(wr_gen *gen, uint32_t value, uint32_t type);
// A float that depends on the input and is exact whatever that is.
uint32_t wr_gen_float_from_integer(wr_gen *gen, uint32_t type);

// algebra.c
uint32_t wr_gen_matrix_operation(wr_gen *gen, uint32_t type);
uint32_t wr_gen_reduction(wr_gen *gen, uint32_t type);
uint32_t wr_gen_paired_result(wr_gen *gen, uint32_t type);

// composites.c
uint32_t wr_gen_construct(wr_gen *gen, uint32_t type);
uint32_t wr_gen_insert(wr_gen *gen, uint32_t type);
// Replaces a part of the composite.
uint32_t wr_gen_insert_into(wr_gen *gen, uint32_t base);
uint32_t wr_gen_insert_all(wr_gen *gen, uint32_t type);
uint32_t wr_gen_extract(wr_gen *gen, uint32_t type);
uint32_t wr_gen_wrap_and_extract(wr_gen *gen, uint32_t type);
uint32_t wr_gen_shuffle(wr_gen *gen, uint32_t type);
uint32_t wr_gen_copy_of_twin(wr_gen *gen, uint32_t type);
// The value as another type of the same shape.
uint32_t wr_gen_rebuild(wr_gen *gen, uint32_t value, uint32_t type);
// Appends the indices of a part that has the shape of `wanted`, which the type must contain, or of
// any part for 0. Returns the part's type.
uint32_t wr_gen_path(wr_gen *gen, uint32_t type, uint32_t wanted, wr_words *indices);
