// OpenCL C text as the preprocessor's lines.
#pragma once

#include <vector>

#include "core/system/files.hpp"

namespace clgate::casefile {

inline constexpr size_t kMostSourceMegabytes = 16;

inline bool isWordLetter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// A line as the preprocessor sees it: it goes on past a backslash, and past the line ends in a comment.
struct SourceLine {
  std::string_view text;
  size_t number;
  size_t nextNumber;
  // Of a directive: its name, and the rest without comments.
  std::string directive;
  std::string operand;
};

std::vector<SourceLine> sourceLines(std::string_view text);

// The text without its comments, and with continued lines joined.
std::string codeOf(std::string_view text);

// Without a BOM, and with plain line ends.
std::string sourceOf(const fs::path& file);

}  // namespace clgate::casefile
