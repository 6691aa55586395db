"""Makes one instruction of a SPIR-V module wrong, in each of several ways."""

import random
import struct
from array import array
from collections.abc import Callable
from dataclasses import dataclass

EXT_INST, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR, CONSTANT, FUNCTION = 12, 21, 22, 23, 43, 54
VARIABLE, LOAD, STORE, COMPOSITE_INSERT, LABEL = 59, 61, 62, 82, 248
OUTPUT = 3
ARITHMETIC, COMPARISONS, BITWISE = range(126, 149), range(170, 192), range(194, 201)
# These have a type, a result, and then only values.
COMPUTATIONS = {80, *ARITHMETIC, *range(164, 170), *COMPARISONS, *BITWISE}
VALUES = {EXT_INST, LOAD, 79, 81, COMPOSITE_INSERT, 87, 88, *range(109, 116), *COMPUTATIONS}

# OpIAdd and OpISub, OpFAdd and OpFSub, products and quotients, the logical and the bitwise ones.
WRONG_OPCODES = {128: 130, 130: 128, 129: 131, 131: 129, 132: 128, 133: 129, 136: 133, 134: 137}
WRONG_OPCODES |= {135: 132, 166: 167, 167: 166, 194: 196, 196: 194, 197: 199, 198: 197, 199: 197}
# In GLSL.std.450: floor and ceiling, sine and cosine, the roots, minimum and maximum.
WRONG_EXTENDED = {8: 9, 9: 8, 13: 14, 14: 13, 31: 32, 32: 31, 37: 40, 40: 37}
# Equal becomes unequal. An order is reversed, or gains or loses its equality.
WRONG_COMPARISONS = {170: [171], 171: [170], 180: [182], 181: [183], 182: [180], 183: [181]}
WRONG_COMPARISONS |= {172 + i: [172 + (i ^ 2), 172 + (i ^ 4)] for i in range(8)}
WRONG_COMPARISONS |= {184 + i: [184 + (i ^ 2), 184 + (i ^ 4)] for i in range(8)}

Instruction = list[int]  # The opcode, and then the other words.


@dataclass
class Module:
    header: list[int]
    instructions: list[Instruction]

    @staticmethod
    def parse(data: bytes) -> "Module":
        words, instructions, start = array("I", data).tolist(), [], 5
        while start < len(words):
            end = start + (words[start] >> 16)
            instructions.append([words[start] & 0xFFFF, *words[start + 1 : end]])
            start = end
        return Module(words[:5], instructions)

    def encode(self) -> bytes:
        words = list(self.header)
        for opcode, *rest in self.instructions:
            words += [(len(rest) + 1) << 16 | opcode, *rest]
        return array("I", words).tobytes()

    def with_opcode(self, *opcodes: int) -> list[Instruction]:
        return [each for each in self.instructions if each[0] in opcodes]

    def position(self, instruction: Instruction) -> int:
        return next(i for i, each in enumerate(self.instructions) if each is instruction)

    def types(self) -> dict[int, int]:
        return {each[2]: each[1] for each in self.with_opcode(CONSTANT, *VALUES)}

    def scalar_types(self, opcode: int) -> set[int]:
        return {each[1] for each in self.with_opcode(opcode) if each[2] == 32}

    def fresh_id(self) -> int:
        self.header[3] += 1
        return self.header[3] - 1

    def add_constant(self, type_id: int, bits: int) -> int:
        constant = [CONSTANT, type_id, self.fresh_id(), bits]
        self.instructions.insert(self.position(self.with_opcode(FUNCTION)[0]), constant)
        return constant[2]

    def operands(self) -> list[tuple[Instruction, int]]:
        """Each value that a computation takes, as the instruction and an index into it."""
        return [
            (each, index)
            for each in self.with_opcode(EXT_INST, *COMPUTATIONS)
            for index in range(5 if each[0] == EXT_INST else 3, len(each))
        ]


def float_bits(value: float) -> int:
    bits: int = struct.unpack("I", struct.pack("f", max(-1e38, min(value, 1e38))))[0]
    return bits


def replace_output(module: Module, choice: random.Random) -> Instruction:
    """The first component of what is stored in an output becomes -1000."""
    outputs = {each[2] for each in module.with_opcode(VARIABLE) if each[3] == OUTPUT}
    floats, types = module.scalar_types(TYPE_FLOAT), module.types()
    vectors = {each[1]: each[2] for each in module.with_opcode(TYPE_VECTOR) if each[2] in floats}
    store = choice.choice(
        [s for s in module.with_opcode(STORE) if s[1] in outputs and types.get(s[2]) in vectors]
    )
    vector = types[store[2]]
    wrong = module.add_constant(vectors[vector], float_bits(-1000))
    insert = [COMPOSITE_INSERT, vector, module.fresh_id(), wrong, store[2], 0]
    module.instructions.insert(module.position(store), insert)
    store[2] = insert[2]
    return insert


def change_opcode(module: Module, choice: random.Random) -> Instruction:
    extended = [each for each in module.with_opcode(EXT_INST) if each[4] in WRONG_EXTENDED]
    chosen = choice.choice(module.with_opcode(*WRONG_OPCODES) + extended)
    index, table = (4, WRONG_EXTENDED) if chosen[0] == EXT_INST else (0, WRONG_OPCODES)
    chosen[index] = table[chosen[index]]
    return chosen


def change_operand(module: Module, choice: random.Random) -> Instruction:
    """It becomes an earlier value of the same block and type."""
    chosen, index = choice.choice(module.operands())
    wanted, others = module.types().get(chosen[index]), []
    for each in reversed(module.instructions[: module.position(chosen)]):
        if each[0] == LABEL:
            break
        if each[0] in VALUES and each[1] == wanted and each[2] != chosen[index]:
            others.append(each[2])
    chosen[index] = choice.choice(others)
    return chosen


def change_constant(module: Module, choice: random.Random) -> Instruction:
    """In one of its uses, an integer grows by 1, and a float by a quarter, or to that from 0."""
    floats = module.scalar_types(TYPE_FLOAT)
    numbers = floats | module.scalar_types(TYPE_INT)
    constants = {each[2]: each for each in module.with_opcode(CONSTANT) if each[1] in numbers}
    chosen, index = choice.choice([use for use in module.operands() if use[0][use[1]] in constants])
    _, type_id, _, bits = constants[chosen[index]]
    value = struct.unpack("f", struct.pack("I", bits))[0]
    bits = float_bits(value * 1.25 or 0.25) if type_id in floats else (bits + 1) % 2**32
    chosen[index] = module.add_constant(type_id, bits)
    return chosen


def change_comparison(module: Module, choice: random.Random) -> Instruction:
    chosen = choice.choice(module.with_opcode(*WRONG_COMPARISONS))
    chosen[0] = choice.choice(WRONG_COMPARISONS[chosen[0]])
    return chosen


def drop_store(module: Module, choice: random.Random) -> Instruction:
    return module.instructions.pop(module.position(choice.choice(module.with_opcode(STORE))))


CHANGES: dict[str, Callable[[Module, random.Random], Instruction]] = {
    "replaced output": replace_output,
    "opcode": change_opcode,
    "operand": change_operand,
    "constant": change_constant,
    "comparison": change_comparison,
    "dropped store": drop_store,
}


def change(data: bytes, kind: str, seed: str) -> tuple[bytes, str] | None:
    """The changed module and where it was changed, or None if it has no such instruction."""
    choice = random.Random(seed)
    for _ in range(5):
        module = Module.parse(data)
        try:
            changed = CHANGES[kind](module, choice)
        except IndexError:
            continue
        place = f"the store of %{changed[2]}" if changed[0] == STORE else f"%{changed[2]}"
        return module.encode(), place
    return None
