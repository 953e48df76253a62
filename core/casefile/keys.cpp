#include "core/casefile/keys.hpp"

#include <algorithm>

namespace clgate::casefile {

void Problems::add(const std::string& problem) {
  ++added_;
  if (listed_.insert(problem).second) list_.push_back(problem);
}

bool Problems::attempt(const std::function<void()>& step) {
  const size_t before = added_;
  try {
    step();
  } catch (const std::exception& error) {
    add(error.what());
  }
  return added_ == before;
}

void Problems::allowOnly(const TomlTable& table, const Words& keys) {
  for (const std::string& problem : table.unknownKeys(keys)) add(problem);
}

Keys Keys::under(const TomlTable& top, const Words& dropped) const {
  Keys both = *this;
  both.layers_.insert(both.layers_.begin(), Layer{top, dropped});
  return both;
}

const TomlTable& Keys::of(std::string_view key) const {
  for (const Layer& layer : layers_) {
    if (layer.table.has(key)) return layer.table;
    if (std::ranges::count(layer.dropped, key) > 0) break;
  }
  return layers_.front().table;
}

Words Keys::given(const Words& keys) const {
  Words found = keys;
  std::erase_if(found, [&](std::string_view key) { return !has(key); });
  return found;
}

std::vector<size_t> Keys::axes(std::string_view key, int64_t lowest) const {
  constexpr int64_t kMostOnAxis = UINT32_MAX;
  if (!has(key)) return {};
  const TomlItems list = of(key).items(key);
  std::vector<size_t> sizes;
  for (const TomlItem& item : list.items) {
    const auto* size = std::get_if<int64_t>(&item.value);
    if (size == nullptr || *size < lowest || *size > kMostOnAxis || list.items.size() > 3 ||
        list.shape.size() > 1)
      reject(key, "\"{}\" must be up to 3 whole numbers from {} to {}", key, lowest, kMostOnAxis);
    sizes.push_back(*size);
  }
  return sizes;
}

void rejectChoice(const std::string& text, const char* what, const Words& names) {
  constexpr size_t kShownBytes = 80;
  const std::string shown = text.substr(0, kShownBytes);
  if (names.empty()) throwInvalid(R"(unknown {} "{}")", what, shown);
  throwInvalid(R"(unknown {} "{}"; the nearest valid one is "{}")", what, shown, nearest(shown, names));
}

}  // namespace clgate::casefile
