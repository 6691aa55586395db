// What the two modules beside it stand for. They imitate clspv's output.
constant uint table[4] = {10, 20, 30, 40};

kernel void mirror(global uint *out, global const uint *in, uint factor, uint bias, local uint *row) {
  uint id = get_global_id(0), lane = get_local_id(0);
  row[lane + 8] = in[id] * factor + table[id & 3];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = row[get_local_size(0) + 7 - lane] + bias + get_global_size(0);
}
