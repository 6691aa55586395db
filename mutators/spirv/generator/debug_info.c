// Debug information for the functions and variables of a finished module.
#include <spirv/unified1/NonSemanticDebugPrintf.h>

#include "mutators/spirv/generator/describer.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

static void local(wr_describer *self, uint32_t instruction, wr_words operands) {
  wr_builder_emit(&self->gen->builder, SpvOpExtInst, self->void_type,
                  wr_debug_operands(self, instruction, operands));
}

// `argument` is a parameter's number, or 0.
static uint32_t local_variable(wr_describer *self, uint32_t type, uint32_t argument) {
  uint32_t described = wr_debug_type(self, type), one = wr_debug_number(self, 1);
  uint32_t parent = !argument && wr_gen_chance(self->gen, 40) ? self->scope : self->function;
  wr_words operands = WR_WORDS(self->name, described, self->source, one, one, parent, one,
                               wr_debug_number(self, argument));
  operands.count -= !argument;
  uint32_t variable = wr_debug_global(self, DEBUG(LocalVariable), operands);
  if (self->inlined_at && wr_gen_chance(self->gen, 10))
    wr_debug_global(self, DEBUG(InlinedVariable), WR_WORDS(variable, self->inlined_at));
  return variable;
}

// OpenCL's set leaves lines to OpLine.
static void describe_line(wr_describer *self) {
  uint32_t number = 1 + wr_gen_below(self->gen, 3);
  if (!self->is_non_semantic) {
    wr_builder_emit(&self->gen->builder, SpvOpLine, 0, WR_WORDS(self->name, number, 1));
    return;
  }
  uint32_t line = wr_debug_number(self, number), one = wr_debug_number(self, 1);
  if (wr_gen_chance(self->gen, 5))
    local(self, DEBUG(NoLine), WR_NO_WORDS);
  else
    local(self, DEBUG(Line), WR_WORDS(self->source, line, line, one, one));
}

static void describe_function(wr_describer *self, const wr_instruction *definition) {
  uint32_t one = wr_debug_number(self, 1);
  uint32_t type = wr_debug_global(self, DEBUG(TypeFunction), WR_WORDS(one, self->void_type));
  wr_words operands =
      WR_WORDS(self->name, type, self->source, one, one, self->unit, self->name, one, one);
  if (!self->is_non_semantic) WR_PUSH(self->gen->arena, &operands, definition->result);
  self->scope = self->function = wr_debug_global(self, DEBUG(Function), operands);
  if (self->is_full && self->is_non_semantic && definition->result == self->gen->main->id)
    wr_debug_global(self, DEBUG(EntryPoint),
                    WR_WORDS(self->function, self->unit, self->name, self->name));
  while (wr_gen_chance(self->gen, 50))
    self->scope =
        wr_debug_global(self, DEBUG(LexicalBlock), WR_WORDS(self->source, one, one, self->scope));
  self->inlined_at = 0;
  while (wr_gen_chance(self->gen, 35))
    self->inlined_at =
        wr_debug_global(self, DEBUG(InlinedAt),
                        self->inlined_at ? WR_WORDS(one, self->function, self->inlined_at)
                                         : WR_WORDS(one, self->function));
}

static void open_scope(wr_describer *self, uint32_t scope, bool may_be_inlined) {
  bool is_inlined = may_be_inlined && self->inlined_at && wr_gen_chance(self->gen, 70);
  local(self, DEBUG(Scope), is_inlined ? WR_WORDS(scope, self->inlined_at) : WR_WORDS(scope));
}

// A variable may also be described as a value that is to be dereferenced.
static void describe_local(wr_describer *self, const wr_instruction *value, uint32_t pointee) {
  uint32_t variable = local_variable(self, pointee ? pointee : value->type,
                                     value->opcode == SpvOpFunctionParameter);
  bool dereferences = pointee && !self->is_full && wr_gen_chance(self->gen, 3);
  uint32_t expression = self->expression;
  if (dereferences) {
    uint32_t operation =
        wr_debug_global(self, DEBUG(Operation),
                        WR_WORDS(wr_debug_number(self, NonSemanticShaderDebugInfo100Deref)));
    expression = wr_debug_global(self, DEBUG(Expression), WR_WORDS(operation));
  }
  local(self, pointee && !dereferences ? DEBUG(Declare) : DEBUG(Value),
        WR_WORDS(variable, value->result, expression));
}

// It may be one element of the source's variable.
static void describe_value(wr_describer *self, const wr_instruction *value) {
  wr_gen *gen = self->gen;
  if (wr_gen_chance(gen, 75)) {
    describe_local(self, value, 0);
    return;
  }
  uint32_t variable = local_variable(self, wr_gen_array_type(gen, value->type, 2), 0);
  local(self, DEBUG(Value),
        WR_WORDS(variable, value->result, self->expression, wr_gen_u32(gen, 1)));
}

// Opens a scope after the block's phis and variables, and describes those.
static wr_instruction *describe_block_start(wr_describer *self, wr_instruction *label,
                                            const wr_instruction *definition) {
  wr_gen *gen = self->gen;
  wr_instruction *body = label->next;
  while (body->opcode == SpvOpPhi || body->opcode == SpvOpVariable) body = body->next;
  gen->builder.cursor = body;
  bool is_entry = !wr_opcode_is_terminator(label->previous->opcode);
  if (is_entry || wr_gen_chance(gen, 70))
    open_scope(self, is_entry ? self->function : self->scope, !is_entry);
  if (self->is_full && wr_gen_chance(gen, 50)) describe_line(self);
  if (is_entry && self->is_non_semantic)
    local(self, DEBUG(FunctionDefinition), WR_WORDS(self->function, definition->result));
  for (wr_instruction *each = is_entry ? definition->next : label; each != body;
       each = each->next) {
    uint32_t pointee = wr_type_pointee(gen->module, each->type);
    if ((!pointee && each->opcode != SpvOpPhi) || (!self->is_full && wr_gen_chance(gen, 20)))
      continue;
    // A front end declares a variable where the source does, which is often at its first store.
    if (each->opcode == SpvOpVariable && wr_gen_chance(gen, 35))
      wr_map_insert(gen->arena, &self->undeclared, each->result)->number = true;
    else
      describe_local(self, each, each->opcode == SpvOpPhi ? 0 : pointee);
  }
  return body;
}

static void describe_store(wr_describer *self, wr_instruction *store) {
  wr_gen *gen = self->gen;
  wr_map_value *is_undeclared = wr_map_find(&self->undeclared, store->operands[0]);
  gen->builder.cursor = store;
  if (self->is_full && wr_gen_chance(gen, 40)) describe_line(self);
  if (!is_undeclared || !is_undeclared->number) return;
  // Twice is as after unrolling.
  is_undeclared->number = wr_gen_chance(gen, 20);
  if (wr_gen_chance(gen, 60)) gen->builder.cursor = store->next;
  const wr_instruction *variable = wr_module_definition(gen->module, store->operands[0]);
  describe_local(self, variable, wr_type_pointee(gen->module, variable->type));
}

// Nothing may come between a merge instruction and its branch.
static void describe_transfer(wr_describer *self, wr_instruction *each) {
  uint32_t previous = each->previous->opcode;
  if (previous == SpvOpLoopMerge || previous == SpvOpSelectionMerge || wr_gen_chance(self->gen, 65))
    return;
  self->gen->builder.cursor = each;
  if (wr_gen_chance(self->gen, 30)) open_scope(self, self->scope, true);
  describe_line(self);
}

static void describe_instruction(wr_describer *self, wr_instruction *each) {
  wr_gen *gen = self->gen;
  if (!each->type || !wr_type_component_count(gen->module, each->type) ||
      wr_gen_is_only_stored(gen, each->type) || wr_gen_chance(gen, self->is_full ? 80 : 88))
    return;
  gen->builder.cursor = each->next;
  uint32_t choice = wr_gen_below(gen, 7);
  if (choice < 3) {
    describe_value(self, each);
  } else if (choice == 3) {
    open_scope(self, self->scope, true);
  } else if (choice < 6) {
    describe_line(self);
  } else if (self->is_non_semantic && wr_gen_chance(gen, 50)) {
    uint32_t set = wr_builder_import(&gen->builder, "NonSemantic.DebugPrintf");
    wr_builder_emit(&gen->builder, SpvOpExtInst, self->void_type,
                    WR_WORDS(set, NonSemanticDebugPrintfDebugPrintf, self->name, each->result));
  } else {
    local(self, DEBUG(NoScope), WR_NO_WORDS);
  }
}

// It may be a constant.
static void describe_global(wr_describer *self, const wr_instruction *variable) {
  uint32_t pointee = wr_type_pointee(self->gen->module, variable->type);
  uint32_t type = wr_debug_type(self, pointee ? pointee : variable->type);
  uint32_t one = wr_debug_number(self, 1);
  wr_debug_global(self, DEBUG(GlobalVariable),
                  WR_WORDS(self->name, type, self->source, one, one, self->unit, self->name,
                           variable->result, one));
}

static wr_describer start(wr_gen *gen) {
  wr_describer self = {.gen = gen, .is_non_semantic = wr_gen_chance(gen, 65)};
  if (self.is_non_semantic && !wr_gen_version_from(gen, 6))
    wr_builder_extension(&gen->builder, "SPV_KHR_non_semantic_info");
  self.set =
      wr_builder_import(&gen->builder, self.is_non_semantic ? "NonSemantic.Shader.DebugInfo.100"
                                                            : "OpenCL.DebugInfo.100");
  self.void_type = wr_builder_type_void(&gen->builder);
  self.is_full = wr_gen_chance(gen, WR_HAS(gen, ILLEGAL_HLSL) ? 70 : 30);
  self.name = wr_gen_string(gen, "x");
  self.source = wr_debug_global(&self, DEBUG(Source),
                                WR_WORDS(self.name, wr_gen_string(gen, "a;\nb;\nc;\n")));
  if (self.is_full && self.is_non_semantic && wr_gen_chance(gen, 30))
    wr_debug_global(&self, DEBUG(SourceContinued), WR_WORDS(self.name));
  uint32_t one = wr_debug_number(&self, 1);
  self.unit = wr_debug_global(&self, DEBUG(CompilationUnit), WR_WORDS(one, one, self.source, one));
  self.expression = wr_debug_global(&self, DEBUG(Expression), WR_NO_WORDS);
  return self;
}

void wr_gen_add_debug_info(wr_gen *gen) {
  wr_describer self = start(gen);
  const wr_instruction *definition = NULL;
  if (self.is_full) wr_debug_add_declarations(&self);
  for (wr_instruction *each = gen->module->first; each; each = each->next) {
    if (each->opcode == SpvOpVariable && !definition &&
        (each->operands[0] == SpvStorageClassPrivate || (self.is_full && wr_gen_chance(gen, 30))))
      describe_global(&self, each);
    if (each->opcode == SpvOpConstant && each->type == gen->uint_type && wr_gen_chance(gen, 2))
      describe_global(&self, each);
    if (each->opcode == SpvOpFunction) {
      definition = each;
      // A library's functions may have none, nor has the wrapper that DXC writes for an entry
      // point.
      if (wr_gen_chance(gen, 10)) {
        while (each->opcode != SpvOpFunctionEnd) each = each->next;
        continue;
      }
      describe_function(&self, each);
    }
    if (each->opcode == SpvOpLabel) each = describe_block_start(&self, each, definition);
    if (each->opcode == SpvOpStore)
      describe_store(&self, each);
    else if (each->opcode == SpvOpFunctionCall || each->opcode == SpvOpLoopMerge ||
             each->opcode == SpvOpSelectionMerge || wr_opcode_is_terminator(each->opcode))
      describe_transfer(&self, each);
    else if (definition && wr_opcode_class_of(each->opcode) != WR_CLASS_FUNCTION)
      describe_instruction(&self, each);
  }
}
