#include "core/casefile/types.hpp"

#include <fmt/format.h>

#include "core/casefile/keys.hpp"
#include "core/values/pixel_format.hpp"

namespace clgate::casefile {
namespace {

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

std::string numpyName(const Scalar& scalar) { return numpyName(numpyKind(scalar), scalar.bytes()); }

std::string numpyHint(const std::string& text) {
  for (const Scalar& scalar : kScalarTypes) {
    if (numpyName(scalar) == text) return fmt::format("; NumPy's {} is \"{}\" here", text, scalar.name);
  }
  return "";
}

Type parseType(const std::string& text) {
  if (text.starts_with("struct")) throwInvalid("a struct has the type \"bytes\"");
  if (const auto hint = numpyHint(text); !hint.empty() && !findType(text))
    throwInvalid("unknown type \"{}\"{}", text, hint);
  return chosen(languageTypes(), text, "type");
}

Type parseImageFormat(const std::string& text) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos)
    throwInvalid("a format is an order and a channel type, such as \"CL_RGBA/CL_UNORM_INT8\"");
  // Drivers differ in whether padding, as in CL_Rx, takes room.
  std::vector orders(channelOrders().begin(), channelOrders().end());
  std::erase_if(orders, [](const ChannelOrder& order) { return order.letters.ends_with('x'); });
  const ChannelOrder order = chosen(orders, text.substr(0, slash), "channel order");
  const ChannelType channel = chosen(channelTypes(), text.substr(slash + 1), "channel type");
  const size_t packedBits = channel.packedTotal();
  const size_t width = packedBits > 0 ? 1 : order.letters.size();
  const Bits usedBits = packedBits > 0 ? (Bits{1} << packedBits) - 1 : ~Bits{0};
  return {text, channel.scalar, width, width, usedBits, order.code, channel.code};
}

}  // namespace clgate::casefile
