#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
// A 2 by 3 matrix times its transpose, plus 1, and doubled element by element.
// subgroup_size 4
// given 1.0 2.0 3.0 4.0 5.0 6.0 gives 30.0 66.0 0 66.0 156.0
// subgroup_size 32
// given 1.0 2.0 3.0 4.0 5.0 6.0 gives 30.0 66.0 0 66.0 156.0
// given 1.0 2.0 3.0 4.0 5.0 stops undefined-behavior: out of bounds
layout(local_size_x = 4) in;
layout(binding = 0) buffer Given { float given[]; };
layout(binding = 1) buffer Made { float made[]; };
#define MATRIX(rows, columns, use) coopmat<float, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>
void main() {
  MATRIX(2, 3, A) a;
  MATRIX(3, 2, B) b;
  coopMatLoad(a, given, 0, 3, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, given, 0, 3, gl_CooperativeMatrixLayoutColumnMajor);
  MATRIX(2, 2, Accumulator) c = coopMatMulAdd(a, b, MATRIX(2, 2, Accumulator)(1.0));
  for (int i = 0; i < c.length(); i++) c[i] *= 2;
  coopMatStore(c, made, 0, 3, gl_CooperativeMatrixLayoutRowMajor);
}
