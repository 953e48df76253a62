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
  // Those of the -D options, as they would follow "#define".
  std::vector<std::string> definitions;
};

// `folder` is what -I options are relative to.
BuildOptions splitOptions(const std::string& options, const fs::path& folder);

// Where headers are looked for. A header may name another as the kernel would.
std::vector<fs::path> searchFolders(const std::vector<fs::path>& files, const BuildOptions& options);

struct WholeSource {
  std::string text;
  // Without the headers that macros name. Stored baselines know a source by this.
  std::string plainText;
};

// The files, one after another, with #line directives that keep a compiler's messages true. The text does not
// depend on where the files lie, or on their BOMs and line ends. Throws "file:line: cause".
WholeSource withHeaders(const std::vector<fs::path>& files, const BuildOptions& options);

// Of the files that the #include lines left in `source` could reach.
std::string digestOfHeadersLeft(const std::string& source, const std::vector<fs::path>& files,
                                const BuildOptions& options);

}  // namespace clgate::casefile
