// Debug information for a finished module, as OpenCL.DebugInfo.100 or as its non-semantic
// successor. The two number their instructions alike, but the second has a constant where the first
// has a literal.
#include <spirv/unified1/NonSemanticDebugPrintf.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

typedef struct {
  wr_gen *gen;
  bool is_non_semantic;
  uint32_t set, void_type, name, source, unit, expression;
  wr_map types;
  uint32_t function, scope; // Of the code that is being described.
  uint32_t inlined_at;      // Where that code claims to have been inlined, or 0.
} describer;

static uint32_t number(describer *self, uint32_t value) {
  return self->is_non_semantic ? wr_gen_u32(self->gen, value) : value;
}

static wr_words instruction_words(describer *self, uint32_t instruction, wr_words operands) {
  wr_words all = {0};
  WR_PUSH(self->gen->arena, &all, self->set);
  WR_PUSH(self->gen->arena, &all, instruction);
  WR_APPEND(self->gen->arena, &all, operands.items, operands.count);
  return all;
}

static uint32_t global(describer *self, uint32_t instruction, wr_words operands) {
  return wr_builder_add_global(&self->gen->builder, SpvOpExtInst, self->void_type,
                               instruction_words(self, instruction, operands));
}

static void local(describer *self, uint32_t instruction, wr_words operands) {
  wr_builder_emit(&self->gen->builder, SpvOpExtInst, self->void_type,
                  instruction_words(self, instruction, operands));
}

static uint32_t debug_type(describer *self, uint32_t type);

// A member function names its struct before that is declared, which takes another opcode.
static uint32_t add_method(describer *self, uint32_t parent) {
  wr_gen *gen = self->gen;
  uint32_t one = number(self, 1);
  wr_builder_extension(&gen->builder, "SPV_KHR_relaxed_extended_instruction");
  uint32_t type = global(self, DEBUG(TypeFunction), WR_WORDS(one, self->void_type));
  wr_words operands =
      WR_WORDS(self->name, type, self->source, one, one, parent, self->name, one, one);
  return wr_gen_add_recent(gen, WR_EXT_INST_WITH_FORWARD_REFS, self->void_type,
                           wr_module_fresh_id(gen->module),
                           instruction_words(self, DEBUG(Function), operands));
}

static uint32_t struct_type(describer *self, uint32_t type) {
  wr_gen *gen = self->gen;
  uint32_t one = number(self, 1), size = wr_gen_u32(gen, 32);
  wr_words operands =
      WR_WORDS(self->name, one, self->source, one, one, self->unit, self->name, size, one);
  // Only here can a member be declared without a forward reference to its parent.
  for (uint32_t i = 0; self->is_non_semantic && i < wr_type_element_count(gen->module, type); i++) {
    uint32_t member = debug_type(self, wr_type_element(gen->module, type, i));
    WR_PUSH(gen->arena, &operands,
            global(self, DEBUG(TypeMember),
                   WR_WORDS(self->name, member, self->source, one, one, size, size, one)));
  }
  uint32_t result = wr_module_fresh_id(gen->module);
  if (self->is_non_semantic && gen->has_recent_tools && wr_gen_chance(gen, 30))
    WR_PUSH(gen->arena, &operands, add_method(self, result));
  return wr_gen_add_recent(gen, SpvOpExtInst, self->void_type, result,
                           instruction_words(self, DEBUG(TypeComposite), operands));
}

static uint32_t new_debug_type(describer *self, uint32_t type) {
  wr_gen *gen = self->gen;
  uint32_t opcode = wr_module_opcode_of(gen->module, type);
  uint32_t count = wr_type_element_count(gen->module, type);
  if (opcode == SpvOpTypeStruct) return struct_type(self, type);
  if (count) {
    uint32_t element = debug_type(self, wr_type_element(gen->module, type, 0));
    return opcode == SpvOpTypeVector
               ? global(self, DEBUG(TypeVector), WR_WORDS(element, number(self, count)))
               : global(self, DEBUG(TypeArray), WR_WORDS(element, wr_gen_u32(gen, count)));
  }
  uint32_t encoding = opcode == SpvOpTypeFloat ? NonSemanticShaderDebugInfo100Float
                                               : NonSemanticShaderDebugInfo100Unsigned;
  uint32_t size = wr_gen_u32(gen, 32);
  wr_words operands = WR_WORDS(self->name, size, number(self, encoding));
  if (self->is_non_semantic) WR_PUSH(gen->arena, &operands, number(self, 0));
  return global(self, DEBUG(TypeBasic), operands);
}

static uint32_t debug_type(describer *self, uint32_t type) {
  const wr_map_value *known = wr_map_find(&self->types, type);
  if (known) return (uint32_t)known->number;
  uint32_t made = new_debug_type(self, type);
  wr_map_insert(self->gen->arena, &self->types, type)->number = made;
  return made;
}

static uint32_t local_variable(describer *self, uint32_t type) {
  uint32_t described = debug_type(self, type), one = number(self, 1);
  return global(self, DEBUG(LocalVariable),
                WR_WORDS(self->name, described, self->source, one, one, self->function, one));
}

static void describe_function(describer *self, const wr_instruction *definition) {
  uint32_t one = number(self, 1);
  uint32_t type = global(self, DEBUG(TypeFunction), WR_WORDS(one, self->void_type));
  wr_words operands =
      WR_WORDS(self->name, type, self->source, one, one, self->unit, self->name, one, one);
  if (!self->is_non_semantic) WR_PUSH(self->gen->arena, &operands, definition->result);
  self->scope = self->function = global(self, DEBUG(Function), operands);
  if (wr_gen_chance(self->gen, 50))
    self->scope =
        global(self, DEBUG(LexicalBlock), WR_WORDS(self->source, one, one, self->function));
  self->inlined_at = 0;
  while (wr_gen_chance(self->gen, 35))
    self->inlined_at = global(self, DEBUG(InlinedAt),
                              self->inlined_at ? WR_WORDS(one, self->function, self->inlined_at)
                                               : WR_WORDS(one, self->function));
}

static void open_scope(describer *self, uint32_t scope, bool may_be_inlined) {
  bool is_inlined = may_be_inlined && self->inlined_at && wr_gen_chance(self->gen, 70);
  local(self, DEBUG(Scope), is_inlined ? WR_WORDS(scope, self->inlined_at) : WR_WORDS(scope));
}

// A variable may also be described as a value that is to be dereferenced.
static void describe_local(describer *self, const wr_instruction *value, uint32_t pointee) {
  uint32_t variable = local_variable(self, pointee ? pointee : value->type);
  bool dereferences = pointee && wr_gen_chance(self->gen, 20);
  uint32_t expression = self->expression;
  if (dereferences) {
    uint32_t operation =
        global(self, DEBUG(Operation), WR_WORDS(number(self, NonSemanticShaderDebugInfo100Deref)));
    expression = global(self, DEBUG(Expression), WR_WORDS(operation));
  }
  local(self, pointee && !dereferences ? DEBUG(Declare) : DEBUG(Value),
        WR_WORDS(variable, value->result, expression));
}

// Opens a scope after the block's phis and variables, and describes those.
static wr_instruction *describe_block_start(describer *self, wr_instruction *label,
                                            const wr_instruction *definition) {
  wr_gen *gen = self->gen;
  wr_instruction *body = label->next;
  while (body->opcode == SpvOpPhi || body->opcode == SpvOpVariable) body = body->next;
  gen->builder.cursor = body;
  bool is_entry = !wr_opcode_is_terminator(label->previous->opcode);
  if (is_entry || wr_gen_chance(gen, 70))
    open_scope(self, is_entry ? self->function : self->scope, !is_entry);
  if (is_entry && self->is_non_semantic)
    local(self, DEBUG(FunctionDefinition), WR_WORDS(self->function, definition->result));
  for (wr_instruction *each = is_entry ? definition->next : label; each != body;
       each = each->next) {
    uint32_t pointee = wr_type_pointee(gen->module, each->type);
    if ((!pointee && each->opcode != SpvOpPhi) || wr_gen_chance(gen, 20)) continue;
    describe_local(self, each, pointee);
  }
  return body;
}

static void describe_instruction(describer *self, wr_instruction *each) {
  wr_gen *gen = self->gen;
  if (!each->type || !wr_type_component_count(gen->module, each->type) ||
      wr_gen_is_only_stored(gen, each->type) || wr_gen_chance(gen, 88))
    return;
  gen->builder.cursor = each->next;
  uint32_t choice = wr_gen_below(gen, 7), one = number(self, 1);
  if (choice < 3) {
    describe_local(self, each, 0);
  } else if (choice == 3) {
    open_scope(self, self->scope, true);
  } else if (choice < 6 && self->is_non_semantic) {
    local(self, DEBUG(Line), WR_WORDS(self->source, one, one, one, one));
  } else if (self->is_non_semantic && wr_gen_chance(gen, 50)) {
    uint32_t set = wr_builder_import(&gen->builder, "NonSemantic.DebugPrintf");
    wr_builder_emit(&gen->builder, SpvOpExtInst, self->void_type,
                    WR_WORDS(set, NonSemanticDebugPrintfDebugPrintf, self->name, each->result));
  } else {
    local(self, DEBUG(NoScope), WR_NO_WORDS);
  }
}

static void describe_global(describer *self, const wr_instruction *variable) {
  uint32_t type = debug_type(self, wr_type_pointee(self->gen->module, variable->type));
  uint32_t one = number(self, 1);
  global(self, DEBUG(GlobalVariable),
         WR_WORDS(self->name, type, self->source, one, one, self->unit, self->name,
                  variable->result, one));
}

static describer start(wr_gen *gen) {
  describer self = {.gen = gen, .is_non_semantic = wr_gen_chance(gen, 65)};
  if (self.is_non_semantic && !wr_gen_version_from(gen, 6))
    wr_builder_extension(&gen->builder, "SPV_KHR_non_semantic_info");
  self.set =
      wr_builder_import(&gen->builder, self.is_non_semantic ? "NonSemantic.Shader.DebugInfo.100"
                                                            : "OpenCL.DebugInfo.100");
  self.void_type = wr_builder_type_void(&gen->builder);
  self.name = wr_gen_string(gen, "x");
  self.source = global(&self, DEBUG(Source), WR_WORDS(self.name));
  uint32_t one = number(&self, 1);
  self.unit = global(&self, DEBUG(CompilationUnit), WR_WORDS(one, one, self.source, one));
  self.expression = global(&self, DEBUG(Expression), WR_NO_WORDS);
  return self;
}

void wr_gen_add_debug_info(wr_gen *gen) {
  describer self = start(gen);
  const wr_instruction *definition = NULL;
  for (wr_instruction *each = gen->module->first; each; each = each->next) {
    if (each->opcode == SpvOpVariable && each->operands[0] == SpvStorageClassPrivate)
      describe_global(&self, each);
    if (each->opcode == SpvOpFunction) describe_function(&self, definition = each);
    if (each->opcode == SpvOpLabel) each = describe_block_start(&self, each, definition);
    if (definition && wr_opcode_class_of(each->opcode) != WR_CLASS_FUNCTION)
      describe_instruction(&self, each);
  }
}
