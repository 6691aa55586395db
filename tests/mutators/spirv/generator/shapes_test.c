// The rarer shapes turn up, and those that front ends leave to legalisation are repaired by it.
#include "core/interpreter/interpreter.h"
#include "core/judge/worker.h"
#include "core/spirv/newer_names.h"
#include "core/spirv/types.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "mutators/mutate.h"
#include "tests/support/test.h"

static wr_case *generate(wr_arena *arena, uint64_t seed, const wr_mutation_settings *settings) {
  wr_random random = wr_random_from_seed(seed);
  return wr_generate_case(arena, &random, settings, WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV));
}

static wr_module *module_of(wr_arena *arena, const wr_case *test_case) {
  return wr_module_parse(arena, wr_case_words(test_case), NULL);
}

typedef bool shape_test(const wr_module *module, const wr_instruction *each);

static bool has_shape(const wr_module *module, shape_test *test) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (test(module, each)) return true;
  }
  return false;
}

static void assert_valid_and_defined(wr_arena *arena, const wr_case *made, const char *name) {
  wr_tool_request request = wr_case_tool_request(made, &wr_validator);
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  if (result.status != WR_ENDING(SUCCEEDED)) fail_msg("%s: %s", name, result.log);
  wr_run *run = wr_program_run(arena, wr_program_load(arena, module_of(arena, made), ""),
                               made->inputs[0], &(wr_run_options){.step_limit = 50000});
  if (run->status != WR_RUN_OK) fail_msg("%s: %s", name, run->reason);
}

static void assert_turns_up(const wr_mutation_settings *settings, shape_test *test,
                            const char *name) {
  int found = 0;
  for (uint64_t seed = 0; seed < 5000 && found < 5; seed++) {
    WR_SCOPED_ARENA(arena);
    const wr_case *made = generate(&arena, seed, settings);
    if (!has_shape(module_of(&arena, made), test)) continue;
    assert_valid_and_defined(&arena, made, name);
    found++;
  }
  if (found < 5) fail_msg("%s: only %d modules", name, found);
}

#define SHAPE(name, condition) \
  static bool name(const wr_module *module, const wr_instruction *each) { \
    (void)module; \
    return condition; \
  }
#define ASSERT_TURNS_UP(settings, shape) assert_turns_up(settings, shape, #shape)
#define OPERAND(index) wr_instruction_operand(each, index)

SHAPE(declared_function,
      each->opcode == SpvOpFunctionEnd && each->previous->opcode == SpvOpFunction)
SHAPE(empty_struct, each->opcode == SpvOpTypeStruct && !each->operand_count)
SHAPE(non_uniform, each->opcode == SpvOpDecorate && OPERAND(1) == SpvDecorationNonUniform)
SHAPE(wide_member_index,
      each->opcode == SpvOpAccessChain &&
          wr_module_opcode_of(module, wr_type_pointee(module, wr_type_of(module, OPERAND(0)))) ==
              SpvOpTypeStruct &&
          wr_type_width(module, wr_type_of(module, OPERAND(1))) == 64)
SHAPE(returned_pointer, each->opcode == SpvOpFunction && wr_type_pointee(module, each->type))
SHAPE(address_arithmetic,
      each->opcode == SpvOpPtrAccessChain &&
          wr_type_storage_class(module, each->type) == SpvStorageClassPhysicalStorageBuffer)
SHAPE(compute_derivatives,
      each->opcode == SpvOpExecutionMode && OPERAND(1) == SpvExecutionModeDerivativeGroupLinearNV)
SHAPE(cube, each->opcode == SpvOpTypeImage && OPERAND(1) == SpvDimCube)
SHAPE(float_atomic, each->opcode == SpvOpAtomicFAddEXT)
SHAPE(untyped_variable, each->opcode == SpvOpUntypedVariableKHR)
SHAPE(replicated_constant, each->opcode == SpvOpConstantCompositeReplicateEXT)
SHAPE(fast_math_default,
      each->opcode == SpvOpExecutionModeId && OPERAND(1) == SpvExecutionModeFPFastMathDefault)
SHAPE(stored_image,
      each->opcode == SpvOpStore &&
          wr_module_opcode_of(module, wr_type_of(module, OPERAND(1))) == SpvOpTypeImage)
SHAPE(stored_buffer,
      each->opcode == SpvOpStore &&
          wr_type_storage_class(module, wr_type_of(module, OPERAND(1))) ==
              SpvStorageClassStorageBuffer &&
          !wr_module_has_capability(module, SpvCapabilityVariablePointers) &&
          !wr_module_has_capability(module, SpvCapabilityVariablePointersStorageBuffer))

SHAPE(loose_argument,
      each->opcode == SpvOpFunctionCall && each->operand_count > 1 &&
          wr_type_storage_class(module, wr_type_of(module, OPERAND(1))) ==
              SpvStorageClassStorageBuffer &&
          wr_type_storage_class(module, wr_module_definition(module, OPERAND(0))->next->type) ==
              SpvStorageClassFunction)
SHAPE(built_in_block, each->opcode == SpvOpMemberDecorate && OPERAND(2) == SpvDecorationBuiltIn)
SHAPE(member_location, each->opcode == SpvOpMemberDecorate && OPERAND(2) == SpvDecorationLocation)
SHAPE(two_entry_functions, each->opcode == SpvOpEntryPoint &&
                               each->next->opcode == SpvOpEntryPoint &&
                               OPERAND(1) != each->next->operands[1])
SHAPE(matrix_store, each->opcode == SpvOpCooperativeMatrixStoreNV)
SHAPE(long_vector, each->opcode == SpvOpTypeVector && OPERAND(1) > 4)
SHAPE(bindless,
      each->opcode == SpvOpCapability && OPERAND(0) == SpvCapabilityRuntimeDescriptorArray)
SHAPE(texture_pointer,
      each->opcode == SpvOpFunctionParameter &&
          wr_type_storage_class(module, each->type) == SpvStorageClassUniformConstant)
SHAPE(idle_twin,
      each->opcode == SpvOpTypePointer && each->next->opcode == SpvOpTypePointer &&
          wr_words_equal(wr_instruction_operands(each), wr_instruction_operands(each->next)))
SHAPE(compared_clamp, each->opcode >= SpvOpFOrdLessThan &&
                          each->opcode <= SpvOpFUnordGreaterThanEqual &&
                          wr_module_opcode_of(module, OPERAND(0)) == SpvOpExtInst &&
                          wr_module_definition(module, OPERAND(0))->operands[1] == GLSLstd450FClamp)
SHAPE(lane_of_mix, each->opcode == SpvOpCompositeExtract &&
                       wr_module_opcode_of(module, OPERAND(0)) == SpvOpExtInst &&
                       wr_module_definition(module, OPERAND(0))->operands[1] == GLSLstd450FMix)
SHAPE(assembled_coordinate, each->opcode == SpvOpImageSampleExplicitLod &&
                                wr_module_opcode_of(module, OPERAND(1)) == SpvOpVectorShuffle)
SHAPE(divergent_reduction,
      each->opcode == SpvOpGroupNonUniformIAdd && each->previous->opcode == SpvOpLabel &&
          wr_module_find(module, SpvOpControlBarrier) && wr_module_find(module, SpvOpLoopMerge))
SHAPE(subgroup_barrier,
      each->opcode == SpvOpControlBarrier &&
          wr_module_definition(module, OPERAND(0))->operands[0] == SpvScopeSubgroup)
SHAPE(unshared_string,
      each->opcode == SpvOpString && each->next->opcode == SpvOpString &&
          wr_words_equal(wr_instruction_operands(each), wr_instruction_operands(each->next)))

WR_TEST(rare_shapes_turn_up_in_valid_modules) {
  wr_mutation_settings settings = {0};
  ASSERT_TURNS_UP(&settings, declared_function);
  ASSERT_TURNS_UP(&settings, empty_struct);
  ASSERT_TURNS_UP(&settings, non_uniform);
  ASSERT_TURNS_UP(&settings, wide_member_index);
  ASSERT_TURNS_UP(&settings, returned_pointer);
  ASSERT_TURNS_UP(&settings, address_arithmetic);
  ASSERT_TURNS_UP(&settings, compute_derivatives);
  ASSERT_TURNS_UP(&settings, cube);
  ASSERT_TURNS_UP(&settings, float_atomic);
  ASSERT_TURNS_UP(&settings, built_in_block);
  ASSERT_TURNS_UP(&settings, member_location);
  ASSERT_TURNS_UP(&settings, two_entry_functions);
  ASSERT_TURNS_UP(&settings, matrix_store);
  ASSERT_TURNS_UP(&settings, long_vector);
  ASSERT_TURNS_UP(&settings, bindless);
  ASSERT_TURNS_UP(&settings, texture_pointer);
  ASSERT_TURNS_UP(&settings, idle_twin);
  ASSERT_TURNS_UP(&settings, unshared_string);
  ASSERT_TURNS_UP(&settings, subgroup_barrier);
  ASSERT_TURNS_UP(&settings, divergent_reduction);
  ASSERT_TURNS_UP(&settings, assembled_coordinate);
  settings.aimed_passes = WR_STRINGS("--simplify-instructions");
  ASSERT_TURNS_UP(&settings, compared_clamp);
  ASSERT_TURNS_UP(&settings, lane_of_mix);
}

WR_TEST(newer_forms_are_made_only_for_tools_that_know_them) {
  wr_mutation_settings settings = {wr_pass_flags_known(arena, &(wr_toolchain){0})};
  if (wr_strings_contain(settings.known_passes, "--struct-packing")) {
    ASSERT_TURNS_UP(&settings, untyped_variable);
    ASSERT_TURNS_UP(&settings, replicated_constant);
    ASSERT_TURNS_UP(&settings, fast_math_default);
  }
  settings.known_passes = WR_STRINGS("--ccp");
  for (uint64_t seed = 0; seed < 300; seed++) {
    WR_SCOPED_ARENA(scratch);
    assert_false(
        has_shape(module_of(&scratch, generate(&scratch, seed, &settings)), untyped_variable));
  }
}

WR_TEST(legalisation_repairs_most_copies_of_resources) {
  wr_mutation_settings settings = {.aimed_passes = WR_STRINGS("--legalize-hlsl")};
  ASSERT_TURNS_UP(&settings, stored_image);
  wr_worker *worker = wr_worker_create(&(wr_worker_settings){0});
  int repaired = 0;
  for (uint64_t seed = 0, left = 20; left; seed++) {
    WR_SCOPED_ARENA(scratch);
    const wr_case *made = generate(&scratch, seed, &settings);
    if (!has_shape(module_of(&scratch, made), stored_buffer)) continue;
    assert_true(wr_strings_contain(wr_case_options(made), "--before-hlsl-legalization"));
    const wr_verdict *verdict = wr_worker_judge(&scratch, worker, made);
    // A pass's bug says nothing of whether the module can be repaired.
    if (wr_verdict_is_finding(verdict)) continue;
    repaired += verdict->outcome == WR_OUTCOME(OK);
    left--;
  }
  wr_worker_destroy(worker);
  assert_in_range(repaired, 11, 20);
}

WR_TEST(arguments_of_the_wrong_storage_class_are_repaired_and_keep_their_meaning) {
  wr_mutation_settings settings = {.aimed_passes = WR_STRINGS("--fix-storage-class")};
  wr_worker *worker = wr_worker_create(&(wr_worker_settings){0});
  int repaired = 0;
  for (uint64_t seed = 0, left = 20; left; seed++) {
    WR_SCOPED_ARENA(scratch);
    const wr_case *made = generate(&scratch, seed, &settings);
    if (!has_shape(module_of(&scratch, made), loose_argument)) continue;
    repaired += wr_worker_judge(&scratch, worker, made)->outcome == WR_OUTCOME(OK);
    left--;
  }
  wr_worker_destroy(worker);
  assert_in_range(repaired, 14, 20);
}

WR_TEST(a_module_that_needs_legalising_keeps_that_as_its_first_pass) {
  wr_mutation_settings aimed = {.aimed_passes = WR_STRINGS("--legalize-hlsl")}, any = {0};
  const wr_case *made = generate(arena, 0, &aimed), *donor = generate(arena, 1, &any);
  for (uint64_t seed = 1; !wr_strings_contain(wr_case_options(made), "--before-hlsl-legalization");
       seed++)
    made = generate(arena, seed, &aimed);
  wr_random random = wr_random_from_seed(1);
  for (int round = 0; round < 100; round++) {
    WR_SCOPED_ARENA(scratch);
    const wr_case *mutant = round % 2 ? wr_mutate_case(&scratch, &random, &any, made)
                                      : wr_cross_cases(&scratch, &random, &any, made, donor);
    assert_string_equal(mutant->passes[0], "--legalize-hlsl");
  }
}
