// The fp64 on and off dimension, switched as applications switch it.
#if FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : disable
#endif
typedef float real;
#endif
