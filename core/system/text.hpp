#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clgate {

// `*` also crosses `/`.
bool globMatches(const std::string& pattern, const std::string& text);
bool globMatchesAnyCase(const std::string& pattern, const std::string& text);

// The glob that matches this text alone.
std::string asGlob(const std::string& text);

// Valid UTF-8 in which no character but newline and tab controls a terminal or is illegal in XML.
std::string printable(std::string_view bytes);
// The printable first line, cut to at most `width` bytes and an ellipsis.
std::string firstLine(std::string_view bytes, size_t width = 400);

// The pieces between separators, the empty ones too, except after the last separator.
std::vector<std::string> splitAt(const std::string& text, char separator);

// "1 case", "2 cases".
std::string counted(size_t count, std::string_view noun);

// "a, b, and 5 more", where `names` are the first of `total`.
std::string someOf(const std::vector<std::string>& names, size_t total);
// "no_verdict" as "no verdict", and as "NO VERDICT".
std::string spaced(std::string word);
std::string inCapitals(std::string word);

// The same on every machine, unlike std::hash, and the same as a reproducer's checksum().
uint64_t checksum(std::string_view bytes);
// That, in hexadecimal.
std::string digest(std::string_view bytes);

}  // namespace clgate
