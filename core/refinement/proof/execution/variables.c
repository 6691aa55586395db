// Gives each variable its memory, under a name that is the same in both programs only if the
// pipeline sees the same variable.
#include "core/refinement/proof/execution/invocation.h"
#include "core/spirv/types.h"

wr_area *wr_area_named(wr_symbolic_run *run, uint64_t name, wr_area description) {
  wr_execution *execution = run->execution;
  wr_terms_charge(run->terms, execution->areas.count / 8);
  WR_FOREACH(area, &execution->areas) {
    if ((*area)->name == name) return *area;
  }
  description.name = name;
  WR_PUSH(run->arena, &execution->areas,
          wr_arena_copy(run->arena, &description, sizeof description));
  return execution->areas.items[execution->areas.count - 1];
}

wr_term *wr_input_term(wr_execution *execution, wr_source source, uint32_t width,
                       wr_term_list operands) {
  wr_terms *terms = &execution->terms;
  uint64_t name = wr_hash_combine(source.area ? source.area->name : source.spec_id, source.kind);
  name = wr_hash_combine(name, (uint64_t)source.offset << 32 | source.stride);
  wr_map_value *slot = wr_map_insert(terms->arena, &execution->sources, name);
  if (!slot->pointer) slot->pointer = wr_arena_copy(terms->arena, &source, sizeof source);
  if (source.kind == WR_SOURCE_LENGTH || (source.area && source.area->numbers_invocations))
    wr_map_insert(terms->arena, &terms->usual_inputs, name)->number =
        source.kind == WR_SOURCE_LENGTH ? WR_HANDY_LENGTH : 0;
  return wr_term_make(terms, WR_TERM_INPUT, width, name, operands);
}

static uint32_t decoration_of(const wr_symbolic_run *run, uint32_t id, uint32_t decoration) {
  return wr_decorations_value(&run->decorations, id, WR_NO_MEMBER, decoration, UINT32_MAX);
}

static wr_area *built_in_area(wr_symbolic_run *run, uint32_t built_in) {
  return wr_area_named(
      run, wr_hash_combine(SpvDecorationBuiltIn, built_in),
      (wr_area){.title = "a built-in", SpvStorageClassInput, .numbers_invocations = true});
}

static bool numbers_invocations(uint32_t built_in) {
  return built_in >= SpvBuiltInWorkgroupId && built_in <= SpvBuiltInLocalInvocationIndex;
}

static wr_term *built_in_word(wr_symbolic_run *run, uint32_t built_in, uint32_t axis) {
  wr_term *zero = wr_word_term(run, 0);
  return wr_input_term(run->execution, (wr_source){.area = built_in_area(run, built_in)}, 32,
                       WR_TERMS(zero, wr_word_term(run, axis), zero));
}

void wr_relate_built_ins(wr_symbolic_run *run, wr_term *const size[3]) {
  wr_execution *execution = run->execution;
  wr_term *index = wr_word_term(run, 0), *facts = execution->facts;
  for (uint32_t axis = 3; axis--;) {
    wr_term *local = built_in_word(run, SpvBuiltInLocalInvocationId, axis);
    wr_term *group = execution->workgroup[axis] = built_in_word(run, SpvBuiltInWorkgroupId, axis);
    wr_term *global = wr_term_add(wr_term_multiply(group, size[axis]), local);
    facts = wr_term_and(facts, wr_term_below(local, size[axis]));
    facts = wr_term_and(
        facts, wr_term_equal(built_in_word(run, SpvBuiltInGlobalInvocationId, axis), global));
    index = wr_term_add(wr_term_multiply(index, size[axis]), local);
  }
  execution->facts = wr_term_and(
      facts, wr_term_equal(built_in_word(run, SpvBuiltInLocalInvocationIndex, 0), index));
}

// Where the last scalar ends that the shape has whatever the lengths of its open arrays. A matrix
// takes its layout from the member that it lies in.
static uint64_t least_size(wr_symbolic_run *run, const wr_shape *shape, uint32_t parent,
                           uint32_t member) {
  const wr_decorations *all = &run->decorations;
  wr_terms_charge(run->terms, 1);
  uint64_t size = 0;
  for (uint32_t i = 0; shape->members && i < shape->length; i++) {
    uint64_t end = wr_decorations_value(all, shape->id, i, SpvDecorationOffset, 0) +
                   least_size(run, shape->members[i], shape->id, i);
    size = WR_MAX(size, end);
  }
  if (shape->members) return size;
  if (!shape->element) return shape->width / 8;
  if (!shape->length) return 0;
  size = least_size(run, shape->element, parent, member);
  if (shape->opcode == SpvOpTypeVector) return shape->length * size;
  uint64_t count = shape->length;
  if (shape->opcode != SpvOpTypeMatrix)
    return size + (count - 1) * wr_decorations_value(all, shape->id, WR_NO_MEMBER,
                                                     SpvDecorationArrayStride, 0);
  if (wr_decorations_has(all, parent, member, SpvDecorationRowMajor)) {
    size = count * shape->element->element->width / 8;
    count = shape->element->length;
  }
  return size +
         (count - 1) * wr_decorations_value(all, parent, member, SpvDecorationMatrixStride, 0);
}

static void place_buffer(wr_symbolic_run *run, wr_reference *reference, wr_area area, uint32_t id) {
  const wr_shape *block = reference->pointee;
  reference->picks_element = block->element;
  if (block->element) block = block->element;
  if (block->element) WR_REFUSE(run, "it has an array of arrays of buffers");
  if (wr_decorations_has(&run->decorations, block->id, WR_NO_MEMBER, SpvDecorationBufferBlock))
    area.storage_class = SpvStorageClassStorageBuffer;
  if (area.storage_class != SpvStorageClassStorageBuffer)
    reference->marks.flags |= WR_MARK_READ_ONLY;
  area.has_layout = true;
  area.title = area.set == UINT32_MAX
                   ? "a block"
                   : wr_arena_format(run->arena, "buffer %u:%u", area.set, area.binding);
  reference->marks.hash = wr_hash_combine(reference->marks.hash, area.storage_class);
  // One binding is one memory, whatever the variables on it declare.
  uint64_t name =
      area.set == UINT32_MAX ? area.storage_class : (uint64_t)area.set << 32 | area.binding;
  reference->area = wr_area_named(run, wr_hash_combine(area.set == UINT32_MAX, name), area);
  reference->area->variables[run->side] = id;
  uint64_t size = least_size(run, block, block->id, 0),
           *known = &reference->area->least_size[run->side];
  *known = WR_MAX(*known, size);
}

static bool can_change_by_itself(const wr_symbolic_run *run, uint32_t built_in) {
  return built_in == SpvBuiltInHelperInvocation ||
         (run->stage >= SpvExecutionModelRayGenerationKHR &&
          run->stage <= SpvExecutionModelCallableKHR && built_in != SpvBuiltInLaunchIdKHR &&
          built_in != SpvBuiltInLaunchSizeKHR);
}

static bool shares_outputs(uint32_t stage) {
  return stage != SpvExecutionModelVertex && stage != SpvExecutionModelTessellationEvaluation &&
         stage != SpvExecutionModelGeometry && stage != SpvExecutionModelFragment;
}

// Variables that nothing outside tells apart are paired by their ids, or else in order.
static uint64_t number_among_its_like(wr_symbolic_run *run, uint64_t name, uint32_t id) {
  if (run->execution->keeps_ids) return id;
  return wr_map_insert(run->arena, &run->counts, name)->number++;
}

static void place_by_leaves(wr_symbolic_run *run, wr_reference *reference, wr_area area,
                            uint32_t id) {
  uint32_t storage = area.storage_class, built_in = decoration_of(run, id, SpvDecorationBuiltIn);
  uint64_t name =
      wr_hash_combine(wr_hash_combine(storage, reference->marks.hash), reference->pointee->hash);
  name = wr_hash_combine(name, (uint64_t)area.set << 32 | area.binding);
  bool is_fixed = storage == SpvStorageClassUniformConstant ||
                  (storage == SpvStorageClassInput && !can_change_by_itself(run, built_in));
  if (is_fixed) reference->marks.flags |= WR_MARK_READ_ONLY;
  if (storage != SpvStorageClassInput && storage != SpvStorageClassOutput && !is_fixed)
    name = wr_hash_combine(name, number_among_its_like(run, name, id));
  uint32_t location = decoration_of(run, id, SpvDecorationLocation);
  area.title = location != UINT32_MAX ? wr_arena_format(run->arena, "location %u", location)
               : built_in != UINT32_MAX
                   ? wr_enumerant_name("BuiltIn", built_in)
                   : wr_arena_format(run->arena, "a variable in %s",
                                     wr_enumerant_name("StorageClass", storage));
  reference->area = storage == SpvStorageClassInput && numbers_invocations(built_in)
                        ? built_in_area(run, built_in)
                        : wr_area_named(run, name, area);
  reference->area->variables[run->side] = id;
}

static void place_in_invocation(wr_symbolic_run *run, wr_reference *reference,
                                const wr_instruction *variable) {
  reference->variable = variable->result;
  WR_PUSH(run->arena, &reference->alternatives, {wr_term_truth(run->terms, true)});
  if (!reference->pointee->is_whole) return;
  wr_set_slot(run, run->state, variable->result,
              variable->operand_count > 1 ? wr_datum_of(run, variable->operands[1])
                                          : wr_undefined_datum(run, reference->pointee));
}

static bool is_in_interface(const wr_instruction *entry, uint32_t id) {
  size_t first = 2 + wr_string_word_count(wr_instruction_string(entry, 2));
  for (size_t i = first; i < entry->operand_count; i++)
    if (entry->operands[i] == id) return true;
  return false;
}

static void place_output(wr_symbolic_run *run, wr_reference *reference, wr_area area,
                         const wr_instruction *variable) {
  area.starts_undefined = true;
  wr_reference published = *reference;
  place_in_invocation(run, reference, variable);
  if (!is_in_interface(run->trace->entry, variable->result)) return;
  place_by_leaves(run, &published, area, variable->result);
  published.variable = variable->result;
  WR_PUSH(run->arena, &run->outputs, published);
}

static void place(wr_symbolic_run *run, wr_reference *reference, const wr_instruction *variable) {
  uint32_t id = variable->result;
  wr_area area = {.storage_class = variable->operands[0],
                  .set = decoration_of(run, id, SpvDecorationDescriptorSet),
                  .binding = decoration_of(run, id, SpvDecorationBinding)};
  switch (area.storage_class) {
  case SpvStorageClassFunction:
  case SpvStorageClassPrivate: place_in_invocation(run, reference, variable); return;
  case SpvStorageClassUniform:
  case SpvStorageClassStorageBuffer:
  case SpvStorageClassPushConstant:
  case SpvStorageClassShaderRecordBufferKHR: place_buffer(run, reference, area, id); break;
  case SpvStorageClassOutput:
    if (!shares_outputs(run->stage)) {
      place_output(run, reference, area, variable);
      return;
    }
    // fall through
  case SpvStorageClassUniformConstant:
  case SpvStorageClassInput:
  case SpvStorageClassWorkgroup:
  case SpvStorageClassRayPayloadKHR:
  case SpvStorageClassIncomingRayPayloadKHR:
  case SpvStorageClassCallableDataKHR:
  case SpvStorageClassIncomingCallableDataKHR:
  case SpvStorageClassHitAttributeKHR:
  case SpvStorageClassTaskPayloadWorkgroupEXT: place_by_leaves(run, reference, area, id); break;
  default:
    WR_REFUSE(run, "the prover does not model the storage class %s",
              wr_enumerant_name("StorageClass", area.storage_class));
  }
  if (variable->operand_count > 1) WR_REFUSE(run, "a shared variable has an initialiser");
}

void wr_declare_symbolic_variable(wr_symbolic_run *run, const wr_instruction *variable) {
  wr_reference reference = {wr_shape_of(run, wr_type_pointee(run->module, variable->type)),
                            wr_term_truth(run->terms, false),
                            wr_marks_of(run, variable->result, WR_NO_MEMBER)};
  reference.element = reference.offset = wr_word_term(run, 0);
  run->has_volatile_images |= variable->operands[0] == SpvStorageClassUniformConstant &&
                              reference.marks.flags & WR_MARK_VOLATILE;
  place(run, &reference, variable);
  run->constants[variable->result] = wr_reference_datum(run, reference);
}

void wr_publish_outputs(wr_symbolic_run *run) {
  WR_FOREACH(output, &run->outputs) {
    const wr_datum *contents = wr_slot(run->state, output->variable);
    if (!contents) WR_REFUSE(run, "an output is too large");
    wr_terms_charge(run->terms, 4 * contents->count);
    for (uint32_t i = 0; i < contents->count; i++) {
      wr_symbolic leaf = wr_symbolic_resolve(contents->leaves[i]);
      if (output->marks.flags & WR_MARK_RELAXED) leaf = wr_symbolic_relax(leaf);
      if (!wr_term_is_ones(leaf.undefined))
        WR_PUSH(run->arena, &output->area->stores[run->side],
                {wr_guard(run), run->state->epoch, output->element, wr_word_term(run, i), leaf});
    }
    wr_set_slot(run, run->state, output->variable, wr_undefined_datum(run, output->pointee));
  }
}
