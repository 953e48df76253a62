// The integer functions, with those of cl_khr_extended_bit_ops and cl_khr_integer_dot_product.
#include "fixtures/tables/exact_functions.hpp"

namespace clgate::integer {
namespace {

struct IntegerFunction {
  const char* family;
  const char* name;
  size_t arity;
  Reference reference;
  // Fits the plain description, in which arguments and result have one type, to the function.
  void (*amend)(Elementwise&) = nullptr;
};

void returnUnsigned(Elementwise& call) { call.outputs = {unsignedOf(call.inputs[0])}; }
void returnSigned(Elementwise& call) { call.outputs = {signedOf(call.inputs[0])}; }
void addScalarLimit(Elementwise& call) { call.forms.push_back(withScalars(call.forms[0], "b")); }

void orderLimits(Elementwise& call) {
  call.forms.push_back(withScalars(call.forms[0], "bc"));
  call.adjust = [type = call.inputs[0]](std::vector<Tuple>& tuples) {
    for (Tuple& in : tuples) {
      if (type.integer(in[1]) > type.integer(in[2])) std::swap(in[1], in[2]);
    }
  };
}

void avoidOverflowingSum(Elementwise& call) {
  call.adjust = [inputs = call.inputs](std::vector<Tuple>& tuples) {
    if (!inputs[0].isSigned()) return;
    shrinkUntil(tuples, inputs, [&](const Arguments& x) { return fits(inputs[0], madHi(inputs[0], x)); });
  };
}

void keepTo24Bits(Elementwise& call) {
  call.adjust = [inputs = call.inputs](std::vector<Tuple>& tuples) {
    const Scalar& type = inputs[0];
    const Scalar factor{"", 24, type.kind};
    for (Tuple& in : tuples) {
      for (const size_t i : {0, 1}) {
        const Wide value = type.integer(in[i]);
        in[i] = type.wrapped(fits(factor, value) ? value : value >> 8);
      }
    }
    if (!type.isSigned()) return;
    shrinkUntil(tuples, inputs,
                [&](const Arguments& x) { return fits(type, x.a * x.b) && fits(type, mad24(type, x)); });
  };
}

void returnTwiceAsWide(Elementwise& call) {
  const Scalar high = call.inputs[0];
  call.inputs[1] = unsignedOf(high);
  call.outputs = {*std::ranges::find(kIntegerTypes, Scalar{"", 2 * high.bits, high.kind})};
}

// The last two arguments are a field's offset and its length.
void takeField(Elementwise& call) {
  const size_t offset = call.inputs.size() - 2;
  call.inputs[offset] = call.inputs[offset + 1] = kUint;
  call.forms[0].scalarInputs = std::string("abcd").substr(offset, 2);
  call.adjust = [offset, bits = static_cast<Bits>(call.inputs[0].bits)](std::vector<Tuple>& tuples) {
    // The extreme fields, in runs so long that a vector of any width starts in each.
    constexpr size_t kRun = 16;
    const std::array<std::array<Bits, 2>, 5> fields{
        {{0, bits}, {bits, 0}, {0, 0}, {bits - 1, 1}, {1, bits - 1}}};
    for (size_t i = 0; i < kRun * fields.size(); ++i) {
      Tuple in{Bits{0x9E3779B97F4A7C15} * (i + 1) >> (64 - bits),
               Bits{0xC2B2AE3D27D4EB4F} * (i + 1) >> (64 - bits)};
      std::ranges::copy(fields[i / kRun], &in[offset]);
      tuples.push_back(in);
    }
    for (Tuple& in : tuples) {
      in[offset] %= bits + 1;
      in[offset + 1] %= bits - in[offset] + 1;
    }
  };
}

constexpr auto kIntegerFunctions = std::to_array<IntegerFunction>({
    {"sums", "abs", 1, absolute, returnUnsigned},
    {"sums", "abs_diff", 2, absDiff, returnUnsigned},
    {"sums", "add_sat", 2, addSat},
    {"sums", "sub_sat", 2, subSat},
    {"sums", "hadd", 2, hadd},
    {"sums", "rhadd", 2, rhadd},
    {"limits_and_bits", "min", 2, minimum, addScalarLimit},
    {"limits_and_bits", "max", 2, maximum, addScalarLimit},
    {"limits_and_bits", "clamp", 3, clamped, orderLimits},
    {"limits_and_bits", "clz", 1, clz},
    {"limits_and_bits", "rotate", 2, rotated},
    {"products", "mul_hi", 2, mulHi},
    {"products", "mad_hi", 3, madHi, avoidOverflowingSum},
    {"products", "mad_sat", 3, madSat},
});

constexpr auto kExtendedBitFunctions = std::to_array<IntegerFunction>({
    {"extended_bits", "bitfield_insert", 4, bitfieldInsert, takeField},
    {"extended_bits", "bitfield_extract_signed", 3, bitfieldExtractSigned,
     [](Elementwise& call) {
       takeField(call);
       returnSigned(call);
     }},
    {"extended_bits", "bitfield_extract_unsigned", 3, bitfieldExtractUnsigned,
     [](Elementwise& call) {
       takeField(call);
       returnUnsigned(call);
     }},
    {"extended_bits", "bit_reverse", 1, bitReverse},
});

TableKernel functionKernel(const IntegerFunction& function, const Scalar& type) {
  return elementwise(rowName(function.name, type), [=] {
    constexpr std::array kLists{"a", "a, b", "a, b, c", "a, b, c, d"};
    Elementwise call{
        std::vector<Scalar>(function.arity, type),
        {type},
        {{function.name, fmt::format("r = {}({});", function.name, kLists[function.arity - 1])}}};
    if (function.amend != nullptr) function.amend(call);
    for (CallForm& form : call.forms)
      form.check = integerCheck(call.inputs, call.outputs[0], function.reference);
    return call;
  });
}

// Four 8-bit lanes of the uint `input`.
std::string unpackedText(const Scalar& type, char input) {
  return fmt::format("as_{}4(convert_uchar4((uint4)({}) >> (uint4)(0, 8, 16, 24)))", type.name, input);
}

void addDotProduct(KernelTable& table, const Scalar& left, const Scalar& right, bool isPacked,
                   bool accumulates) {
  const Scalar& result = left.isSigned() || right.isSigned() ? kInt : kUint;
  const std::string stem = accumulates ? "dot_acc_sat" : "dot";
  const std::string function = isPacked
                                   ? fmt::format("{}_4x8packed_{}{}_{}", stem, left.isSigned() ? 's' : 'u',
                                                 right.isSigned() ? 's' : 'u', result.name)
                                   : stem;
  const std::string types = isPacked ? "uint" : fmt::format("{}4_{}4", left.name, right.name);
  const auto describe = [=] {
    std::vector<Scalar> inputs{kUint, kUint};
    if (accumulates) inputs.push_back(result);
    const auto factors = isPacked ? "a, b" : unpackedText(left, 'a') + ", " + unpackedText(right, 'b');
    const LaneCheck check = exactly(result, [=](const Tuple& in) {
      const Arguments x = argumentsOf(inputs, in);
      return result.wrapped(saturated(result, packedDot(left, right, x) + x.c));
    });
    const auto statement = fmt::format("r = {}({}{});", function, factors, accumulates ? ", c" : "");
    return Elementwise{
        inputs, {result}, {{isPacked ? function : function + " of " + types, statement, check, {1}}}};
  };
  // The extension requires the packed functions.
  const ProgramSettings settings{
      .needs = {"cl_khr_integer_dot_product", isPacked ? "" : "__opencl_c_integer_dot_product_input_4x8bit"},
      .language = 200,
      .preamble = kNoVectorizing,
      .hasIl = false};
  addKernel(table, isPacked ? "packed_dot" : "dot", {}, settings,
            elementwise(function + "/" + types, describe));
}

KernelTable functionTable() {
  KernelTable table;
  const auto add = [&](const IntegerFunction& function, const Scalar& type, ProgramSettings settings) {
    settings.preamble = kNoVectorizing;
    addKernel(table, function.family, {type}, settings, functionKernel(function, type));
  };
  for (const Scalar& type : kIntegerTypes) {
    for (const auto& function : kIntegerFunctions) add(function, type, {});
    for (const auto& function : kExtendedBitFunctions) {
      add(function, type, {.needs = {"cl_khr_extended_bit_ops"}, .language = 120, .hasIl = false});
    }
    add({"popcount", "popcount", 1, popcount}, type, {.language = 120});
    add({"ctz", "ctz", 1, ctz}, type, {.language = 200});
    if (type.bits == 32) {
      add({"products", "mul24", 2, product, keepTo24Bits}, type, {});
      add({"products", "mad24", 3, mad24, keepTo24Bits}, type, {});
    }
    if (type.bits < 64) {
      addKernel(table, "products", {type.bits == 32 ? kLong : type}, {.preamble = kNoVectorizing},
                functionKernel({"products", "upsample", 2, upsample, returnTwiceAsWide}, type));
    }
  }
  for (const bool isPacked : {false, true}) {
    for (const Scalar& left : {kUchar, kChar}) {
      for (const Scalar& right : {kUchar, kChar}) {
        for (const bool accumulates : {false, true}) addDotProduct(table, left, right, isPacked, accumulates);
      }
    }
  }
  return table;
}

CLGATE_SUITE(IntegerFunctions, KernelTableCase, kernelTable("integer", functionTable()));
TEST_P(IntegerFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::integer
