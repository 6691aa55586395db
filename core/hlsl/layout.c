#include "core/hlsl/layout.h"

#include "core/base/text.h"
#include "core/hlsl/checker.h"
#include "core/hlsl/constants.h"

enum { REGISTER_SIZE = 16, OFFSET_LIMIT = 1 << 16 };

typedef struct {
  uint32_t size, alignment;
} extent;

typedef struct {
  wr_hlsl_layout_rules rules;
  bool failed;
} planner;

static extent lay_out(planner *plan, const wr_hlsl_type *type, bool is_row_major,
                      uint32_t *offsets);

static uint32_t round_up(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

static uint32_t aggregate_alignment(const planner *plan, uint32_t alignment) {
  bool is_uniform =
      plan->rules == WR_HLSL_LAYOUT_UNIFORM || plan->rules == WR_HLSL_LAYOUT_REGISTERS;
  return is_uniform ? WR_MAX(alignment, REGISTER_SIZE) : alignment;
}

static extent vector_extent(const planner *plan, wr_hlsl_scalar scalar, uint32_t count) {
  uint32_t size = wr_hlsl_scalar_size(scalar);
  bool is_tight = plan->rules >= WR_HLSL_LAYOUT_REGISTERS;
  return (extent){size * count, is_tight ? size : size * (count == 3 ? 4 : count)};
}

static extent array_extent(const planner *plan, extent element, uint32_t length, uint32_t *stride) {
  uint32_t alignment = aggregate_alignment(plan, element.alignment);
  *stride = round_up(element.size, alignment);
  uint32_t last = plan->rules == WR_HLSL_LAYOUT_REGISTERS ? element.size : *stride;
  return (extent){*stride * (length - 1) + last, alignment};
}

static bool lies_as_vector(const planner *plan, const wr_hlsl_type *type) {
  if (type->shape != WR_HLSL_SHAPE_MATRIX) return wr_hlsl_type_is_numeric(type);
  return plan->rules != WR_HLSL_LAYOUT_REGISTERS && (type->rows == 1 || type->columns == 1);
}

static extent lay_out_matrix(const planner *plan, const wr_hlsl_type *type, bool is_row_major,
                             uint32_t *offsets) {
  uint32_t size = wr_hlsl_scalar_size(type->scalar), stride;
  extent line = vector_extent(plan, type->scalar, is_row_major ? type->columns : type->rows);
  extent whole = array_extent(plan, line, is_row_major ? type->rows : type->columns, &stride);
  for (uint32_t slot = 0; slot < type->slot_count; slot++) {
    uint32_t row = slot / type->columns, column = slot % type->columns;
    offsets[slot] = is_row_major ? row * stride + column * size : column * stride + row * size;
  }
  return whole;
}

// packoffset(c2.y) or [[vk::offset(36)]]
static bool explicit_offset(planner *plan, const wr_hlsl_node *member, uint32_t *offset) {
  const wr_hlsl_node *attribute = wr_hlsl_prefix_item(member, "vk::offset");
  const wr_hlsl_node *packing = wr_hlsl_find_child(wr_hlsl_annotations(member), "packoffset");
  const wr_hlsl_node *given = attribute ? attribute : packing;
  if (!given) return false;
  int64_t value = -1;
  if (attribute && given->children.count) {
    plan->failed |= !wr_hlsl_fold_integer(wr_hlsl_child(given, 0), &value);
  } else if (given->children.count) {
    const wr_hlsl_node *place = wr_hlsl_child(given, 0);
    const char *letters = "xyzw";
    const char *component = place->kind == WR_HLSL_MEMBER ? strchr(letters, *place->text) : letters;
    const char *name = (place->kind == WR_HLSL_MEMBER ? wr_hlsl_child(place, 0) : place)->text;
    uint64_t number;
    if (component && *name == 'c' && wr_string_to_number(name + 1, &number) &&
        number < OFFSET_LIMIT)
      value = (int64_t)number * REGISTER_SIZE + (component - letters) * 4;
  }
  plan->failed |= value < 0 || value > OFFSET_LIMIT || value % 4;
  *offset = (uint32_t)value % OFFSET_LIMIT;
  return true;
}

static uint32_t member_offset(planner *plan, const wr_hlsl_node *member, extent own,
                              uint32_t next) {
  uint32_t offset;
  if (explicit_offset(plan, member, &offset)) return offset;
  if (plan->rules == WR_HLSL_LAYOUT_PACKED || !lies_as_vector(plan, member->type))
    return round_up(next, own.alignment);
  offset = round_up(next, wr_hlsl_scalar_size(member->type->scalar));
  bool straddles = offset % REGISTER_SIZE + own.size > REGISTER_SIZE;
  return straddles ? round_up(offset, REGISTER_SIZE) : offset;
}

static extent lay_out_struct(planner *plan, const wr_hlsl_type *type, uint32_t *offsets) {
  extent whole = {0, aggregate_alignment(plan, 1)};
  uint32_t next = 0;
  WR_FOREACH(each, &type->members) {
    const wr_hlsl_node *member = *each;
    uint32_t *own_offsets = offsets + member->slot;
    extent own = lay_out(plan, member->type, member->flags & WR_HLSL_IS_ROW_MAJOR, own_offsets);
    uint32_t offset = member_offset(plan, member, own, next);
    for (uint32_t slot = 0; slot < member->type->slot_count; slot++) own_offsets[slot] += offset;
    next = offset + own.size;
    whole = (extent){WR_MAX(whole.size, next), WR_MAX(whole.alignment, own.alignment)};
  }
  if (plan->rules != WR_HLSL_LAYOUT_REGISTERS) whole.size = round_up(whole.size, whole.alignment);
  return whole;
}

static extent lay_out(planner *plan, const wr_hlsl_type *type, bool is_row_major,
                      uint32_t *offsets) {
  if (lies_as_vector(plan, type)) {
    for (uint32_t slot = 0; slot < type->slot_count; slot++)
      offsets[slot] = slot * wr_hlsl_scalar_size(type->scalar);
    return vector_extent(plan, type->scalar, type->slot_count);
  }
  if (type->shape == WR_HLSL_SHAPE_MATRIX) return lay_out_matrix(plan, type, is_row_major, offsets);
  if (type->shape == WR_HLSL_SHAPE_STRUCT) return lay_out_struct(plan, type, offsets);
  uint32_t stride, slots = type->element->slot_count;
  extent element = lay_out(plan, type->element, is_row_major, offsets);
  extent whole = array_extent(plan, element, type->length, &stride);
  plan->failed |= (uint64_t)stride * type->length > INT32_MAX / WR_HLSL_TYPE_DEPTH_LIMIT;
  for (uint32_t slot = slots; slot < type->slot_count; slot++)
    offsets[slot] = offsets[slot - slots] + stride;
  return whole;
}

bool wr_hlsl_lay_out(wr_arena *arena, const wr_hlsl_type *type, wr_hlsl_layout_rules rules,
                     bool is_row_major, wr_hlsl_layout *layout) {
  if (wr_hlsl_type_has_resource(type) || wr_hlsl_type_has_bit_field(type)) return false;
  planner plan = {rules};
  uint32_t *offsets = WR_NEW_ARRAY(arena, uint32_t, type->slot_count);
  extent whole = lay_out(&plan, type, is_row_major, offsets);
  *layout = (wr_hlsl_layout){offsets, whole.size, round_up(whole.size, whole.alignment)};
  return !plan.failed && whole.size;
}
