#pragma once

#include <string>

namespace clgate::casefile {

// Whether a part of the text matches an ECMAScript regular expression, in which ^ and $ stand for the ends of
// a line. Throws std::invalid_argument for a pattern that is none.
bool holdsMatch(const std::string& text, const std::string& pattern);

}  // namespace clgate::casefile
