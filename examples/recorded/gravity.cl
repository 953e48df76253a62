// The pull on each body from all the others. A body is its position and, in w, its mass.
kernel void gravity(global float4* pull, global const float4* bodies, float softening) {
  float3 here = bodies[get_global_id(0)].xyz;
  float3 sum = 0;
  for (size_t i = 0; i < get_global_size(0); ++i) {
    float3 apart = bodies[i].xyz - here;
    float inverse = rsqrt(dot(apart, apart) + softening);
    sum += bodies[i].w * inverse * inverse * inverse * apart;
  }
  pull[get_global_id(0)] = (float4)(sum, 0);
}
