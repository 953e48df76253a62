// Reads and writes JSON text. The parser and the writer are slow to compile, so only json.cpp uses them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace clgate {

using Json = nlohmann::ordered_json;

// ASCII alone, so that it is safe on a terminal. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& json, int indent = -1);

// Throws where the text is not JSON.
Json parseJson(std::string_view text);
// Gives a value for which is_discarded() holds, where the text is not JSON.
Json parseJsonOrDiscard(std::string_view text);

}  // namespace clgate
