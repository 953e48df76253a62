kernel void sample(global float* out, global const float2* points, read_only image2d_t picture,
                   sampler_t how) {
  out[get_global_id(0)] = read_imagef(picture, how, points[get_global_id(0)]).x;
}
