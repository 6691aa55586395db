// LLVM's offload tests: HLSL, and a pipeline in YAML with the buffers that it must produce.
#include <math.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <yaml.h>

#include "core/base/file.h"
#include "core/case/message.h"
#include "core/hlsl/profile.h"
#include "core/refinement/reference.h"
#include "tests/core/hlsl/source_case.h"

typedef enum { EXPECTED, PARTLY_UNDEFINED, UNDEFINED_BEHAVIOR, UNSUPPORTED, WRONG } grade;

typedef struct {
  wr_arena *arena;
  yaml_document_t document;
  const yaml_node_t *root;
  wr_input *input;
  wr_map resources; // From a buffer's node to the first resource that it fills.
} pipeline;

static const char *text_of(const yaml_node_t *node) {
  return node ? (char *)node->data.scalar.value : "";
}

static const yaml_node_t *field(pipeline *test, const yaml_node_t *mapping, const char *key) {
  if (!mapping) return NULL;
  for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
       pair < mapping->data.mapping.pairs.top; pair++)
    if (!strcmp(text_of(yaml_document_get_node(&test->document, pair->key)), key))
      return yaml_document_get_node(&test->document, pair->value);
  return NULL;
}

static const yaml_node_t *item(pipeline *test, const yaml_node_t *sequence, size_t index) {
  if (!sequence || sequence->data.sequence.items.start + index >= sequence->data.sequence.items.top)
    return NULL;
  return yaml_document_get_node(&test->document, sequence->data.sequence.items.start[index]);
}

static double number(pipeline *test, const yaml_node_t *mapping, const char *key,
                     double otherwise) {
  const yaml_node_t *node = field(test, mapping, key);
  return node ? strtod(text_of(node), NULL) : otherwise;
}

static const yaml_node_t *buffer_named(pipeline *test, const yaml_node_t *name) {
  const yaml_node_t *buffer;
  for (size_t i = 0; (buffer = item(test, field(test, test->root, "Buffers"), i)); i++)
    if (!strcmp(text_of(field(test, buffer, "Name")), text_of(name))) break;
  return buffer;
}

static wr_field format_of(pipeline *test, const yaml_node_t *buffer) {
  const char *name = text_of(field(test, buffer, "Format"));
  wr_field_kind kind = strchr("FD", *name) ? WR_FIELD_FLOAT
                       : *name == 'I'      ? WR_FIELD_SIGNED
                                           : WR_FIELD_UNSIGNED;
  return (wr_field){0, kind, strstr(name, "16") ? 16 : strstr(name, "64") ? 64 : 32};
}

static wr_bytes data_of(pipeline *test, const yaml_node_t *buffer, size_t element) {
  wr_field format = format_of(test, buffer);
  const yaml_node_t *values = field(test, buffer, "Data"), *value;
  if (values && item(test, values, 0)->type == YAML_SEQUENCE_NODE)
    values = item(test, values, element);
  size_t size = (size_t)number(test, buffer, "FillSize", 0);
  WR_VECTOR(uint8_t) bytes = {0};
  for (size_t i = 0;
       (value = values ? item(test, values, i) : field(test, buffer, "FillValue")) || !values;
       i++) {
    if (!values && bytes.count >= size) break;
    bool is_real = format.kind == WR_FIELD_FLOAT && format.width > 16;
    uint64_t bits = is_real ? wr_float_encode(strtod(text_of(value), NULL), format.width)
                            : strtoull(text_of(value), NULL, 0);
    WR_APPEND(test->arena, &bytes, (uint8_t *)&bits, format.width / 8);
  }
  return (wr_bytes){bytes.items, bytes.count};
}

static void describe_image(pipeline *test, const yaml_node_t *buffer, wr_resource *image) {
  static const uint32_t formats[][4] = {
      [WR_FIELD_UNSIGNED] = {SpvImageFormatR32ui, SpvImageFormatRg32ui, SpvImageFormatRgba32ui,
                             SpvImageFormatR64ui},
      [WR_FIELD_SIGNED] = {SpvImageFormatR32i, SpvImageFormatRg32i, SpvImageFormatRgba32i,
                           SpvImageFormatR64i},
      [WR_FIELD_FLOAT] = {SpvImageFormatR32f, SpvImageFormatRg32f, SpvImageFormatRgba32f,
                          SpvImageFormatR16f}};
  wr_field format = format_of(test, buffer);
  image->format =
      formats[format.kind][format.width == 32 ? (int)number(test, buffer, "Channels", 1) / 2 : 3];
  const yaml_node_t *extent = field(test, buffer, "OutputProps");
  if (extent)
    WR_FIELD_APPEND(test->arena, image, extent, (uint32_t)number(test, extent, "Width", 1));
  if (extent)
    WR_FIELD_APPEND(test->arena, image, extent, (uint32_t)number(test, extent, "Height", 1));
}

static void add_resource(pipeline *test, const yaml_node_t *description, uint32_t set) {
  const yaml_node_t *buffer = buffer_named(test, field(test, description, "Name"));
  const char *kind = text_of(field(test, description, "Kind"));
  bool is_image = strstr(kind, "Texture") || wr_hlsl_word_in(kind, "Buffer RWBuffer");
  double binding = number(test, field(test, description, "VulkanBinding"), "Binding",
                          number(test, field(test, description, "DirectXBinding"), "Register", 0));
  if (!field(test, description, "VulkanBinding"))
    set = (uint32_t)number(test, field(test, description, "DirectXBinding"), "Space", 0);
  for (uint32_t element = 0; buffer && element < number(test, buffer, "ArraySize", 1); element++) {
    wr_resource *resource =
        wr_input_add(test->arena, test->input, is_image ? WR_RESOURCE(IMAGE) : WR_RESOURCE(BUFFER),
                     set, (uint32_t)binding, data_of(test, buffer, element));
    resource->array_element = element;
    if (is_image) describe_image(test, buffer, resource);
    if (!element)
      wr_map_insert(test->arena, &test->resources, (uintptr_t)buffer)->pointer = resource;
  }
}

static void make_input(pipeline *test) {
  const yaml_node_t *set, *each;
  test->input = wr_input_create(test->arena);
  for (uint32_t i = 0; (set = item(test, field(test, test->root, "DescriptorSets"), i)); i++)
    for (size_t j = 0; (each = item(test, field(test, set, "Resources"), j)); j++)
      add_resource(test, each, i);
  const yaml_node_t *groups =
      field(test, field(test, test->root, "DispatchParameters"), "DispatchGroupCount");
  for (size_t i = 0; (each = item(test, groups, i)); i++)
    WR_FIELD_APPEND(test->arena, test->input, workgroups,
                    (uint32_t)strtoul(text_of(each), NULL, 0));
}

// By the test's own rule, on the evaluator's nominal value.
static grade grade_scalar(pipeline *test, const yaml_node_t *rule, wr_field format,
                          wr_scalar actual, uint64_t expected) {
  if (format.kind != WR_FIELD_FLOAT)
    return (actual.bits ^ expected) & ~actual.unknown ? WRONG
           : actual.unknown                           ? PARTLY_UNDEFINED
                                                      : EXPECTED;
  double error = wr_scalar_error(actual, format.width);
  if (isinf(error)) return PARTLY_UNDEFINED;
  double got = wr_float_decode(actual.bits, format.width),
         wanted = wr_float_decode(expected, format.width);
  uint64_t steps = actual.bits > expected ? actual.bits - expected : expected - actual.bits;
  if (got == wanted || (isnan(got) && isnan(wanted)) ||
      (double)steps <= number(test, rule, "ULPT", 0) ||
      fabs(got - wanted) <= number(test, rule, "Epsilon", 0))
    return EXPECTED;
  return fabs(got - wanted) <= error ? PARTLY_UNDEFINED : WRONG;
}

static grade grade_result(pipeline *test, const yaml_node_t *rule, const wr_run *run,
                          const char **reason) {
  const yaml_node_t *actual = buffer_named(test, field(test, rule, "Actual"));
  const yaml_node_t *expected = buffer_named(test, field(test, rule, "Expected"));
  const wr_resource *resource = wr_map_find(&test->resources, (uintptr_t)actual)->pointer;
  wr_field format = format_of(test, actual);
  grade worst = EXPECTED;
  for (uint32_t element = 0; element < number(test, expected, "ArraySize", 1); element++) {
    const wr_memory *memory =
        wr_run_memory(run, resource->kind, resource->set, resource->binding, element);
    wr_bytes wanted = data_of(test, expected, element);
    for (size_t offset = 0; offset < wanted.size; offset += format.width / 8) {
      uint64_t bits = 0;
      memcpy(&bits, wanted.data + offset, format.width / 8);
      wr_scalar value = wr_memory_read(memory, offset, format.kind, format.width);
      grade found = grade_scalar(test, rule, format, value, bits);
      if (found > worst)
        *reason = wr_arena_format(test->arena, "%s, byte %zu: %#llx for %#llx",
                                  text_of(field(test, actual, "Name")), offset,
                                  (unsigned long long)value.bits, (unsigned long long)bits);
      worst = WR_MAX(worst, found);
    }
  }
  return worst;
}

static grade grade_run(pipeline *test, const char *file, const char *source, const char **reason) {
  make_input(test);
  wr_hlsl_options options = {
      "comp", text_of(field(test, item(test, field(test, test->root, "Shaders"), 0), "Entry")),
      .step_limit = 2000000, .has_16_bit_types = strstr(file, "-enable-16bit-types"),
      .has_direct3d_layout = strstr(file, "-fvk-use-dx-layout")};
  wr_case *shader = wr_test_hlsl(test->arena, source);
  wr_hlsl_state_profile(test->arena, shader, strstr(file, "-HV 2018") ? "2018" : "2021");
  const wr_hlsl_run *evaluated =
      wr_hlsl_evaluate(test->arena, wr_hlsl_load(test->arena, shader), test->input, &options);
  *reason = evaluated->reason;
  if (evaluated->status != WR_HLSL_RUN_OK)
    return evaluated->status == WR_HLSL_RUN_UNDEFINED_BEHAVIOR ? UNDEFINED_BEHAVIOR : UNSUPPORTED;
  const wr_run *run = wr_reference_run(test->arena, evaluated, test->input);
  grade worst = EXPECTED;
  const yaml_node_t *rule;
  for (size_t i = 0; (rule = item(test, field(test, test->root, "Results"), i)) && worst != WRONG;
       i++) {
    grade found = grade_result(test, rule, run, reason);
    worst = WR_MAX(worst, found);
  }
  return worst;
}

// From the line after the one that has `name`, up to the next part.
static const char *part_of(wr_arena *arena, const char *file, const char *name) {
  const char *start = strchr(strstr(file, name), '\n'), *end = start;
  while ((end = strstr(end + 1, "--- ")) && end[-1] != '#' && end[-1] != '/') continue;
  return wr_arena_substring(arena, start,
                            end ? (size_t)(end - start) - (end[-1] == '#' ? 1 : 2) : strlen(start));
}

static grade grade_file(wr_arena *arena, const char *path, const char **reason) {
  const char *file = wr_test_read_text(arena, path), *description = part_of(arena, file, ".yaml");
  // LLVM's reader allows a doubled comma.
  while (strstr(description, ",,")) description = wr_test_replace(arena, description, ",,", ",");
  pipeline test = {arena};
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, (const unsigned char *)description, strlen(description));
  if (!yaml_parser_load(&parser, &test.document)) fail_msg("%s: %s", path, parser.problem);
  test.root = yaml_document_get_root_node(&test.document);
  grade found = grade_run(&test, file, part_of(arena, file, ".hlsl"), reason);
  yaml_document_delete(&test.document);
  yaml_parser_delete(&parser);
  return found;
}

WR_TEST(the_evaluator_is_wrong_on_none_and_right_on_most_that_it_supports) {
  wr_strings paths = {0};
  assert_true(wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/offload-test-suite"),
                                      &paths, NULL));
  size_t counts[WRONG + 1] = {0};
  WR_FOREACH(path, &paths) {
    if (!wr_hlsl_word_in(wr_path_extension(*path), "test yaml")) continue;
    WR_SCOPED_ARENA(scratch);
    const char *reason = "";
    grade found = grade_file(&scratch, *path, &reason);
    counts[found]++;
    if (found == WRONG) print_message("%s: %s\n", *path, reason);
  }
  print_message("%zu as expected, %zu partly undefined, %zu undefined behaviour, %zu unsupported\n",
                counts[EXPECTED], counts[PARTLY_UNDEFINED], counts[UNDEFINED_BEHAVIOR],
                counts[UNSUPPORTED]);
  assert_int_equal(counts[WRONG], 0);
  assert_true(counts[EXPECTED] >= 150);
}
