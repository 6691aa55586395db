// Whole programs: declarations, functions, the entry point, and the case around them.
#include "core/hlsl/checker.h"
#include "core/hlsl/parser.h"
#include "core/hlsl/printer.h"
#include "mutators/batch.h"
#include "mutators/hlsl/builder.h"
#include "mutators/hlsl/hlsl.h"
#include "mutators/pipeline/pipeline.h"

// Binding 0 is left for the loose uniforms, which glslang puts there.
enum { SRC = 1, WORDS, RATIOS, REALS };
enum { STATEMENT_DEPTH = 2, INPUT_COUNT = 3, MOST_ATTEMPTS = 4 };

typedef struct {
  wr_hlsl_builder builder;
  uint32_t next_binding;
  wr_hlsl_term shared; // A groupshared variable, if there is one.
  size_t first_observed;
  bool has_counters, has_counter_bytes, has_sampler; // The parts of a batch share these.
} program;

// In either of the two ways to give one. `letter` is the register's class.
static void emit_bound(program *state, const char *declarator, char letter, const char *rest) {
  wr_hlsl_builder *builder = &state->builder;
  uint32_t binding = state->next_binding++;
  if (wr_hlsl_lacks(builder, "register") ||
      (!wr_hlsl_lacks(builder, "vk::binding") && WR_CHANCE(builder, 50)))
    WR_EMIT(builder, "[[vk::binding(%u)]] %s%s\n", binding, declarator, rest);
  else
    WR_EMIT(builder, "%s : register(%c%u)%s\n", declarator, letter, binding, rest);
}

static const char *member_declaration(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                      const char *name) {
  bool has_order = wr_hlsl_type_without_arrays(type)->shape == WR_HLSL_SHAPE_MATRIX &&
                   WR_HAS(builder, MATRIX_ORDERS);
  const char *order = has_order ? wr_hlsl_pick_word(builder, "row_major column_major") : "";
  return WR_TEXT(builder, "%s %s;\n", order, wr_hlsl_declarator(builder, type, name));
}

static void emit_struct(wr_hlsl_builder *builder) {
  enum { MOST_SLOTS = 16 };
  const char *name = wr_hlsl_fresh_name(builder, 'S');
  bool is_typedef = WR_HAS(builder, TYPEDEFS) && WR_CHANCE(builder, 50);
  WR_EMIT(builder, "%sstruct %s {\n", is_typedef ? "typedef " : "", is_typedef ? "" : name);
  wr_hlsl_nodes members = {0};
  for (uint32_t count = 1 + WR_BELOW(builder, 3), slots = 0; count && slots < MOST_SLOTS; count--) {
    wr_hlsl_node *member = WR_NEW(builder->arena, wr_hlsl_node);
    member->text = WR_TEXT(builder, "m%zu", members.count);
    member->type = wr_hlsl_pick_type(builder);
    slots += member->type->slot_count;
    WR_EMIT(builder, "%s", member_declaration(builder, member->type, member->text));
    WR_PUSH(builder->arena, &members, member);
  }
  const wr_hlsl_type *type = wr_hlsl_struct_type(builder->arena, name, members);
  if (!is_typedef) wr_hlsl_emit_methods(builder, type);
  WR_EMIT(builder, "}%s%s;\n", is_typedef ? " " : "", is_typedef ? name : "");
  WR_PUSH(builder->arena, &builder->structs, type);
}

// Without bools, whose words an input would have to keep to 0 and 1, or types of varying size.
static const wr_hlsl_type *pick_stored_type(wr_hlsl_builder *builder) {
  for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const wr_hlsl_type *type = wr_hlsl_pick_type(builder);
    uint32_t slot = 0;
    while (slot < type->slot_count &&
           wr_hlsl_scalar_width(wr_hlsl_type_scalar_at(type, slot)) >= 32)
      slot++;
    if (slot == type->slot_count) return type;
  }
  return wr_hlsl_scalar_type(WR_HLSL_INT);
}

static void emit_resource(program *state, const char *kinds) {
  wr_hlsl_builder *builder = &state->builder;
  wr_hlsl_type *type = WR_NEW(builder->arena, wr_hlsl_type);
  const char *spelling = wr_hlsl_pick_word(builder, kinds);
  if (!spelling) return;
  // Several invocations would race on it.
  if (builder->invocation_count > 1 && wr_string_starts_with(spelling, "RW")) spelling += 2;
  if (wr_hlsl_lacks(builder, spelling)) return;
  wr_hlsl_type_from_name(spelling, type);
  if (type->resource->class != WR_HLSL_BYTE_BUFFER) {
    static const wr_hlsl_scalar scalars[] = {WR_HLSL_INT, WR_HLSL_UINT, WR_HLSL_FLOAT};
    wr_hlsl_scalar scalar = WR_RANDOM_PICK(builder->random, scalars);
    type->element = wr_hlsl_vector_type(builder->arena, scalar, 1U << WR_BELOW(builder, 3));
    spelling = WR_TEXT(builder, "%s<%s>", spelling, wr_hlsl_spell(builder, type->element));
  }
  wr_hlsl_term term = {wr_hlsl_fresh_name(builder, 'r'), type};
  emit_bound(state, WR_TEXT(builder, "%s %s", spelling, term.text),
             wr_hlsl_register_class(type->resource), ";");
  WR_PUSH(builder->arena, &builder->resources, term);
}

static void emit_texture(program *state) {
  emit_resource(state, "Texture1D Texture2D Texture2D Texture2DArray Texture3D Buffer RWBuffer "
                       "RWTexture1D RWTexture2D RWTexture3D");
}

static void emit_constant_buffer(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  emit_bound(state, WR_TEXT(builder, "cbuffer %s", wr_hlsl_fresh_name(builder, 'B')), 'b', " {");
  for (uint32_t count = 1 + WR_BELOW(builder, 4); count; count--) {
    wr_hlsl_term member = {wr_hlsl_fresh_name(builder, 'u'), pick_stored_type(builder)};
    WR_EMIT(builder, "%s", member_declaration(builder, member.type, member.text));
    wr_hlsl_add_variable(builder, member, false, false);
  }
  if (WR_HAS(builder, RESOURCES_IN_BLOCKS)) emit_texture(state);
  WR_EMIT(builder, "};\n");
}

static void emit_record_buffer(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  const wr_hlsl_type *type = wr_hlsl_type_without_arrays(pick_stored_type(builder));
  const char *name = wr_hlsl_fresh_name(builder, 'r'), *element = wr_hlsl_spell(builder, type);
  bool is_constant = type->shape == WR_HLSL_SHAPE_STRUCT && WR_CHANCE(builder, 25);
  bool is_writable = !is_constant && builder->invocation_count == 1 && WR_CHANCE(builder, 60);
  const char *kind = is_constant   ? "ConstantBuffer"
                     : is_writable ? "RWStructuredBuffer"
                                   : "StructuredBuffer";
  if (wr_hlsl_lacks(builder, kind)) return;
  wr_hlsl_type buffer;
  wr_hlsl_type_from_name(kind, &buffer);
  emit_bound(state, WR_TEXT(builder, "%s<%s> %s", kind, element, name),
             wr_hlsl_register_class(buffer.resource), ";");
  if (!is_constant)
    wr_hlsl_add_variable(builder, (wr_hlsl_term){WR_TEXT(builder, "%s[1]", name), type},
                         is_writable, false);
  for (size_t i = 0; is_constant && i < type->members.count; i++) {
    const wr_hlsl_node *member = type->members.items[i];
    wr_hlsl_add_variable(
        builder, (wr_hlsl_term){WR_TEXT(builder, "%s.%s", name, member->text), member->type}, false,
        false);
  }
}

static void emit_static(wr_hlsl_builder *builder) {
  wr_hlsl_term term = {wr_hlsl_fresh_name(builder, 'g'), wr_hlsl_pick_type(builder)};
  const char *declarator = wr_hlsl_declarator(builder, term.type, term.text);
  bool is_constant = WR_CHANCE(builder, 30);
  if (!is_constant && WR_HAS(builder, ZEROED_STATICS))
    WR_EMIT(builder, "static %s;\n", declarator);
  else
    WR_EMIT(builder, "static %s%s = %s;\n", is_constant ? "const " : "", declarator,
            wr_hlsl_initializer(builder, term.type, is_constant || WR_CHANCE(builder, 70)));
  wr_hlsl_add_variable(builder, term, !is_constant, false);
}

static void emit_macro(wr_hlsl_builder *builder) {
  wr_hlsl_function macro = {wr_hlsl_fresh_name(builder, 'M'),
                            wr_hlsl_scalar_type(WR_HLSL_UINT),
                            .count = 2,
                            .required_count = 2,
                            .is_pure = true,
                            .is_overloaded = true};
  macro.types[0] = macro.types[1] = macro.result;
  WR_EMIT(builder, "#if defined(%s) || 2 * 3 < %u\n#define %s(a, b) ((b) - (a))\n#else\n",
          macro.name, WR_BELOW(builder, 12), macro.name);
  WR_EMIT(builder, "#define %s(a, b) ((a) %s (ui##nt)(b) + 12u)\n#endif\n", macro.name,
          wr_hlsl_pick_word(builder, "+ * ^"));
  WR_PUSH(builder->arena, &builder->functions, macro);
}

static void emit_once(program *state, bool *is_there, const char *declarator, char letter) {
  if (!*is_there) emit_bound(state, declarator, letter, ";");
  *is_there = true;
}

static void emit_buffers(program *state) {
  emit_bound(state, "RWStructuredBuffer<uint> src", 'u', ";");
  emit_bound(state, "RWStructuredBuffer<uint> words", 'u', ";");
  emit_bound(state, "StructuredBuffer<float> ratios", 't', ";");
  emit_bound(state, "RWStructuredBuffer<float> reals", 'u', ";");
}

static void emit_globals(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  builder->has_buffers = true;
  if (WR_HAS(builder, ATOMICS)) {
    emit_once(state, &state->has_counters, "RWStructuredBuffer<int> counters", 'u');
    if (wr_hlsl_has_byte_atomics(builder))
      emit_once(state, &state->has_counter_bytes, "RWByteAddressBuffer counter_bytes", 'u');
  }
  if (builder->invocation_count > 1) WR_EMIT(builder, "static uint base = 0;\n");
  for (uint32_t count = WR_HAS(builder, STRUCTS) * (1 + WR_BELOW(builder, 2)); count; count--)
    emit_struct(builder);
  if (WR_HAS(builder, CONSTANT_BUFFERS)) emit_constant_buffer(state);
  if (WR_HAS(builder, RECORD_BUFFERS)) emit_record_buffer(state);
  if (WR_HAS(builder, BYTE_BUFFERS)) emit_resource(state, "ByteAddressBuffer RWByteAddressBuffer");
  if (WR_HAS(builder, TEXTURES)) emit_texture(state);
  if (builder->resources.count && !wr_hlsl_lacks(builder, "SamplerState"))
    emit_once(state, &state->has_sampler, "SamplerState smooth_sampler", 's');
  for (uint32_t count = WR_HAS(builder, LOOSE_UNIFORMS) * 2; count; count--) {
    wr_hlsl_term uniform = {wr_hlsl_fresh_name(builder, 'u'), pick_stored_type(builder)};
    WR_EMIT(builder, "%s;\n", wr_hlsl_declarator(builder, uniform.type, uniform.text));
    wr_hlsl_add_variable(builder, uniform, false, false);
  }
  state->first_observed = builder->variables.count;
  // A call may need a local variable, for which a static's initialiser has no place.
  size_t method_count = builder->functions.count;
  builder->functions.count = 0;
  for (uint32_t count = WR_HAS(builder, STATICS) * (1 + WR_BELOW(builder, 2)); count; count--)
    emit_static(builder);
  builder->functions.count = method_count;
  if (WR_HAS(builder, TEMPLATES)) wr_hlsl_emit_template(builder);
  if (WR_HAS(builder, MACROS)) emit_macro(builder);
  if (!WR_HAS(builder, GROUPSHARED) || strcmp(builder->stage, "comp")) return;
  state->shared =
      (wr_hlsl_term){wr_hlsl_fresh_name(builder, 'w'), wr_hlsl_pick_numeric_type(builder)};
  WR_EMIT(builder, "groupshared %s[%u];\n",
          wr_hlsl_declarator(builder, state->shared.type, state->shared.text),
          builder->invocation_count);
}

static void emit_declarations(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  emit_globals(state);
  for (uint32_t count = WR_HAS(builder, FUNCTIONS) * (1 + WR_BELOW(builder, 3)); count; count--)
    wr_hlsl_emit_function(builder);
}

// The entry point --------------------------------------------------------------------------------

typedef struct {
  wr_hlsl_term term;
  const char *semantic;
} varying;
typedef WR_VECTOR(varying) varyings;

static void add_varying(wr_hlsl_builder *builder, varyings *list, const char *type_name,
                        const char *semantic) {
  wr_hlsl_type *type = WR_NEW(builder->arena, wr_hlsl_type);
  wr_hlsl_type_from_name(type_name, type);
  WR_PUSH(builder->arena, list, (varying){{wr_hlsl_fresh_name(builder, 'a'), type}, semantic});
}

static void add_user_varyings(wr_hlsl_builder *builder, varyings *list, const char *semantic,
                              uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    add_varying(builder, list,
                wr_hlsl_pick_word(builder, wr_hlsl_lacks(builder, "nointerpolation")
                                               ? "float float2 float3 float4"
                                               : "float float2 float3 float4 int uint2 int4"),
                WR_TEXT(builder, "%s%u", semantic, i));
}

static void choose_interface(wr_hlsl_builder *builder, varyings *inputs, varyings *outputs) {
  if (!strcmp(builder->stage, "comp")) {
    if (WR_CHANCE(builder, 25))
      add_varying(builder, inputs, "uint3",
                  wr_hlsl_pick_word(builder, "SV_DispatchThreadID SV_GroupThreadID SV_GroupID"));
    return;
  }
  bool is_vertex = !strcmp(builder->stage, "vert");
  add_user_varyings(builder, inputs, "TEXCOORD", WR_BELOW(builder, 4));
  const char *given = is_vertex ? "SV_VertexID" : "SV_IsFrontFace";
  if (WR_CHANCE(builder, 30) && !wr_hlsl_lacks(builder, given))
    add_varying(builder, inputs, is_vertex ? "uint" : "bool", given);
  if (is_vertex || (WR_CHANCE(builder, 20) && !wr_hlsl_lacks(builder, "SV_Depth")))
    add_varying(builder, outputs, is_vertex ? "float4" : "float",
                is_vertex ? "SV_Position" : "SV_Depth");
  add_user_varyings(builder, outputs, is_vertex ? "TEXCOORD" : "SV_Target",
                    1 + WR_BELOW(builder, 2));
}

// As parameters, or as the members of a struct, which `owner` then is.
static const char *declare_varyings(wr_hlsl_builder *builder, varyings list, bool are_outputs,
                                    const char *owner, wr_strings *parameters) {
  wr_text members = {.arena = builder->arena};
  WR_FOREACH(each, &list) {
    bool is_flat = !wr_hlsl_scalar_is_float(each->term.type->scalar) &&
                   !wr_string_starts_with(each->semantic, "SV_") &&
                   are_outputs == !strcmp(builder->stage, "vert");
    const char *text =
        WR_TEXT(builder, "%s%s : %s", is_flat ? "nointerpolation " : "",
                wr_hlsl_declarator(builder, each->term.type, each->term.text), each->semantic);
    wr_text_format(&members, "%s;\n", text);
    if (owner)
      each->term.text = WR_TEXT(builder, "%s.%s", owner, each->term.text);
    else
      WR_PUSH(builder->arena, parameters,
              WR_TEXT(builder, "%s%s", are_outputs ? "out " : "", text));
    if (!are_outputs) wr_hlsl_add_variable(builder, each->term, false, true);
  }
  return wr_text_string(&members);
}

// Each invocation writes its own element, and reads its neighbour's between two barriers.
static void emit_exchange(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  wr_hlsl_term shared = state->shared;
  const char *value = wr_hlsl_expression(builder, shared.type, 2);
  WR_EMIT(builder, "%s[index] = %s;\nGroupMemoryBarrierWithGroupSync();\n", shared.text, value);
  wr_hlsl_declare(
      builder, shared.type,
      WR_TEXT(builder, "%s[(index + 1) %% %u]", shared.text, builder->invocation_count));
  WR_EMIT(builder, "%sMemoryBarrierWithGroupSync();\n", wr_hlsl_pick_word(builder, "Group All"));
  wr_hlsl_add_variable(builder,
                       (wr_hlsl_term){WR_TEXT(builder, "%s[index]", shared.text), shared.type},
                       true, false);
}

// Up to its opening brace. Returns whether its outputs are the members of `result`.
static bool open_entry_point(program *state, varyings *outputs) {
  wr_hlsl_builder *builder = &state->builder;
  varyings inputs = {0};
  wr_strings parameters = {0};
  choose_interface(builder, &inputs, outputs);
  bool takes_struct = inputs.count && WR_CHANCE(builder, 50);
  bool returns_struct =
      outputs->count && (WR_CHANCE(builder, 60) || !WR_HAS(builder, OUTPUT_PARAMETERS));
  const char *members =
      declare_varyings(builder, inputs, false, takes_struct ? "given" : NULL, &parameters);
  if (takes_struct) {
    WR_EMIT(builder, "struct Input {\n%s};\n", members);
    WR_PUSH(builder->arena, &parameters, "Input given");
  }
  members =
      declare_varyings(builder, *outputs, true, returns_struct ? "result" : NULL, &parameters);
  if (returns_struct) WR_EMIT(builder, "struct Output {\n%s};\n", members);
  if (state->shared.text || builder->invocation_count > 1)
    WR_PUSH(builder->arena, &parameters, "uint index : SV_GroupIndex");
  if (!strcmp(builder->stage, "comp"))
    WR_EMIT(builder, "[numthreads(%u, 1, 1)]\n", builder->invocation_count);
  WR_EMIT(builder, "%s main(%s) {\n", returns_struct ? "Output" : "void",
          wr_strings_join(builder->arena, parameters, ", "));
  return returns_struct;
}

static void emit_body(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  for (uint32_t count = 2 + WR_BELOW(builder, 5), exchange = 1 + WR_BELOW(builder, count); count;
       count--) {
    if (count == exchange && state->shared.text) emit_exchange(state);
    wr_hlsl_emit_statement(builder, STATEMENT_DEPTH);
  }
  wr_hlsl_observe_from(builder, state->first_observed);
}

static void emit_entry_point(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  varyings outputs = {0};
  bool returns_struct = open_entry_point(state, &outputs);
  if (builder->invocation_count > 1) WR_EMIT(builder, "base = index * %d;\n", WR_HLSL_RESULT_WORDS);
  // Or else all lanes would have the same values.
  for (unsigned i = 0; builder->invocation_count > 1 && WR_HAS(builder, WAVES) && i < 2; i++)
    wr_hlsl_declare(builder, wr_hlsl_scalar_type(i ? WR_HLSL_FLOAT : WR_HLSL_UINT),
                    i ? "ratios[index]" : "src[index]");
  emit_body(state);
  if (returns_struct) WR_EMIT(builder, "Output result;\n");
  WR_FOREACH(each, &outputs)
    WR_EMIT(builder, "%s = %s;\n", each->term.text,
            wr_hlsl_convertible(builder, each->term.type, 1));
  WR_EMIT(builder, "%s}\n", returns_struct ? "return result;\n" : "");
}

static void emit_program(program *state) {
  wr_hlsl_builder *builder = &state->builder;
  if (WR_HAS(builder, INVOCATIONS) && !strcmp(builder->stage, "comp"))
    builder->invocation_count = 2 + WR_BELOW(builder, 2);
  if (WR_HAS(builder, WAVES) && !strcmp(builder->stage, "comp")) builder->invocation_count = 4;
  emit_buffers(state);
  emit_declarations(state);
  emit_entry_point(state);
}

// Batches ----------------------------------------------------------------------------------------

// A function for one invocation, with features and declarations of its own.
static program write_part(const program *whole, const wr_batch *batch) {
  program part = *whole;
  wr_hlsl_builder *builder = &part.builder;
  *builder = wr_hlsl_builder_create(builder->arena, builder->random, batch->settings->hlsl_profile,
                                    builder->stage);
  builder->has[WR_HLSL_HAS_GROUPSHARED] = false;
  builder->name_count = whole->builder.name_count;
  builder->first_result = batch->taken * WR_HLSL_RESULT_WORDS;
  emit_declarations(&part);
  // clang keeps any other function after inlining it, and fails on much that such a one does.
  WR_EMIT(builder, "static void " WR_BATCH_PART "%u() {\n", batch->taken);
  emit_body(&part);
  WR_EMIT(builder, "}\n");
  return part;
}

static void emit_batch(program *state, wr_batch *batch) {
  emit_buffers(state);
  wr_text code = state->builder.code;
  while (batch->taken < batch->size) {
    program part = write_part(state, batch);
    const char *source = wr_text_string(&part.builder.code);
    if (WR_HAS(&part.builder, WAVES) || !wr_batch_takes(batch, source)) continue;
    wr_text_append(&code, source);
    *state = part;
  }
  wr_text_format(&code, "[numthreads(1, 1, 1)]\nvoid main() {\n%s}\n",
                 wr_batch_calls(code.arena, batch, ""));
  state->builder.code = code;
}

// The case ---------------------------------------------------------------------------------------

// The oracle fills in the other resources.
static wr_input *make_input(wr_hlsl_builder *builder, bool has_large_words) {
  uint32_t words[WR_HLSL_SOURCE_WORDS];
  float ratios[WR_HLSL_SOURCE_WORDS];
  for (size_t i = 0; i < WR_HLSL_SOURCE_WORDS; i++) {
    words[i] = has_large_words && WR_CHANCE(builder, 50)
                   ? (uint32_t)wr_random_between(builder->random, -40, 40) *
                         (WR_CHANCE(builder, 70) ? 1 : 0x01010101)
                   : WR_BELOW(builder, 12);
    ratios[i] = (float)wr_random_between(builder->random, -24, 32) / 4;
  }
  size_t size = (builder->first_result + (size_t)builder->invocation_count * WR_HLSL_RESULT_WORDS) *
                sizeof(uint32_t);
  wr_bytes zeros = {WR_NEW_ARRAY(builder->arena, uint8_t, size), size};
  wr_input *input = wr_input_create(builder->arena);
  wr_input_add(builder->arena, input, WR_RESOURCE(BUFFER), 0, SRC,
               (wr_bytes){(uint8_t *)words, sizeof words});
  wr_input_add(builder->arena, input, WR_RESOURCE(BUFFER), 0, WORDS, zeros);
  wr_input_add(builder->arena, input, WR_RESOURCE(BUFFER), 0, RATIOS,
               (wr_bytes){(uint8_t *)ratios, sizeof ratios});
  wr_input_add(builder->arena, input, WR_RESOURCE(BUFFER), 0, REALS, zeros);
  return input;
}

static wr_case *generate(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings) {
  static const char *const stages[] = {"comp", "comp", "comp", "comp", "vert", "frag"};
  const char *stage = settings->compute_only ? "comp" : WR_RANDOM_PICK(random, stages);
  wr_hlsl_profile profile;
  wr_hlsl_profile_parse(arena, settings->hlsl_profile, &profile, NULL);
  wr_batch batch = wr_batch_start(random, settings);
  if (batch.size > 1 || wr_strings_contain(profile.lacks, stage)) stage = "comp";
  program state = {wr_hlsl_builder_create(arena, random, settings->hlsl_profile, stage), SRC};
  wr_hlsl_builder *builder = &state.builder;
  if (batch.size > 1)
    emit_batch(&state, &batch);
  else
    emit_program(&state);

  wr_case *test_case = wr_case_create(arena);
  const wr_hlsl_tree *tree =
      wr_hlsl_parse(arena, wr_string_as_bytes(wr_text_string(&builder->code)), NULL);
  wr_case_set_shader(test_case, wr_string_as_bytes(wr_hlsl_print(arena, tree, (wr_hlsl_edits){0})));
  test_case->language = WR_LANGUAGE(HLSL);
  test_case->stage = (char *)stage;
  test_case->valid_by_construction = true;
  wr_hlsl_state_profile(arena, test_case, settings->hlsl_profile);
  test_case->input_seed = WR_BELOW(builder, UINT16_MAX);
  if (WR_CHANCE(builder, 4))
    test_case->target_env = (char *)wr_hlsl_pick_word(builder, "vulkan1.2 vulkan1.3");
  // Legalisation is a recipe already, and most cases test no more.
  if (settings->aimed_passes.count || WR_CHANCE(builder, 30))
    wr_case_set_passes(test_case, wr_pipeline_choose(arena, random, settings, NULL));
  for (size_t i = 0; i < INPUT_COUNT; i++)
    wr_case_add_input(arena, test_case, make_input(builder, i));
  return test_case;
}

wr_case *wr_generate_hlsl_case(wr_arena *arena, wr_random *random,
                               const wr_mutation_settings *settings) {
  for (int attempt = 1;; attempt++) {
    wr_case *test_case = generate(arena, random, settings);
    if (attempt == MOST_ATTEMPTS || !settings->size_limit ||
        wr_case_encode(arena, test_case).size <= settings->size_limit)
      return test_case;
  }
}
