// Stored baselines hold binaries of this kernel. Never change it: add another under a new name.
kernel void kept(global int* data, int factor) { data[get_global_id(0)] *= factor; }
