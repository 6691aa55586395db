// Pointers, and the steps of an access chain.
#include "core/refinement/proof/execution/invocation.h"
#include "core/spirv/types.h"

static bool is_physical(const wr_reference *reference) {
  return reference->area && reference->area->storage_class == SpvStorageClassPhysicalStorageBuffer;
}

const wr_datum *wr_reference_datum(wr_symbolic_run *run, wr_reference reference) {
  wr_datum *datum = wr_datum_create(run, is_physical(&reference));
  wr_terms_charge(run->terms, 8);
  datum->pointer = wr_arena_copy(run->arena, &reference, sizeof reference);
  if (datum->count) datum->leaves[0] = wr_symbolic_defined(reference.offset);
  return datum;
}

static wr_reference from_address(wr_symbolic_run *run, uint32_t id) {
  wr_area area = {
      .title = "a physical buffer", SpvStorageClassPhysicalStorageBuffer, .has_layout = true};
  return (wr_reference){wr_shape_of(run, wr_type_pointee(run->module, wr_type_of(run->module, id))),
                        wr_term_truth(run->terms, false),
                        .area = wr_area_named(run, area.storage_class, area),
                        .element = wr_word_term(run, 0), .offset = wr_index_of(run, id)};
}

wr_reference wr_reference_of(wr_symbolic_run *run, uint32_t id) {
  const wr_datum *datum = wr_datum_of(run, id);
  wr_reference reference = datum->pointer ? *datum->pointer : from_address(run, id);
  reference.marks.flags |= wr_marks_of(run, id, WR_NO_MEMBER).flags & WR_MARK_NON_UNIFORM;
  return reference;
}

static uint32_t layout_value(wr_symbolic_run *run, uint32_t id, uint32_t member,
                             uint32_t decoration) {
  uint32_t value = wr_decorations_value(&run->decorations, id, member, decoration, UINT32_MAX);
  if (value == UINT32_MAX || value % (run->execution->unit / 8))
    WR_REFUSE(run, "a buffer's %s is missing or odd", wr_enumerant_name("Decoration", decoration));
  return value;
}

static uint32_t stride_of(wr_symbolic_run *run, const wr_reference *reference) {
  const wr_shape *shape = reference->pointee;
  if (reference->picks_element) return 0;
  if (!reference->area->has_layout) {
    if (!shape->element->is_whole) WR_REFUSE(run, "an array's elements have no fixed size");
    return shape->element->leaf_count;
  }
  if (shape->opcode == SpvOpTypeVector)
    return reference->component_stride ? reference->component_stride : shape->element->width / 8;
  if (shape->opcode != SpvOpTypeMatrix)
    return layout_value(run, shape->id, WR_NO_MEMBER, SpvDecorationArrayStride);
  if (!reference->matrix_stride) WR_REFUSE(run, "a matrix in a buffer has no stride");
  return reference->is_row_major ? shape->element->element->width / 8 : reference->matrix_stride;
}

// No buffer has more than 2^32 bytes, so offsets in bounds do not wrap.
wr_term *wr_runtime_length(wr_symbolic_run *run, const wr_reference *array) {
  wr_execution *execution = run->execution;
  if (!array->area || is_physical(array) || !wr_term_is_constant(array->offset))
    WR_REFUSE(run, "the prover does not know the length of this array");
  wr_source source = {WR_SOURCE_LENGTH, array->area, (uint32_t)array->offset->value,
                      stride_of(run, array)};
  wr_term *length = wr_input_term(execution, source, 32, WR_TERMS(array->element));
  WR_FOREACH(known, &execution->lengths) {
    if (*known == length) return length;
  }
  WR_PUSH(run->arena, &execution->lengths, length);
  uint32_t most = WR_MIN((UINT32_MAX - source.offset) / WR_MAX(source.stride, 1), INT32_MAX);
  execution->facts =
      wr_term_and_not(execution->facts, wr_term_below(wr_word_term(run, most), length));
  return length;
}

static void check_bounds(wr_symbolic_run *run, wr_reference *reference, wr_term *index) {
  const wr_shape *shape = reference->pointee;
  if (shape->opcode == SpvOpTypeRuntimeArray && is_physical(reference)) return;
  wr_term *length = shape->length        ? wr_word_term(run, shape->length)
                    : shape->open_length ? shape->open_length
                                         : wr_runtime_length(run, reference);
  uint32_t width = WR_MAX(index->width, length->width);
  wr_term *is_inside =
      wr_term_below(wr_term_resize(index, width, true), wr_term_resize(length, width, false));
  reference->is_outside = wr_term_or(reference->is_outside, wr_term_not(is_inside));
}

static void advance(wr_reference *reference, wr_term *index, uint32_t stride) {
  wr_term *offset = reference->offset;
  reference->offset =
      wr_term_add(offset, wr_term_multiply(wr_term_resize(index, offset->width, true),
                                           wr_term_like(offset, stride)));
}

static void spread_alternatives(wr_symbolic_run *run, wr_reference *reference, wr_term *index,
                                uint32_t stride) {
  wr_reference old = *reference;
  bool is_fixed = wr_term_is_constant(index);
  uint32_t first = is_fixed && index->value < old.pointee->length ? (uint32_t)index->value : 0;
  uint32_t end = is_fixed ? first + 1 : old.pointee->length;
  if (index->width < 32) index = wr_term_resize(index, 32, true);
  reference->alternatives = (__typeof__(old.alternatives)){0};
  wr_terms_charge(run->terms, old.alternatives.count * (end - first) + 4);
  WR_FOREACH(each, &old.alternatives) {
    for (uint32_t i = first; i < end; i++) {
      wr_term *condition =
          is_fixed ? each->condition
                   : wr_term_and(each->condition, wr_term_equal(index, wr_term_like(index, i)));
      WR_PUSH(run->arena, &reference->alternatives,
              {condition, each->leaf + (old.pointee->members ? stride : i * stride)});
    }
  }
}

static void step_to_member(wr_symbolic_run *run, wr_reference *reference, wr_term *index) {
  const wr_shape *shape = reference->pointee;
  uint32_t member = (uint32_t)index->value, offset = 0;
  if (!wr_term_is_constant(index)) WR_REFUSE(run, "a member's index is no constant");
  const wr_shape *part = wr_shape_part(run, shape, member, &offset);
  if (reference->area && reference->area->has_layout) {
    offset = layout_value(run, shape->id, member, SpvDecorationOffset);
    reference->matrix_stride =
        wr_decorations_has(&run->decorations, shape->id, member, SpvDecorationMatrixStride)
            ? layout_value(run, shape->id, member, SpvDecorationMatrixStride)
            : 0;
    reference->is_row_major =
        wr_decorations_has(&run->decorations, shape->id, member, SpvDecorationRowMajor);
  } else if (!shape->is_whole) {
    WR_REFUSE(run, "a struct has no fixed size");
  }
  if (reference->area)
    advance(reference, wr_word_term(run, 1), offset);
  else
    spread_alternatives(run, reference, index, offset);
  reference->marks = wr_marks_join(reference->marks, wr_marks_of(run, shape->id, member));
  reference->pointee = part;
}

void wr_reference_step(wr_symbolic_run *run, wr_reference *reference, wr_term *index) {
  const wr_shape *shape = reference->pointee;
  if (shape->members) {
    step_to_member(run, reference, index);
    return;
  }
  if (!shape->element || (!reference->area && !shape->is_whole))
    WR_REFUSE(run, "the prover does not model a variable of this %s",
              wr_opcode_name(shape->opcode));
  check_bounds(run, reference, index);
  if (reference->picks_element)
    reference->element = wr_term_resize(index, 32, true);
  else if (reference->area)
    advance(reference, index, stride_of(run, reference));
  else
    spread_alternatives(run, reference, index, shape->element->leaf_count);
  bool is_strided = shape->opcode == SpvOpTypeMatrix && reference->is_row_major;
  reference->component_stride = is_strided ? reference->matrix_stride : 0;
  reference->picks_element = false;
  reference->pointee = shape->element;
}
