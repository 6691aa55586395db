// Shrinks the data that a shader runs on. This comes late, because rich data lets more code go.
#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/spirv/module.h"
#include "reducer/families.h"

// Gives the candidate an input of its own, to edit. NULL unless it has just one.
static wr_input *copy_input(const wr_attempt *attempt) {
  wr_case *candidate = attempt->candidate;
  if (!attempt->verdict || candidate->n_inputs != 1) return NULL;
  wr_input *input = wr_input_clone(attempt->arena, candidate->inputs[0]);
  candidate->inputs = wr_arena_copy(attempt->arena, &input, sizeof(wr_input *));
  return input;
}

static bool take(const wr_attempt *attempt, const wr_resource *resource, uint64_t place) {
  uint64_t slot = wr_hash_combine((uint64_t)resource->set << 32 | resource->binding,
                                  (uint64_t)resource->kind << 32 | resource->array_element);
  return wr_chooser_take_keyed(attempt->chooser, wr_hash_combine(slot, place));
}

static void drop_inputs(const wr_attempt *attempt) {
  if (attempt->verdict && !attempt->verdict->witness && attempt->candidate->n_inputs &&
      wr_chooser_take(attempt->chooser))
    attempt->candidate->n_inputs = 0;
}

// A device needs data for each binding that the module still has.
static bool is_bound(const wr_module *module, const wr_resource *resource) {
  if (!module || (resource->kind != WR_RESOURCE(BUFFER) && resource->kind != WR_RESOURCE(IMAGE)))
    return false;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpDecorate && wr_instruction_operand(each, 1) == SpvDecorationBinding &&
        wr_instruction_operand(each, 2) == resource->binding)
      return true;
  }
  return false;
}

static void drop_resources(const wr_attempt *attempt) {
  wr_input *input = copy_input(attempt);
  if (!input) return;
  const wr_module *module =
      wr_module_parse(attempt->arena, wr_case_words(attempt->candidate), NULL);
  size_t kept = 0;
  for (size_t i = 0; i < input->n_resources; i++) {
    if (is_bound(module, input->resources[i]) || !take(attempt, input->resources[i], 0))
      input->resources[kept++] = input->resources[i];
  }
  input->n_resources = kept;
}

static void simplify_dispatch(const wr_attempt *attempt) {
  wr_input *input = copy_input(attempt);
  if (!input) return;
  if (input->n_workgroups && wr_chooser_take(attempt->chooser)) input->n_workgroups = 0;
  if (input->n_base_workgroup && wr_chooser_take(attempt->chooser)) input->n_base_workgroup = 0;
  if (input->subgroup_size && wr_chooser_take(attempt->chooser)) input->subgroup_size = 0;
  if (input->quad_index && wr_chooser_take(attempt->chooser)) input->quad_index = 0;
  if (input->quad_scale && wr_chooser_take(attempt->chooser)) input->quad_scale = 0;
}

static void shorten_buffers(const wr_attempt *attempt) {
  wr_input *input = copy_input(attempt);
  for (size_t i = 0; input && i < input->n_resources; i++) {
    wr_resource *resource = input->resources[i];
    if (resource->kind != WR_RESOURCE(BUFFER)) continue;
    for (size_t size = sizeof(uint32_t); size < resource->data.len; size *= 2) {
      if (take(attempt, resource, size)) resource->data.len = size;
    }
  }
}

static void lower_words_to(const wr_attempt *attempt, uint32_t value) {
  wr_input *input = copy_input(attempt);
  for (size_t i = 0; input && i < input->n_resources; i++) {
    wr_words words = wr_field_words(input->resources[i]->data);
    for (size_t k = 0; k < words.count; k++) {
      if (words.items[k] > value && take(attempt, input->resources[i], k)) words.items[k] = value;
    }
  }
}

static void zero_words(const wr_attempt *attempt) { lower_words_to(attempt, 0); }
static void set_words_to_one(const wr_attempt *attempt) { lower_words_to(attempt, 1); }

static bool is_run(const wr_case *test_case) { return test_case->task == WR_TASK(OPTIMIZE); }

static const wr_case_pass rows[] = {
    {{"drop-inputs", WR_TIER_COARSE, true}, drop_inputs},
    {{"drop-resources", WR_TIER_INPUT}, drop_resources},
    {{"simplify-dispatch", WR_TIER_INPUT}, simplify_dispatch},
    {{"shorten-buffers", WR_TIER_INPUT, true}, shorten_buffers},
    {{"zero-input-words", WR_TIER_INPUT}, zero_words},
    {{"set-input-words-to-one", WR_TIER_INPUT}, set_words_to_one},
};

WR_CASE_PASS_FAMILY(wr_input_family, is_run, rows);
