// The declarations of debug information: types, and what else stands outside functions.
#include "mutators/spirv/generator/describer.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

uint32_t wr_debug_number(wr_describer *self, uint32_t value) {
  return self->is_non_semantic ? wr_gen_u32(self->gen, value) : value;
}

wr_words wr_debug_operands(wr_describer *self, uint32_t instruction, wr_words operands) {
  wr_words all = {0};
  WR_PUSH(self->gen->arena, &all, self->set);
  WR_PUSH(self->gen->arena, &all, instruction);
  WR_APPEND(self->gen->arena, &all, operands.items, operands.count);
  return all;
}

uint32_t wr_debug_global(wr_describer *self, uint32_t instruction, wr_words operands) {
  return wr_builder_add_global(&self->gen->builder, SpvOpExtInst, self->void_type,
                               wr_debug_operands(self, instruction, operands));
}

// A member function names its struct before that is declared, which takes another opcode.
static uint32_t add_method(wr_describer *self, uint32_t parent) {
  wr_gen *gen = self->gen;
  uint32_t one = wr_debug_number(self, 1);
  wr_builder_extension(&gen->builder, "SPV_KHR_relaxed_extended_instruction");
  uint32_t type = wr_debug_global(self, DEBUG(TypeFunction), WR_WORDS(one, self->void_type));
  wr_words operands =
      WR_WORDS(self->name, type, self->source, one, one, parent, self->name, one, one);
  return wr_gen_add_recent(gen, WR_EXT_INST_WITH_FORWARD_REFS, self->void_type,
                           wr_module_fresh_id(gen->module),
                           wr_debug_operands(self, DEBUG(Function), operands));
}

static uint32_t struct_type(wr_describer *self, uint32_t type) {
  wr_gen *gen = self->gen;
  uint32_t one = wr_debug_number(self, 1), size = wr_gen_u32(gen, 32);
  wr_words operands =
      WR_WORDS(self->name, one, self->source, one, one, self->unit, self->name, size, one);
  // Only here can a member be declared without a forward reference to its parent.
  for (uint32_t i = 0; self->is_non_semantic && i < wr_type_element_count(gen->module, type); i++) {
    uint32_t member = wr_debug_type(self, wr_type_element(gen->module, type, i));
    WR_PUSH(gen->arena, &operands,
            wr_debug_global(self, DEBUG(TypeMember),
                            WR_WORDS(self->name, member, self->source, one, one, size, size, one)));
  }
  uint32_t result = wr_module_fresh_id(gen->module);
  if (self->is_non_semantic && gen->has_recent_tools && wr_gen_chance(gen, 30))
    WR_PUSH(gen->arena, &operands, add_method(self, result));
  return wr_gen_add_recent(gen, SpvOpExtInst, self->void_type, result,
                           wr_debug_operands(self, DEBUG(TypeComposite), operands));
}

static uint32_t new_debug_type(wr_describer *self, uint32_t type) {
  wr_gen *gen = self->gen;
  uint32_t opcode = wr_module_opcode_of(gen->module, type);
  uint32_t count = wr_type_element_count(gen->module, type);
  if (opcode == SpvOpTypeStruct) return struct_type(self, type);
  // Its length is specialised, or left to the run.
  if (!count && (opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray)) count = 2;
  if (count) {
    uint32_t part = wr_type_element(gen->module, type, 0);
    uint32_t element =
        opcode == SpvOpTypeVector ? new_debug_type(self, part) : wr_debug_type(self, part);
    if (opcode == SpvOpTypeMatrix && self->is_non_semantic)
      return wr_debug_global(self, DEBUG(TypeMatrix),
                             WR_WORDS(element, wr_gen_u32(gen, count),
                                      wr_builder_constant(&gen->builder, gen->bool_type, 1)));
    return opcode == SpvOpTypeVector && count <= 4
               ? wr_debug_global(self, DEBUG(TypeVector),
                                 WR_WORDS(element, wr_debug_number(self, count)))
               : wr_debug_global(self, DEBUG(TypeArray), WR_WORDS(element, wr_gen_u32(gen, count)));
  }
  uint32_t encoding = opcode == SpvOpTypeFloat ? NonSemanticShaderDebugInfo100Float
                                               : NonSemanticShaderDebugInfo100Unsigned;
  uint32_t size = wr_gen_u32(gen, 32);
  wr_words operands = WR_WORDS(self->name, size, wr_debug_number(self, encoding));
  if (self->is_non_semantic) WR_PUSH(gen->arena, &operands, wr_debug_number(self, 0));
  return wr_debug_global(self, DEBUG(TypeBasic), operands);
}

// The letters for operands: t the type at hand, p a template's parameter of that type, c a class, f
// a function's type, m a macro, n a name, s the source, u the compilation unit, k a constant, -
// DebugInfoNone, and a digit that number.
typedef struct {
  uint32_t instruction;
  const char *operands;
  const char *non_semantic_operands; // NULL where they are the same. Either may be "" for no row.
} declaration;

static const declaration OTHER_NAMES_FOR_TYPES[] = {
    {DEBUG(Typedef), "nts11u"},
    {DEBUG(TypeQualifier), "t0"},
    {DEBUG(TypeQualifier), "t1"},
};

static const declaration DECLARATIONS[] = {
    {DEBUG(TypePointer), "t70"},
    {DEBUG(TypeEnum), "nts11uk0kn"},
    {DEBUG(TypeTemplate), "cp"},
    {DEBUG(TypeTemplateTemplateParameter), "nns11"},
    {DEBUG(TypeTemplateParameterPack), "ns11p"},
    {DEBUG(TypePtrToMember), "tc"},
    {DEBUG(TypeInheritance), "cckk0", ""},
    {DEBUG(FunctionDeclaration), "nfs11un0"},
    {DEBUG(LexicalBlockDiscriminator), "s1u"},
    {DEBUG(MacroDef), "s1nn"},
    {DEBUG(MacroUndef), "s1m"},
    {DEBUG(ImportedEntity), "n1st11u"},
    {DEBUG(GlobalVariable), "nts11un-0"},
    {DEBUG(BuildIdentifier), "", "n1"},
    {DEBUG(StoragePath), "", "n"},
};

static uint32_t declare(wr_describer *self, uint32_t instruction, const char *letters,
                        uint32_t type);

static uint32_t operand(wr_describer *self, char letter, uint32_t type) {
  switch (letter) {
  case 't': return type;
  case 'p': return declare(self, DEBUG(TypeTemplateParameter), "nt-s11", type);
  case 'c': return declare(self, DEBUG(TypeComposite), "n0s11unk0", type);
  case 'f': return declare(self, DEBUG(TypeFunction), "0tt", type);
  case 'm': return declare(self, DEBUG(MacroDef), "s1nn", type);
  case 'n': return self->name;
  case 's': return self->source;
  case 'u': return self->unit;
  case 'k': return wr_gen_u32(self->gen, 32);
  case '-': return declare(self, DEBUG(InfoNone), "", type);
  default: return wr_debug_number(self, (uint32_t)(letter - '0'));
  }
}

static uint32_t declare(wr_describer *self, uint32_t instruction, const char *letters,
                        uint32_t type) {
  wr_words operands = {0};
  while (*letters) WR_PUSH(self->gen->arena, &operands, operand(self, *letters++, type));
  return wr_debug_global(self, instruction, operands);
}

void wr_debug_add_declarations(wr_describer *self) {
  uint32_t type = new_debug_type(self, self->gen->uint_type);
  for (const declaration *row = DECLARATIONS; row < DECLARATIONS + WR_COUNT_OF(DECLARATIONS);
       row++) {
    const char *letters = self->is_non_semantic && row->non_semantic_operands
                              ? row->non_semantic_operands
                              : row->operands;
    if (*letters && wr_gen_chance(self->gen, 5)) declare(self, row->instruction, letters, type);
  }
}

uint32_t wr_debug_type(wr_describer *self, uint32_t type) {
  const wr_map_value *known = wr_map_find(&self->types, type);
  if (known) return (uint32_t)known->number;
  uint32_t made = new_debug_type(self, type);
  // Validators allow other names only for basic types.
  if (self->is_full && wr_type_is_scalar(self->gen->module, type) && wr_gen_chance(self->gen, 30)) {
    declaration row = WR_RANDOM_PICK(self->gen->random, OTHER_NAMES_FOR_TYPES);
    made = declare(self, row.instruction, row.operands, made);
  }
  wr_map_insert(self->gen->arena, &self->types, type)->number = made;
  return made;
}
