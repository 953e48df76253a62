// variant: -DFP64=0
// variant: -DFP64=1

// Takes every width of a type, and stores the elements one after another. The chars make the driver align.
#define EVERY_WIDTH(T)                                                                            \
  kernel void pass_##T(global T* out, char a, T one, T##16 sixteen, char b, T##3 three, T##2 two, \
                       T##8 eight, T##4 four) {                                                   \
    out[0] = a + b == 3 ? one : 0;                                                                \
    vstore16(sixteen, 0, out + 1);                                                                \
    vstore3(three, 0, out + 17);                                                                  \
    vstore2(two, 0, out + 20);                                                                    \
    vstore8(eight, 0, out + 22);                                                                  \
    vstore4(four, 0, out + 30);                                                                   \
  }

#if FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
EVERY_WIDTH(double)
#else
EVERY_WIDTH(char)
EVERY_WIDTH(uchar)
EVERY_WIDTH(short)
EVERY_WIDTH(ushort)
EVERY_WIDTH(int)
EVERY_WIDTH(uint)
EVERY_WIDTH(long)
EVERY_WIDTH(ulong)
EVERY_WIDTH(float)
#endif
