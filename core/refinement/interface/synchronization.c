// Compares the scopes and semantics of barriers, atomics and coherent accesses. Passes copy these
// and drop dead ones, so each that remains must be as strong as one that it could have come from.
#include "core/base/hash.h"
#include "core/refinement/interface/interface.h"
#include "core/spirv/types.h"

typedef enum { CONTROL_BARRIER, MEMORY_BARRIER, ATOMIC, READ, WRITE } sort;
static const char *const NAMES[] = {"a control barrier", "a memory barrier", "an atomic", "a load",
                                    "a store"};

typedef struct {
  sort sort;
  wr_places places;
  uint32_t execution_scope, memory_scope; // Wider ones are larger.
  uint32_t semantics;                     // More bits are stronger.
} operation;

typedef struct {
  WR_VECTOR(operation) distinct;
  size_t counts[WR_COUNT_OF(NAMES)];
} operations;

enum { WORKGROUP_WIDTH = 3, WIDEST = 6 };

// What is not known is weak in the original and strong in the output, so that it accuses nobody.
static uint32_t scope_width(const wr_flow *flow, uint32_t id, bool is_output) {
  static const uint32_t widths[] = {
      [SpvScopeInvocation] = 0,      [SpvScopeShaderCallKHR] = 1,
      [SpvScopeSubgroup] = 2,        [SpvScopeWorkgroup] = WORKGROUP_WIDTH,
      [SpvScopeQueueFamily] = 4,     [SpvScopeDevice] = 5,
      [SpvScopeCrossDevice] = WIDEST};
  uint64_t scope = 0;
  if (wr_constant_bits(flow->module, id, &scope) && scope < WR_COUNT_OF(widths))
    return widths[scope];
  return is_output ? WIDEST : 0;
}

static uint32_t semantics_of(const wr_flow *flow, uint32_t id, bool is_output) {
  enum {
    BOTH = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask,
    IMPLY_BOTH =
        SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
    // Vulkan ignores these.
    IGNORED = SpvMemorySemanticsSubgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask |
              SpvMemorySemanticsAtomicCounterMemoryMask |
              SpvMemorySemanticsSequentiallyConsistentMask,
    STORAGE = 0x1fc0
  };
  uint64_t bits = 0;
  if (!wr_constant_bits(flow->module, id, &bits)) return is_output ? UINT32_MAX : 0;
  if (bits & IMPLY_BOTH) bits |= BOTH;
  bits &= ~(uint64_t)SpvMemorySemanticsAcquireReleaseMask;
  if (wr_instruction_operand(flow->entry, 0) != SpvExecutionModelKernel) bits &= ~(uint64_t)IGNORED;
  return bits & BOTH && bits & STORAGE ? (uint32_t)bits : 0;
}

static operation barrier(const wr_flow *flow, const wr_instruction *instruction, bool is_output) {
  bool waits = instruction->opcode == SpvOpControlBarrier;
  uint32_t semantics =
      semantics_of(flow, wr_instruction_operand(instruction, 1U + waits), is_output);
  uint32_t scope = scope_width(flow, wr_instruction_operand(instruction, waits), is_output);
  if (!(semantics & ~(uint32_t)(SpvMemorySemanticsWorkgroupMemoryMask | 0x1f)))
    scope = semantics ? WR_MIN(scope, (uint32_t)WORKGROUP_WIDTH) : 0;
  return (operation){waits ? CONTROL_BARRIER : MEMORY_BARRIER, WR_ALL_PLACES,
                     waits ? scope_width(flow, wr_instruction_operand(instruction, 0), is_output)
                           : 0,
                     scope, semantics};
}

static uint32_t storage_of(const wr_flow *flow, const wr_instruction *access) {
  return wr_type_storage_class(flow->module,
                               wr_type_of(flow->module, wr_instruction_operand(access, 0)));
}

static operation atomic(const wr_flow *flow, const wr_instruction *instruction, bool is_output) {
  uint32_t semantics = semantics_of(flow, wr_instruction_operand(instruction, 2), is_output);
  uint32_t scope = scope_width(flow, wr_instruction_operand(instruction, 1), is_output);
  // No other workgroup sees this memory.
  if (!semantics && storage_of(flow, instruction) == SpvStorageClassWorkgroup)
    scope = WR_MIN(scope, (uint32_t)WORKGROUP_WIDTH);
  return (operation){ATOMIC, wr_flow_place(flow, wr_instruction_operand(instruction, 0)), 0, scope,
                     semantics};
}

static operation access(const wr_flow *flow, const wr_instruction *instruction, bool is_output) {
  enum { SCOPED = SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask };
  bool writes = instruction->opcode == SpvOpStore;
  uint32_t mask = wr_instruction_operand(instruction, 1U + writes);
  uint32_t scope =
      wr_instruction_operand(instruction, 2U + writes + !!(mask & SpvMemoryAccessAlignedMask));
  return (operation){writes ? WRITE : READ,
                     wr_flow_place(flow, wr_instruction_operand(instruction, 0)), 0,
                     mask & SCOPED ? scope_width(flow, scope, is_output) : 0,
                     mask & (SCOPED | SpvMemoryAccessNonPrivatePointerMask)};
}

static bool is_shared_access(const wr_flow *flow, const wr_instruction *instruction) {
  if (instruction->opcode != SpvOpStore &&
      (instruction->opcode != SpvOpLoad || (!wr_flow_reach(flow, instruction->result))))
    return false;
  uint32_t storage = storage_of(flow, instruction);
  return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
         storage == SpvStorageClassWorkgroup || storage == SpvStorageClassPhysicalStorageBuffer;
}

static operations collect(const wr_flow *flow, bool is_output) {
  operations found = {0};
  wr_map seen = {0};
  bool has_operands = wr_module_has_capability(flow->module, SpvCapabilityVulkanMemoryModel);
  WR_FOREACH(each, &flow->code) {
    uint32_t opcode = (*each)->opcode;
    operation one;
    if (opcode == SpvOpControlBarrier || opcode == SpvOpMemoryBarrier)
      one = barrier(flow, *each, is_output);
    else if (wr_opcode_class_of(opcode) == WR_CLASS_ATOMIC)
      one = atomic(flow, *each, is_output);
    else if (has_operands && is_shared_access(flow, *each))
      one = access(flow, *each, is_output);
    else
      continue;
    found.counts[one.sort]++;
    uint64_t key = wr_hash_combine(one.places, (uint64_t)one.semantics << 32 | one.sort << 16 |
                                                   one.execution_scope << 8 | one.memory_scope);
    if (!wr_map_insert(flow->arena, &seen, key)->number++)
      WR_PUSH(flow->arena, &found.distinct, one);
  }
  return found;
}

static bool are_alike(const operation *first, const operation *second) {
  return first->sort == second->sort && first->places & second->places;
}

static bool covers(const operation *new, const operation *old) {
  return are_alike(new, old) &&
         new->execution_scope >= old->execution_scope &&new->memory_scope >= old->memory_scope &&
         !(old->semantics & ~new->semantics);
}

static bool has_origin(const operation *new, const operations *before) {
  WR_FOREACH(old, &before->distinct) {
    if (covers(new, old)) return true;
  }
  return false;
}

static const char *loss(const operation *old, const operation *new) {
  return old->semantics & ~new->semantics              ? "weaker memory semantics"
         : new->execution_scope < old->execution_scope ? "a narrower execution scope"
                                                       : "a narrower memory scope";
}

static void compare_operation(wr_interfaces *pair, const operation *old, const operations *before,
                              const operations *after) {
  WR_FOREACH(new, &after->distinct) {
    if (covers(new, old)) return;
  }
  // A further barrier may make up for what another operation has lost.
  bool has_more_barriers = after->counts[CONTROL_BARRIER] > before->counts[CONTROL_BARRIER] ||
                           after->counts[MEMORY_BARRIER] > before->counts[MEMORY_BARRIER];
  WR_FOREACH(new, &after->distinct) {
    if (!are_alike(new, old)) continue;
    bool is_new = !has_origin(new, before);
    if (is_new || after->counts[old->sort] == before->counts[old->sort])
      wr_interfaces_report(pair, is_new && !has_more_barriers ? WR_CERTAIN : WR_SUSPECT,
                           "synchronisation is weaker", "%s has %s", NAMES[old->sort],
                           loss(old, new));
  }
}

static uint32_t memory_model(const wr_flow *flow) {
  return wr_instruction_operand(wr_module_find(flow->module, SpvOpMemoryModel), 1);
}

static bool runs(const wr_flow *flow, uint32_t opcode) {
  WR_FOREACH(each, &flow->code) {
    if ((*each)->opcode == opcode) return true;
  }
  return false;
}

// Passes move its bounds on purpose, so only their loss is looked for.
static void compare_interlock(wr_interfaces *pair) {
  for (uint32_t opcode = SpvOpBeginInvocationInterlockEXT; opcode <= SpvOpEndInvocationInterlockEXT;
       opcode++) {
    if (runs(&pair->before, opcode) && !runs(&pair->after, opcode))
      wr_interfaces_report(pair, WR_SUSPECT, "synchronisation is weaker", "%s is lost",
                           wr_opcode_name(opcode));
  }
}

void wr_compare_synchronization(wr_interfaces *pair) {
  compare_interlock(pair);
  if (wr_interfaces_allow(pair, WR_CLAUSE_CHANGES_MEMORY_MODEL | WR_CLAUSE_TRANSLATES)) return;
  if (memory_model(&pair->before) != memory_model(&pair->after)) {
    wr_interfaces_report(pair, WR_SUSPECT, "the memory model differs", "it was %s and is %s",
                         wr_enumerant_name("MemoryModel", memory_model(&pair->before)),
                         wr_enumerant_name("MemoryModel", memory_model(&pair->after)));
    return;
  }
  operations before = collect(&pair->before, false), after = collect(&pair->after, true);
  WR_FOREACH(old, &before.distinct) compare_operation(pair, old, &before, &after);
}
