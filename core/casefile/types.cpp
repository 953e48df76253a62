#include "core/casefile/types.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

#include "core/casefile/keys.hpp"

namespace clgate::casefile {
namespace {

struct ChannelOrder {
  const char* name;
  cl_channel_order code;
  size_t channels;
};

struct ChannelType {
  const char* name;
  cl_channel_type code;
  Scalar scalar;
  // Not 0 where one value holds all channels.
  Bits packedBits = 0;
};

#define CLGATE_NAMED(code, ...) \
  {                             \
#code, code, __VA_ARGS__    \
  }
// clang-format off
const std::vector<ChannelOrder> kChannelOrders{
    CLGATE_NAMED(CL_R, 1), CLGATE_NAMED(CL_A, 1), CLGATE_NAMED(CL_INTENSITY, 1), CLGATE_NAMED(CL_LUMINANCE, 1),
    CLGATE_NAMED(CL_DEPTH, 1), CLGATE_NAMED(CL_RG, 2), CLGATE_NAMED(CL_RA, 2), CLGATE_NAMED(CL_RGB, 3),
    CLGATE_NAMED(CL_sRGB, 3), CLGATE_NAMED(CL_RGBA, 4), CLGATE_NAMED(CL_BGRA, 4), CLGATE_NAMED(CL_ARGB, 4),
    CLGATE_NAMED(CL_ABGR, 4), CLGATE_NAMED(CL_sRGBA, 4), CLGATE_NAMED(CL_sBGRA, 4)};

const std::vector<ChannelType> kChannelTypes{
    CLGATE_NAMED(CL_SNORM_INT8, kChar), CLGATE_NAMED(CL_SNORM_INT16, kShort),
    CLGATE_NAMED(CL_UNORM_INT8, kUchar), CLGATE_NAMED(CL_UNORM_INT16, kUshort),
    CLGATE_NAMED(CL_SIGNED_INT8, kChar), CLGATE_NAMED(CL_SIGNED_INT16, kShort),
    CLGATE_NAMED(CL_SIGNED_INT32, kInt), CLGATE_NAMED(CL_UNSIGNED_INT8, kUchar),
    CLGATE_NAMED(CL_UNSIGNED_INT16, kUshort), CLGATE_NAMED(CL_UNSIGNED_INT32, kUint),
    CLGATE_NAMED(CL_HALF_FLOAT, kHalf), CLGATE_NAMED(CL_FLOAT, kFloat),
    CLGATE_NAMED(CL_UNORM_SHORT_565, kUshort, 0xffff), CLGATE_NAMED(CL_UNORM_SHORT_555, kUshort, 0x7fff),
    CLGATE_NAMED(CL_UNORM_INT_101010, kUint, 0x3fffffff), CLGATE_NAMED(CL_UNORM_INT_101010_2, kUint, 0xffffffff)};
// clang-format on
#undef CLGATE_NAMED

const std::vector<Type>& languageTypes() {
  static const auto types = [] {
    std::vector<Type> all{Type{}};
    for (const Scalar& scalar : kScalarTypes) {
      for (const size_t width : {1, 2, 3, 4, 8, 16})
        all.push_back({scalar.vector(static_cast<int>(width)), scalar, width, width == 3 ? 4 : width});
    }
    return all;
  }();
  return types;
}

}  // namespace

std::optional<Type> findType(const std::string& text) {
  const auto found = std::ranges::find(languageTypes(), text, &Type::name);
  return found == languageTypes().end() ? std::nullopt : std::optional(*found);
}

std::string numpyName(char kind, size_t bytes) {
  if (kind == 'V') return "bytes";
  return fmt::format("{}{}", kind == 'f' ? "float" : (kind == 'i' ? "int" : "uint"), 8 * bytes);
}

std::string numpyName(const Scalar& scalar) {
  return numpyName(scalar.isReal() ? 'f' : (scalar.isSigned() ? 'i' : 'u'), scalar.bytes());
}

std::string numpyHint(const std::string& text) {
  for (const Scalar& scalar : kScalarTypes) {
    if (numpyName(scalar) == text) return fmt::format("; NumPy's {} is \"{}\" here", text, scalar.name);
  }
  return "";
}

Type parseType(const std::string& text) {
  if (text.starts_with("struct")) throw std::invalid_argument("a struct has the type \"bytes\"");
  if (const auto hint = numpyHint(text); !hint.empty() && !findType(text))
    throw std::invalid_argument(fmt::format("unknown type \"{}\"{}", text, hint));
  return chosen(languageTypes(), text, "type");
}

Type parseImageFormat(const std::string& text) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw std::invalid_argument("a format is an order and a channel type, such as \"CL_RGBA/CL_UNORM_INT8\"");
  const ChannelOrder order = chosen(kChannelOrders, text.substr(0, slash), "channel order");
  const ChannelType channel = chosen(kChannelTypes, text.substr(slash + 1), "channel type");
  const bool isPacked = channel.packedBits != 0;
  const size_t width = isPacked ? 1 : order.channels;
  return {text,       channel.scalar, width, width, isPacked ? channel.packedBits : ~Bits{0},
          order.code, channel.code};
}

}  // namespace clgate::casefile
