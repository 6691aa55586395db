// Mutations that care nothing for types, and little for grammar.
#include "mutators/hlsl/mutation.h"

static const char *const vocabulary[] = {
    "const static uniform extern volatile precise inline groupshared in out inout row_major "
    "column_major snorm unorm linear centroid nointerpolation sample globallycoherent",
    "void bool int uint half float double min16float int3 bool2 float1 float1x1 float4x4 int2x3 "
    "vector matrix vector<int,2> matrix<float,2,2> string sampler SamplerState Texture2D "
    "TextureCube Texture2DMS<float> RWTexture2D<int> Buffer<uint> ByteAddressBuffer "
    "AppendStructuredBuffer<int> StructuredBuffer<float2> SubpassInput InputPatch<int,3> "
    "TriangleStream<float>",
    "struct class cbuffer tbuffer typedef namespace this if else for do while switch case default "
    "break continue discard return true false",
    "( ) [ ] { } < > , ; : :: . ? = += <<= ++ -- - ! ~ * / % & | ^ && || == # ## \\ \" ' [] () {}",
    "0 1 -1 2147483648 4294967296 0xffffffff 077 1e38 1e999 1.#INF 1.0h 1.0l 1ull .5 \"text\"",
    ":SV_Position :SV_Target7 :SV_ClipDistance1 :SV_Depth :register(t1,space2) :register(c0) "
    ":packoffset(c1.y) [unroll(2)] [numthreads(0,1,1)] [[vk::push_constant]] [[vk::location(1)]] "
    "[[vk::constant_id(1)]] [[vk::binding(1,1)]] .x .xxxx ._m00 .Length .mips[0] [0] [4]",
};

static const char *any_word(wr_hlsl_mutation *mutation) {
  wr_hlsl_builder *builder = &mutation->builder;
  wr_hlsl_tokens tokens = mutation->tree->tokens;
  if (WR_CHANCE(builder, 25)) return tokens.items[WR_BELOW(builder, tokens.count)].text;
  if (WR_CHANCE(builder, 10))
    return wr_hlsl_intrinsics[WR_BELOW(builder, wr_hlsl_intrinsic_count)].name;
  return wr_hlsl_pick_word(builder, WR_RANDOM_PICK(builder->random, vocabulary));
}

static uint32_t any_token(wr_hlsl_mutation *mutation) {
  return WR_BELOW(&mutation->builder, mutation->tree->tokens.count);
}

static bool has_tokens(const wr_hlsl_node *node) { return node->parent && node->first < node->end; }

static void change_tokens(wr_hlsl_mutation *mutation) {
  wr_hlsl_builder *builder = &mutation->builder;
  uint32_t first = any_token(mutation);
  uint32_t count = WR_BELOW(builder, WR_MIN(3, mutation->tree->tokens.count - first + 1));
  const char *text =
      count && WR_CHANCE(builder, 30) ? "" : WR_TEXT(builder, " %s ", any_word(mutation));
  wr_hlsl_replace_tokens(mutation, first, first + count, text);
}

static void drop_node(wr_hlsl_mutation *mutation) {
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, has_tokens);
  if (node) wr_hlsl_replace(mutation, node, "");
}

static void copy_expression(wr_hlsl_mutation *mutation) {
  const wr_hlsl_node *target = wr_hlsl_pick_node(mutation, wr_hlsl_is_expression);
  const wr_hlsl_node *source = wr_hlsl_pick_node(mutation, wr_hlsl_is_expression);
  if (target) wr_hlsl_replace(mutation, target, wr_hlsl_text_of(mutation, source));
}

static bool is_item(const wr_hlsl_node *node) {
  return wr_hlsl_is_statement(node) ||
         (node->kind >= WR_HLSL_BUFFER && node->kind <= WR_HLSL_FUNCTION &&
          node->kind != WR_HLSL_VARIABLE);
}

// Any declaration or statement, in any scope: a function into a struct, a texture into a block.
static void move_item(wr_hlsl_mutation *mutation) {
  const wr_hlsl_node *source = wr_hlsl_pick_node(mutation, is_item);
  const wr_hlsl_node *target = wr_hlsl_pick_node(mutation, is_item);
  if (!source) return;
  wr_hlsl_insert(mutation, target->first, wr_hlsl_text_of(mutation, source));
  if (WR_CHANCE(&mutation->builder, 70)) wr_hlsl_replace(mutation, source, "");
}

static bool is_type(const wr_hlsl_node *node) { return node->kind == WR_HLSL_TYPE; }

static void change_type(wr_hlsl_mutation *mutation) {
  wr_hlsl_builder *builder = &mutation->builder;
  const wr_hlsl_node *node = wr_hlsl_pick_node(mutation, is_type);
  if (!node) return;
  if (WR_CHANCE(builder, 50))
    wr_hlsl_replace(mutation, node, wr_hlsl_pick_word(builder, vocabulary[1]));
  else
    wr_hlsl_insert(mutation, node->first, wr_hlsl_pick_word(builder, vocabulary[0]));
}

// A run of tokens becomes a macro, whatever its brackets.
static void extract_macro(wr_hlsl_mutation *mutation) {
  static const char *const forms[][2] = {{"#define %s %s\n", "%s"},
                                         {"#define %s(x) x %s\n", "%s()"},
                                         {"#define %s(x, y) y ## x %s\n", "%s(,)"},
                                         {"#define %s(...) %s __VA_ARGS__\n", "%s()"},
                                         {"#define %s(x) #x %s\n", "%s(a b)"}};
  wr_hlsl_builder *builder = &mutation->builder;
  wr_hlsl_tokens tokens = mutation->tree->tokens;
  uint32_t first = any_token(mutation);
  uint32_t end = first + 1 + WR_BELOW(builder, WR_MIN(6, tokens.count - first));
  wr_text body = {.arena = builder->arena};
  for (uint32_t i = first; i < end; i++) wr_text_format(&body, "%s ", tokens.items[i].text);
  const char *name = wr_hlsl_fresh_name(builder, 'M');
  const char *const *form = WR_RANDOM_PICK(builder->random, forms);
  wr_hlsl_insert(mutation, 0, WR_TEXT(builder, form[0], name, wr_text_string(&body)));
  wr_hlsl_replace_tokens(mutation, first, end, WR_TEXT(builder, form[1], name));
}

static void insert_directive(wr_hlsl_mutation *mutation) {
  wr_hlsl_builder *builder = &mutation->builder;
  const char *name = wr_hlsl_pick_word(builder, "if ifdef ifndef elif else endif define undef line "
                                                "pragma error extension version include");
  wr_text line = {.arena = builder->arena};
  wr_text_format(&line, "#%s", name);
  if (!strcmp(name, "pragma") && WR_CHANCE(builder, 50))
    wr_text_format(&line, " pack_matrix(%s)", wr_hlsl_pick_word(builder, "row_major column_major"));
  else
    for (uint32_t count = WR_BELOW(builder, 4); count; count--)
      wr_text_format(&line, " %s", any_word(mutation));
  uint32_t first = any_token(mutation);
  wr_hlsl_insert(mutation, first, wr_text_string(&line));
  if (wr_string_starts_with(name, "if"))
    wr_hlsl_insert(mutation,
                   first + 1 + WR_BELOW(builder, WR_MIN(12, mutation->tree->tokens.count - first)),
                   "#endif");
}

const wr_hlsl_mutator wr_hlsl_wild_mutators[] = {
    {change_tokens, 10}, {drop_node, 4},     {copy_expression, 10}, {move_item, 8},
    {change_type, 10},   {extract_macro, 4}, {insert_directive, 4}, {0},
};
