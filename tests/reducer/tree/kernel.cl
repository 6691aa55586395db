typedef struct { float4 position; unsigned int flags; } particle;
union bits { float real; uint word; };
__constant float weights[3] = {0.25f, 0.5f, 0.25f};

static inline float4 blend(const __global particle *restrict all, int index, float *total) {
  float4 sum = (float4)(0.0f, 0.0f, 0.0f, 1.0f);
  for (int i = -1; i <= 1; i++) sum += all[index + i].position * weights[i + 1];
  *total = sum.s0 + sum.y;
  return sum;
}

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void
step(__global particle *all, __local uint *scratch, unsigned long count) {
  size_t id = get_global_id(0);
  __global particle *own = &all[id], *next = own + 1;
  float total;
  union bits seen;
  if (id == 0 || id + 1 >= count) return;
  own->position = blend(all, (int)id, &total) + next->position;
  seen.real = total;
  scratch[id % 8] = rotate(seen.word * 3 + own->flags, (uint)sizeof(particle));
  barrier(CLK_LOCAL_MEM_FENCE);
}
