// AmberScript's PIPELINE and DERIVE_PIPELINE.
#include "core/base/text.h"
#include "core/import/amber/amber_script.h"

enum { DEFAULT_FRAMEBUFFER_EXTENT = 250 };

typedef WR_VECTOR(wr_amber_binding) binding_list;

typedef struct {
  wr_amber_reader *reader;
  wr_amber_pipeline *pipeline;
  uint32_t framebuffer[2];
  WR_VECTOR(wr_amber_buffer *) attachments; // They take the framebuffer's size.
} pipeline_parser;

const wr_amber_pipeline *wr_amber_take_pipeline(wr_amber_reader *reader) {
  const wr_amber_pipeline *pipeline = NULL;
  const char *name = wr_amber_take_word(reader, "a pipeline's name");
  WR_AMBER_FIND(pipeline, &reader->script->pipelines, name);
  if (pipeline) return pipeline;
  wr_amber_fail(reader, "no pipeline is named '%s'", name);
  return wr_amber_add_pipeline(reader, name, NULL);
}

static const wr_amber_shader *take_shader(wr_amber_reader *reader) {
  const wr_amber_shader *shader = NULL;
  const char *name = wr_amber_take_word(reader, "a shader's name");
  WR_AMBER_FIND(shader, &reader->script->shaders, name);
  if (!shader) wr_amber_fail(reader, "no shader is named '%s'", name);
  return shader;
}

// 'SPECIALIZE' ID 'AS' TYPE VALUE
static void parse_specialization(wr_amber_reader *reader, wr_amber_pipeline *pipeline) {
  wr_amber_specialization given = {wr_amber_take_number(reader, "a constant's id")};
  wr_amber_expect(reader, "AS");
  given.type = wr_amber_take_type(reader);
  given.value = wr_amber_take_value(reader, &given.type);
  WR_FOREACH(old, &pipeline->specializations) {
    if (old->id != given.id) continue;
    *old = given;
    return;
  }
  if (wr_amber_has_room(reader, pipeline->specializations.count))
    WR_PUSH(reader->arena, &pipeline->specializations, given);
}

// 'ATTACH' NAME ['TYPE' 'compute'] ['ENTRY_POINT' NAME] specialization*
static void parse_attach(pipeline_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  wr_amber_pipeline *pipeline = parser->pipeline;
  const wr_amber_shader *shader = take_shader(reader);
  if (shader != pipeline->shader) {
    pipeline->shader = shader;
    pipeline->entry_point = "main";
    pipeline->passes.count = pipeline->specializations.count = 0;
  }
  if (wr_amber_accept(reader, "TYPE")) wr_amber_expect(reader, "compute");
  if (wr_amber_accept(reader, "ENTRY_POINT"))
    pipeline->entry_point = wr_amber_take_word(reader, "an entry point");
  while (wr_amber_accept(reader, "SPECIALIZE")) parse_specialization(reader, pipeline);
}

// 'SHADER_OPTIMIZATION' NAME FLAG* 'END'
static void parse_optimization(pipeline_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  if (take_shader(reader) != parser->pipeline->shader)
    wr_amber_fail(reader, "that shader is not attached");
  wr_strings passes = {0};
  while (wr_amber_block_goes_on(reader)) {
    const char *flag = wr_amber_take_word(reader, "a pass");
    WR_PUSH(reader->arena, &passes,
            wr_arena_format(reader->arena, "%s%s", *flag == '-' ? "" : "--", flag));
  }
  parser->pipeline->passes = passes;
}

// 'COMPILE_OPTIONS' NAME OPTION* 'END'. They are for OpenCL C alone.
static void parse_compile_options(pipeline_parser *parser) {
  while (wr_amber_block_goes_on(parser->reader)) wr_amber_skip(parser->reader);
}

// 'SUBGROUP' NAME (SETTING VALUE)* 'END'
static void parse_subgroup(pipeline_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  take_shader(reader);
  while (wr_amber_block_goes_on(reader)) {
    bool is_size = wr_amber_accept(reader, "REQUIRED_SIZE");
    if (!is_size && !wr_amber_accept(reader, "VARYING_SIZE"))
      wr_amber_expect(reader, "FULLY_POPULATED");
    if (!is_size || !wr_amber_at_number(reader))
      wr_amber_take_word(reader, "a setting");
    else if (wr_amber_take_number(reader, "a size") != WR_SUBGROUP_SIZE)
      wr_amber_fail_unsupported(
          reader,
          wr_arena_format(reader->arena, "a subgroup size other than %d", WR_SUBGROUP_SIZE));
  }
}

// 'FRAMEBUFFER_SIZE' WIDTH HEIGHT
static void parse_framebuffer_size(pipeline_parser *parser) {
  for (size_t i = 0; i < WR_COUNT_OF(parser->framebuffer); i++)
    parser->framebuffer[i] = wr_amber_take_number(parser->reader, "a size");
}

static wr_resource_kind take_descriptor_type(wr_amber_reader *reader) {
  static const char *const buffers[] = {"uniform", "storage", "uniform_dynamic", "storage_dynamic"};
  static const char *const images[] = {"storage_image", "sampled_image", "combined_image_sampler",
                                       "uniform_texel_buffer", "storage_texel_buffer"};
  for (size_t i = 0; i < WR_COUNT_OF(buffers); i++) {
    if (wr_amber_accept(reader, buffers[i])) return WR_RESOURCE(BUFFER);
  }
  for (size_t i = 0; i < WR_COUNT_OF(images); i++) {
    if (wr_amber_accept(reader, images[i])) return WR_RESOURCE(IMAGE);
  }
  wr_amber_fail_expected(reader, "a use such as storage, uniform or storage_image");
  return WR_RESOURCE(BUFFER);
}

// ('OFFSET' | 'DESCRIPTOR_OFFSET' | 'DESCRIPTOR_RANGE') NUMBER+ | 'BASE_MIP_LEVEL' NUMBER
static bool parse_view(wr_amber_reader *reader, binding_list bindings) {
  if (wr_amber_accept(reader, "OFFSET") || wr_amber_accept(reader, "DESCRIPTOR_OFFSET")) {
    WR_FOREACH(binding, &bindings) binding->offset += wr_amber_take_number(reader, "an offset");
  } else if (wr_amber_accept(reader, "DESCRIPTOR_RANGE")) {
    WR_FOREACH(binding, &bindings)
      binding->range = wr_amber_accept(reader, "-1") ? 0 : wr_amber_take_number(reader, "a range");
  } else if (wr_amber_accept(reader, "BASE_MIP_LEVEL")) {
    if (wr_amber_take_number(reader, "a level")) wr_amber_fail(reader, "the image has one level");
  } else {
    return false;
  }
  return true;
}

// USE ['SAMPLER' NAME] 'DESCRIPTOR_SET' SET 'BINDING' BINDING view*
static void parse_descriptors(pipeline_parser *parser, binding_list bindings) {
  wr_amber_reader *reader = parser->reader;
  wr_resource_kind kind = take_descriptor_type(reader);
  if (wr_amber_accept(reader, "SAMPLER")) {
    wr_amber_take_word(reader, "a sampler's name");
    parser->pipeline->has_sampler = true;
  }
  wr_amber_expect(reader, "DESCRIPTOR_SET");
  uint32_t set = wr_amber_take_number(reader, "a set");
  wr_amber_expect(reader, "BINDING");
  uint32_t number = wr_amber_take_number(reader, "a binding");
  while (parse_view(reader, bindings)) continue;
  for (uint32_t i = 0; i < bindings.count; i++) {
    const wr_amber_binding *view = &bindings.items[i];
    wr_amber_bind(
        reader, parser->pipeline,
        (wr_amber_binding){view->buffer, kind, set, number, i, view->offset, view->range});
  }
}

// 'BIND' ('BUFFER' NAME | 'BUFFER_ARRAY' NAME+) 'AS' ('push_constant' | 'color' ... | descriptors)
static void parse_bind(pipeline_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  // No result that depends on a sampler can be checked, so its settings do not matter.
  if (wr_amber_at(reader, "SAMPLER") || wr_amber_at(reader, "SAMPLER_ARRAY")) {
    parser->pipeline->has_sampler = true;
    wr_amber_skip_line(reader);
    return;
  }
  bool is_array = wr_amber_accept(reader, "BUFFER_ARRAY");
  if (!is_array) wr_amber_expect(reader, "BUFFER");
  binding_list bindings = {0};
  wr_amber_buffer *buffer = NULL;
  do {
    buffer = wr_amber_take_buffer(reader);
    WR_PUSH(reader->arena, &bindings, (wr_amber_binding){buffer, WR_RESOURCE(PUSH_CONSTANTS)});
  } while (is_array && *reader->token && !wr_amber_at(reader, "AS"));
  wr_amber_expect(reader, "AS");
  if (wr_amber_accept(reader, "push_constant")) {
    wr_amber_bind(reader, parser->pipeline, bindings.items[0]);
  } else if (wr_amber_accept(reader, "color")) {
    WR_PUSH(reader->arena, &parser->attachments, buffer);
    wr_amber_skip_line(reader);
  } else {
    parse_descriptors(parser, bindings);
  }
}

static void parse_setting(pipeline_parser *parser) {
  static const struct {
    const char *keyword;
    void (*parse)(pipeline_parser *parser);
  } settings[] = {
      {"ATTACH", parse_attach},
      {"BIND", parse_bind},
      {"SHADER_OPTIMIZATION", parse_optimization},
      {"COMPILE_OPTIONS", parse_compile_options},
      {"SUBGROUP", parse_subgroup},
      {"FRAMEBUFFER_SIZE", parse_framebuffer_size},
  };
  for (size_t i = 0; i < WR_COUNT_OF(settings); i++) {
    if (!wr_amber_accept(parser->reader, settings[i].keyword)) continue;
    settings[i].parse(parser);
    wr_amber_end_line(parser->reader);
    return;
  }
  wr_amber_fail_expected(parser->reader, "ATTACH, BIND, SHADER_OPTIMIZATION, SUBGROUP or END");
}

static void parse_body(wr_amber_reader *reader, const char *name, const wr_amber_pipeline *parent) {
  const wr_amber_pipeline *taken = NULL;
  WR_AMBER_FIND(taken, &reader->script->pipelines, name);
  if (taken) wr_amber_fail(reader, "there is already a pipeline named '%s'", name);
  pipeline_parser parser = {reader,
                            wr_amber_add_pipeline(reader, name, parent),
                            {DEFAULT_FRAMEBUFFER_EXTENT, DEFAULT_FRAMEBUFFER_EXTENT}};
  wr_amber_end_line(reader);
  while (wr_amber_block_goes_on(reader)) parse_setting(&parser);
  if (!parser.pipeline->shader) wr_amber_fail(reader, "the pipeline has no shader");
  WR_FOREACH(buffer, &parser.attachments) {
    if ((*buffer)->size) continue;
    memcpy((*buffer)->extent, parser.framebuffer, sizeof parser.framebuffer);
    wr_amber_size_image(reader, *buffer);
  }
}

// 'PIPELINE' 'compute' NAME setting* 'END'
void wr_amber_parse_pipeline(wr_amber_reader *reader) {
  if (wr_amber_accept(reader, "graphics") || wr_amber_accept(reader, "raytracing"))
    wr_amber_fail_unsupported(reader, "a pipeline that is not compute");
  wr_amber_expect(reader, "compute");
  parse_body(reader, wr_amber_take_word(reader, "a name"), NULL);
}

// 'DERIVE_PIPELINE' NAME 'FROM' NAME setting* 'END'
void wr_amber_parse_derived_pipeline(wr_amber_reader *reader) {
  const char *name = wr_amber_take_word(reader, "a name");
  wr_amber_expect(reader, "FROM");
  parse_body(reader, name, wr_amber_take_pipeline(reader));
}
