kernel void count(global uint* launches) { *launches += 1; }
