// cl_khr_spir. SPIR 1.2 is the bitcode of LLVM 3.2, which no present compiler writes, so one small module is
// written here, record by record.
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

// LLVM's bitstream, without abbreviations.
class Bitstream {
 public:
  Bitstream() { put(0xDEC04342, 32); }

  void block(unsigned id, const std::function<void()>& contents) {
    put(1, idBits_);
    putVariable(id, 8);
    putVariable(kBlockIdBits, 4);
    align();
    const size_t lengthWord = words_.size();
    put(0, 32);
    const unsigned outer = std::exchange(idBits_, kBlockIdBits);
    contents();
    put(0, std::exchange(idBits_, outer));
    align();
    words_[lengthWord] = words_.size() - lengthWord - 1;
  }
  // The letters of `text` are its last operands.
  void record(unsigned code, std::vector<uint64_t> operands, std::string_view text = "") {
    operands.insert(operands.end(), text.begin(), text.end());
    put(3, idBits_);
    putVariable(code, 6);
    putVariable(operands.size(), 6);
    for (const uint64_t operand : operands) putVariable(operand, 6);
  }
  std::string bytes() const { return std::string(bytesOf(words_)); }

 private:
  static constexpr unsigned kBlockIdBits = 3;

  void put(uint64_t value, unsigned width) {
    for (unsigned bit = 0; bit < width; ++bit, ++bits_) {
      if (bits_ % 32 == 0) words_.push_back(0);
      words_.back() |= (value >> bit & 1) << bits_ % 32;
    }
  }
  // In pieces of `width` bits, whose highest says that another follows.
  void putVariable(uint64_t value, unsigned width) {
    const uint64_t more = uint64_t{1} << (width - 1);
    for (; value >= more; value /= more) put(value % more | more, width);
    put(value, width);
  }
  void align() { bits_ = 32 * words_.size(); }

  std::vector<uint32_t> words_;
  size_t bits_ = 0;
  unsigned idBits_ = 2;
};

// The numbers of LLVM's format.
enum BitcodeBlock {
  kModuleBlock = 8,
  kConstantsBlock = 11,
  kFunctionBlock = 12,
  kNamesBlock = 14,
  kMetadataBlock = 15,
  kTypesBlock = 17
};
constexpr uint64_t kSpirFunction = 75;
constexpr uint64_t kSpirKernel = 76;

// The module's own types and values, in the order in which it defines them.
enum SpirType {
  kVoidType,
  kIntType,
  kSizeType,
  kPointerType,
  kKernelType,
  kIdType,
  kKernelPointerType,
  kIdPointerType,
  kMetadataType,
  kSpirTypes
};
enum SpirValue {
  kKernelValue,
  kGetIdValue,
  kZeroValue,
  kOneValue,
  kTwoValue,
  kArgumentValue,
  kIdValue,
  kPlaceValue,
  kLoadedValue,
  kResultValue
};

void writeSpirTypes(Bitstream& out) {
  out.record(1, {kSpirTypes});
  out.record(2, {});                             // void
  out.record(7, {32});                           // i32
  out.record(7, {64});                           // i64
  out.record(8, {kIntType, 1});                  // a pointer to global memory
  out.record(21, {0, kVoidType, kPointerType});  // functions
  out.record(21, {0, kSizeType, kIntType});
  out.record(8, {kKernelType, 0});  // pointers to those
  out.record(8, {kIdType, 0});
  out.record(16, {});  // metadata
}

// SPIR requires the list of kernels with their arguments, the versions, and three lists that may be empty.
void writeSpirMetadata(Bitstream& out) {
  uint64_t count = 0;
  const auto text = [&](std::string_view letters) {
    out.record(1, {}, letters);
    return count++;
  };
  // Of pairs of a type and a value.
  const auto node = [&](const std::vector<uint64_t>& members) {
    out.record(8, members);
    return count++;
  };
  const auto named = [&](std::string_view name, uint64_t member) {
    out.record(4, {}, name);
    out.record(10, {member});
  };
  std::vector<uint64_t> kernel{kKernelPointerType, kKernelValue, kMetadataType,
                               node({kMetadataType, text("kernel_arg_addr_space"), kIntType, kOneValue})};
  for (const auto& [name, value] : {std::pair{"kernel_arg_access_qual", "none"},
                                    {"kernel_arg_type", "int*"},
                                    {"kernel_arg_type_qual", ""},
                                    {"kernel_arg_base_type", "int*"}}) {
    kernel.insert(kernel.end(),
                  {kMetadataType, node({kMetadataType, text(name), kMetadataType, text(value)})});
  }
  const uint64_t described = node(kernel);
  const uint64_t version = node({kIntType, kOneValue, kIntType, kTwoValue});
  const uint64_t empty = node({});
  named("opencl.kernels", described);
  named("opencl.spir.version", version);
  named("opencl.ocl.version", version);
  for (const char* list :
       {"opencl.used.extensions", "opencl.used.optional.core.features", "opencl.compiler.options"})
    named(list, empty);
}

void writeSpirBody(Bitstream& out) {
  out.record(1, {1});                                                // one basic block
  out.record(34, {0, kSpirFunction << 1, kGetIdValue, kZeroValue});  // call
  out.record(30, {kArgumentValue, kIdValue});                        // getelementptr
  out.record(20, {kPlaceValue, 3, 0});                               // load, aligned to 4
  out.record(2, {kLoadedValue, kLoadedValue, 2});                    // mul
  out.record(24, {kPlaceValue, kResultValue, 3, 0});                 // store
  out.record(10, {});                                                // ret
}

// kernel void square(global int* values) { values[get_global_id(0)] *= values[get_global_id(0)]; }
std::string spirModule() {
  Bitstream out;
  out.block(kModuleBlock, [&] {
    out.record(1, {0});
    out.block(kTypesBlock, [&] { writeSpirTypes(out); });
    out.record(2, {}, "spir64-unknown-unknown");
    out.record(
        3, {},
        "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-"
        "v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-"
        "v1024:1024:1024");
    // A definition, and a declaration.
    out.record(8, {kKernelPointerType, kSpirKernel, 0, 0, 0, 0, 0, 0, 0, 0});
    out.record(8, {kIdPointerType, kSpirFunction, 1, 0, 0, 0, 0, 0, 0, 0});
    out.block(kConstantsBlock, [&] {
      out.record(1, {kIntType});
      // The lowest bit is the sign.
      for (const uint64_t number : {0, 1, 2}) out.record(4, {number << 1});
    });
    out.block(kMetadataBlock, [&] { writeSpirMetadata(out); });
    out.block(kNamesBlock, [&] {
      out.record(1, {kKernelValue}, "square");
      out.record(1, {kGetIdValue}, "_Z13get_global_idj");
    });
    out.block(kFunctionBlock, [&] { writeSpirBody(out); });
  });
  return out.bytes();
}

bool listsSpir12() {
  return splitNames(deviceInfo().text(CLGATE_INFO(CL_DEVICE_SPIR_VERSIONS)), ' ').contains("1.2");
}

CLGATE_SUITE(ExtensionSpir, Case, Matrix("extension/cl_khr_spir/{case}"));

TEST_P(ExtensionSpir, Versions) {
  require("cl_khr_spir");
  expectRule(!splitNames(deviceInfo().text(CLGATE_INFO(CL_DEVICE_SPIR_VERSIONS)), ' ').empty(),
             "CL_DEVICE_SPIR_VERSIONS is empty");
}

TEST_P(ExtensionSpir, Use) {
  require("cl_khr_spir");
  requireLimit("address_bits", 64);
  if (!listsSpir12()) unsupported("SPIR 1.2");
  const cl::Program loaded = offerBinary(context(), spirModule());
  must(loaded());
  const auto in = seeded<cl_int>(64, -9999, 9999);
  auto values = in;
  Launch(built(loaded, "-x spir -spir-std=1.2"), "square").global(values.size()).run(values);
  EXPECT_THAT(values, HasValues([&](size_t i) { return in[i] * in[i]; }));
}

}  // namespace
}  // namespace clgate::extension_cases
