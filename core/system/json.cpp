#include "core/system/json.hpp"

#include <nlohmann/json.hpp>

namespace clgate {

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json parseJson(std::string_view text) { return Json::parse(text); }

Json parseJsonOrDiscard(std::string_view text) { return Json::parse(text, nullptr, false); }

}  // namespace clgate
