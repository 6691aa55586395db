#version 450
// The input holds each word's index.
// given 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0 20.0 21.0 gives 9.0 1.0 5.0 8.0 17.0 20.0 2.0 21.0
layout(binding = 0, std430) buffer In {
  layout(row_major) mat3x2 rows;
  layout(offset = 32) mat2x3 columns;
  layout(row_major, offset = 64) mat2 arrayed[1];
  float rest[];
};
layout(binding = 1) buffer Out { float y[]; };
void main() {
  int one = int(rows[1][0]);
  y[0] = columns[0][one];
  vec2 column = rows[one];
  y[1] = column.x;
  y[2] = column.y;
  mat2x3 whole = columns;
  y[3] = whole[0][0];
  y[4] = arrayed[one - 1][1][0];
  y[5] = rest[0];
  y[6] = float(rest.length());
  y[7] = rest[one];
}
