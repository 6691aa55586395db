// Grows each record that fails on these tools into a large case, reduces that, and says whether it
// came back to the record's cause. Usage: bench-own_cause EVERY_NTH FOLDER...
#include <stdio.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/spirv/builder.h"
#include "core/spirv/cfg.h"
#include "mutators/spirv/generator/generator.h"
#include "reducer/order.h"
#include "reducer/reducer.h"
#include "triage/causes/cause.h"
#include "triage/records/record.h"

enum { GROWN_INSTRUCTIONS = 500, MOST_GROWTH_STEPS = 60, GROWN_FUNCTIONS = 6 };

static const wr_worker_settings WORKER = {.timeout_seconds = 2, .effort.is_quick = true};

static const char *cause_of(wr_arena *arena, void *context, const wr_case *test_case,
                            const wr_verdict *verdict) {
  (void)context;
  return wr_cause_of(arena, wr_signature_find(arena, &WORKER, test_case, verdict));
}

// Gives new code somewhere to flow: a store to a buffer of its own, at the start of an entry point.
static void add_store(wr_module *module) {
  enum { BINDING = 20 };
  wr_instruction *entry = wr_module_entry_point(module, "");
  wr_cfg cfg = wr_cfg_build(module->arena, module);
  const wr_function *function = wr_cfg_function(&cfg, wr_instruction_operand(entry, 1));
  if (!function || !function->blocks.count) return;
  bool is_old = module->version < WR_SPIRV_VERSION(1, 3);
  uint32_t storage = is_old ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
  wr_builder builder = wr_builder_create(module);
  uint32_t word = wr_builder_type_integer(&builder, 32, false);
  uint32_t block = wr_builder_add_global(&builder, SpvOpTypeStruct, 0, WR_WORDS(word));
  uint32_t buffer =
      wr_builder_add_global(&builder, SpvOpVariable,
                            wr_builder_type_pointer(&builder, storage, block), WR_WORDS(storage));
  wr_builder_decorate(&builder, block,
                      WR_WORDS(is_old ? SpvDecorationBufferBlock : SpvDecorationBlock));
  wr_builder_decorate_member(&builder, block, 0, WR_WORDS(SpvDecorationOffset, 0));
  wr_builder_decorate(&builder, buffer, WR_WORDS(SpvDecorationDescriptorSet, 0));
  wr_builder_decorate(&builder, buffer, WR_WORDS(SpvDecorationBinding, BINDING));
  if (module->version >= WR_SPIRV_VERSION(1, 4))
    wr_instruction_splice(module, entry, entry->operand_count, 0, WR_WORDS(buffer));
  builder.cursor = wr_block_body_start(function->blocks.items[0]);
  uint32_t place =
      wr_builder_emit(&builder, SpvOpAccessChain, wr_builder_type_pointer(&builder, storage, word),
                      WR_WORDS(buffer, wr_builder_constant_u32(&builder, 0)));
  wr_builder_emit(&builder, SpvOpStore, 0,
                  WR_WORDS(place, wr_builder_emit(&builder, SpvOpLoad, word, WR_WORDS(place))));
}

// Each step feeds new code into the old, and stands only if the symptom does.
static wr_case *grow_module(wr_arena *arena, wr_worker *worker, wr_random *random,
                            const wr_case *record, const wr_verdict *verdict) {
  wr_case *grown = wr_case_clone(arena, record);
  for (int step = 0; step < MOST_GROWTH_STEPS; step++) {
    wr_module *module = wr_module_parse(arena, wr_case_words(grown), NULL);
    if (!module || module->instruction_count >= GROWN_INSTRUCTIONS) break;
    if (!wr_generate_into_module(module, random, &(wr_mutation_settings){.compute_only = true}))
      add_store(module);
    wr_case larger = *grown;
    wr_case_set_words(&larger, wr_module_write(arena, module));
    if (wr_symptom_equal(wr_worker_judge(arena, worker, &larger)->symptom, verdict->symptom))
      *grown = larger;
  }
  return grown;
}

static void write_function(wr_text *text, wr_random *random, int index) {
  static const char *const statements[] = {
      "v = v * 0.5 + float3(x, 1.0, 2.0);",
      "if (v.x > x) v.yz = abs(v.zy); else x += min(v.y, 3.0);",
      "for (int i = 0; i < 3; i++) x += v[i] * 0.25;",
      "m = mul(m, float2x2(x, 0.5, v.y, 1.0));",
      "x = dot(v, float3(0.5, 0.25, 1.0)) - m[0][1];",
      "n = (n * 5u + 3u) % 11u; x += float(n >> 1);",
      "switch (n & 3u) { case 0u: x = floor(x); break; default: v.x = max(x, 0.0); break; }",
      "v.xy = mul(v.xy, transpose(m)) * 0.125;",
  };
  wr_text_format(text, "float grown%d(float x, uint n) {\n", index);
  wr_text_append(text,
                 "  float3 v = float3(x, 2.0, 0.5); float2x2 m = float2x2(x, 1.0, 2.0, x);\n");
  for (size_t i = 0; i < WR_COUNT_OF(statements); i++)
    wr_text_format(text, "  %s\n", WR_RANDOM_PICK(random, statements));
  wr_text_append(text, "  return x + v.x + m[1][0];\n}\n");
}

// Functions that the entry point calls first, on a buffer of their own.
static wr_case *grow_source(wr_arena *arena, wr_random *random, const wr_case *record) {
  const char *source = wr_string_from_bytes(arena, wr_case_shader(record));
  const char *entry = strstr(source, "main("), *body = entry ? strchr(entry, '{') : NULL;
  int split = body ? (int)(body + 1 - source) : 0;
  wr_text text = {.arena = arena};
  wr_text_append(&text, "RWStructuredBuffer<float> grown : register(u20);\n");
  for (int i = 0; i < GROWN_FUNCTIONS; i++) write_function(&text, random, i);
  wr_text_format(&text, "%.*s\n", split, source);
  for (int i = 0; body && i < GROWN_FUNCTIONS; i++)
    wr_text_format(&text, "  grown[%d] = grown%d(grown[%d], %du);\n", i + 8, i, i, i);
  wr_text_append(&text, source + split);
  wr_case *grown = wr_case_clone(arena, record);
  wr_case_set_shader(grown, wr_string_as_bytes(wr_text_string(&text)));
  return grown;
}

static size_t length_of(const wr_case *test_case) {
  return wr_size_of(test_case, false).measures[WR_MEASURE_LENGTH];
}

static const char *cause_after_reduction(wr_arena *arena, const wr_case *test_case,
                                         const wr_verdict *verdict, size_t *size) {
  wr_reduction result = wr_reduce(arena, test_case, verdict,
                                  &(wr_reduce_settings){.worker = WORKER, .cause_of = cause_of});
  *size = result.size;
  return cause_of(arena, NULL, result.test_case, result.verdict);
}

// A record need not be as small as it can be, so its own reduction also names its cause.
static void try_record(wr_worker *worker, const wr_record *record) {
  WR_SCOPED_ARENA(arena);
  const wr_case *small = wr_record_case(&arena, record);
  const wr_verdict *verdict = small ? wr_worker_judge(&arena, worker, small) : NULL;
  if (!verdict || !wr_record_matches(&arena, record, verdict)) return;
  const char *name = record->name;
  wr_random random = wr_random_from_seed(wr_hash_string(name));
  const wr_case *large = small->language == WR_LANGUAGE(HLSL) ? grow_source(&arena, &random, small)
                         : small->language == WR_LANGUAGE(SPIRV) && small->task == WR_TASK(OPTIMIZE)
                             ? grow_module(&arena, worker, &random, small, verdict)
                             : small;
  const wr_verdict *grown = wr_worker_judge(&arena, worker, large);
  if (!wr_symptom_equal(grown->symptom, verdict->symptom) ||
      length_of(large) < 3 * length_of(small)) {
    printf("%s\tnot grown\n", name);
    return;
  }
  size_t size, unused;
  const char *own = cause_of(&arena, NULL, small, verdict);
  const char *reached = cause_after_reduction(&arena, large, grown, &size);
  bool is_own = !strcmp(reached, own) ||
                !strcmp(reached, cause_after_reduction(&arena, small, verdict, &unused));
  printf("%s\t%s\t%zu\t%zu\t%zu\t%s\t%s\n", name, is_own ? "own" : "other", length_of(small),
         length_of(large), size, own, reached);
}

int main(int count, char **arguments) {
  WR_SCOPED_ARENA(arena);
  wr_records records = {0};
  wr_error error = {"usage: bench-own_cause EVERY_NTH FOLDER..."};
  uint64_t stride = 0;
  bool is_ready = count > 2 && wr_string_to_number(arguments[1], &stride) && stride;
  for (int i = 2; is_ready && i < count; i++)
    is_ready = wr_records_read(&arena, arguments[i], &records, &error);
  if (!is_ready) {
    fprintf(stderr, "%s\n", error.message);
    return WR_EXIT_BAD_INPUT;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  // Each step in growing a hang costs this worker's whole limit.
  wr_worker_settings impatient = wr_worker_impatient(&WORKER);
  wr_worker *worker = wr_worker_create(&impatient);
  for (size_t i = 0; i < records.count; i += stride) try_record(worker, &records.items[i]);
  wr_worker_destroy(worker);
  return WR_EXIT_OK;
}
