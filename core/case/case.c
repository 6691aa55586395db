#include "core/case/case.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/case/message.h"

// The first byte is not ASCII, so that no text file is taken for one of ours.
static const char CASE_MAGIC[] = "\x89WRCASE\n";
static const char FINDING_MAGIC[] = "\x89WRFIND\n";
enum { MAGIC_SIZE = sizeof CASE_MAGIC - 1 };

wr_case *wr_case_create(wr_arena *arena) {
  wr_case *test_case = wr_message_create(arena, &wringer__case__descriptor);
  test_case->format_version = WR_FORMAT_VERSION;
  test_case->target_env = WR_DEFAULT_TARGET_ENV;
  return test_case;
}

wr_case *wr_case_clone(wr_arena *arena, const wr_case *original) {
  return wr_message_clone(arena, &original->base);
}

const char *wr_language_extension(wr_language language) {
  static const char *const extensions[] = {[WR_LANGUAGE(SPIRV)] = "spv",
                                           [WR_LANGUAGE(HLSL)] = "hlsl",
                                           [WR_LANGUAGE(GLSL)] = "glsl",
                                           [WR_LANGUAGE(SPIRV_ASSEMBLY)] = "spvasm",
                                           [WR_LANGUAGE(OPENCL_C)] = "cl"};
  return extensions[language];
}

static bool has_magic(wr_bytes bytes, const char *magic) {
  return bytes.size >= MAGIC_SIZE && !memcmp(bytes.data, magic, MAGIC_SIZE);
}

static void *decode(wr_arena *arena, wr_bytes bytes, const char *magic,
                    const ProtobufCMessageDescriptor *type, const char *noun, wr_error *error) {
  if (!has_magic(bytes, magic)) return WR_FAIL_NULL(error, "byte 0: not a wringer %s", noun);
  wr_bytes body = {bytes.data + MAGIC_SIZE, bytes.size - MAGIC_SIZE};
  void *message = wr_message_unpack(arena, type, body);
  // protobuf-c lets some malformed tags in, and then cannot read what it writes for them.
  WR_SCOPED_ARENA(scratch);
  if (message && wr_message_clone(&scratch, message)) return message;
  return WR_FAIL_NULL(error, "the %s is cut short or damaged", noun);
}

static bool check_version(uint32_t version, uint32_t newest, wr_error *error) {
  if (!version) return WR_FAIL(error, "it has no format version: it is cut short or damaged");
  if (version <= newest) return true;
  return WR_FAIL(error, "format version %u needs a newer wringer; this one reads up to %u", version,
                 newest);
}

// Two memories in one place would be compared with each other, and look like a miscompile.
static bool check_input(const wr_input *input, wr_error *error) {
  WR_SCOPED_ARENA(scratch);
  wr_map places = {0};
  for (size_t i = 0; i < input->n_resources; i++) {
    const wr_resource *resource = input->resources[i];
    if (!protobuf_c_enum_descriptor_get_value(&wringer__resource__kind__descriptor, resource->kind))
      return WR_FAIL(error, "unknown kind of resource %d", (int)resource->kind);
    if (resource->kind > WR_RESOURCE(IMAGE) && resource->kind != WR_RESOURCE(ARGUMENT)) continue;
    uint32_t place[] = {resource->kind, resource->set, resource->binding, resource->array_element};
    uint64_t key = wr_hash_bytes((wr_bytes){(const uint8_t *)place, sizeof place});
    if (wr_map_insert(&scratch, &places, key)->number++)
      return WR_FAIL(error, "binding %u:%u is given twice", resource->set, resource->binding);
  }
  return true;
}

static bool check_case(const wr_case *test_case, wr_error *error) {
  if (!check_version(test_case->format_version, WR_FORMAT_VERSION, error)) return false;
  if (!protobuf_c_enum_descriptor_get_value(&wringer__language__descriptor, test_case->language))
    return WR_FAIL(error, "unknown language %d", (int)test_case->language);
  if (!protobuf_c_enum_descriptor_get_value(&wringer__task__descriptor, test_case->task))
    return WR_FAIL(error, "unknown task %d", (int)test_case->task);
  for (size_t i = 0; i < test_case->n_inputs; i++) {
    if (check_input(test_case->inputs[i], error)) continue;
    wr_error_locate(error, "input %zu", i + 1);
    return false;
  }
  return *test_case->target_env ||
         WR_FAIL(error, "the case is cut short: it has no target environment");
}

wr_bytes wr_case_encode(wr_arena *arena, const wr_case *test_case) {
  return wr_message_pack(arena, CASE_MAGIC, &test_case->base);
}

bool wr_case_has_magic(wr_bytes bytes) { return has_magic(bytes, CASE_MAGIC); }

wr_case *wr_case_decode(wr_arena *arena, wr_bytes bytes, wr_error *error) {
  wr_case *test_case = decode(arena, bytes, CASE_MAGIC, &wringer__case__descriptor, "case", error);
  return test_case && check_case(test_case, error) ? test_case : NULL;
}

wr_bytes wr_finding_encode(wr_arena *arena, const wr_finding *finding) {
  return wr_message_pack(arena, FINDING_MAGIC, &finding->base);
}

bool wr_finding_has_magic(wr_bytes bytes) { return has_magic(bytes, FINDING_MAGIC); }

wr_finding *wr_finding_decode(wr_arena *arena, wr_bytes bytes, wr_error *error) {
  wr_finding *finding =
      decode(arena, bytes, FINDING_MAGIC, &wringer__finding__descriptor, "finding", error);
  if (!finding || !check_version(finding->format_version, WR_FINDING_FORMAT_VERSION, error))
    return NULL;
  if (!finding->verdict || !finding->original || !finding->reduced)
    return WR_FAIL_NULL(error, "the finding is cut short or damaged");
  return check_case(finding->original, error) && check_case(finding->reduced, error) ? finding
                                                                                     : NULL;
}

wr_bytes wr_case_shader(const wr_case *test_case) { return wr_field_bytes(test_case->shader); }

wr_words wr_case_words(const wr_case *test_case) { return wr_field_words(test_case->shader); }

wr_strings wr_case_passes(const wr_case *test_case) { return WR_FIELD_STRINGS(test_case, passes); }

wr_strings wr_case_options(const wr_case *test_case) {
  return WR_FIELD_STRINGS(test_case, options);
}

void wr_case_set_shader(wr_case *test_case, wr_bytes shader) {
  test_case->shader = wr_field_of_bytes(shader);
}

void wr_case_set_words(wr_case *test_case, wr_words words) {
  test_case->shader = wr_field_of_words(words);
}

void wr_case_set_passes(wr_case *test_case, wr_strings passes) {
  test_case->passes = (char **)passes.items;
  test_case->n_passes = passes.count;
}

void wr_case_set_options(wr_case *test_case, wr_strings options) {
  test_case->options = (char **)options.items;
  test_case->n_options = options.count;
}

void wr_case_add_option(wr_arena *arena, wr_case *test_case, const char *option) {
  wr_strings options = wr_case_options(test_case);
  wr_strings_add_once(arena, &options, option);
  wr_case_set_options(test_case, options);
}

void wr_case_add_input(wr_arena *arena, wr_case *test_case, wr_input *input) {
  WR_FIELD_APPEND(arena, test_case, inputs, input);
}

void wr_case_attach(wr_arena *arena, wr_case *test_case, const char *name, wr_bytes data) {
  wr_attachment *attachment = wr_message_create(arena, &wringer__attachment__descriptor);
  attachment->name = (char *)name;
  attachment->data = wr_field_of_bytes(data);
  WR_FIELD_APPEND(arena, test_case, attachments, attachment);
}

wr_input *wr_input_create(wr_arena *arena) {
  return wr_message_create(arena, &wringer__input__descriptor);
}

wr_input *wr_input_clone(wr_arena *arena, const wr_input *original) {
  return wr_message_clone(arena, &original->base);
}

wr_resource *wr_input_add(wr_arena *arena, wr_input *input, wr_resource_kind kind, uint32_t set,
                          uint32_t binding, wr_bytes data) {
  wr_resource *resource = wr_message_create(arena, &wringer__resource__descriptor);
  resource->kind = kind;
  resource->set = set;
  resource->binding = binding;
  resource->data = (ProtobufCBinaryData){data.size, wr_arena_copy(arena, data.data, data.size)};
  WR_FIELD_APPEND(arena, input, resources, resource);
  return resource;
}

wr_resource *wr_input_find(const wr_input *input, wr_resource_kind kind, uint32_t set,
                           uint32_t binding, uint32_t array_element) {
  for (size_t i = 0; i < input->n_resources; i++) {
    wr_resource *resource = input->resources[i];
    if (resource->kind == kind && resource->set == set && resource->binding == binding &&
        resource->array_element == array_element)
      return resource;
  }
  return NULL;
}

uint32_t wr_input_workgroup_count(const wr_input *input, size_t axis) {
  return axis < input->n_workgroups ? input->workgroups[axis] : 1;
}
