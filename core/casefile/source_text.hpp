// A user's kernel as one text. Drivers differ in where they look for headers, and some cannot be given a
// folder with a space in its name, so clgate puts the headers in itself.
#pragma once

#include <vector>

#include "core/system/files.hpp"

namespace clgate::casefile {

struct BuildOptions {
  // Without the -I options.
  std::string forDriver;
  std::vector<fs::path> includeFolders;
};

// `folder` is what -I options are relative to. Throws where one names no folder.
BuildOptions splitOptions(const std::string& options, const fs::path& folder);

// The files, one after another, with #line directives that keep a compiler's messages true. The text does not
// depend on where the files lie, or on their BOMs and line ends. Throws "file:line: cause".
std::string withHeaders(const std::vector<fs::path>& files, const std::vector<fs::path>& includeFolders);

// Of the files that the #include lines left in `source`, such as those that name a macro, could reach.
std::string digestOfHeadersLeft(const std::string& source, const std::vector<fs::path>& files,
                                const BuildOptions& options);

}  // namespace clgate::casefile
