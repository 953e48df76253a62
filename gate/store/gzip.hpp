// Files that may be compressed with gzip. Every error is thrown with the path and the cause.
#pragma once

#include <span>

#include "core/system/files.hpp"

struct gzFile_s;

namespace clgate {

inline constexpr const char* kGzipEnding = ".gz";

// Reads a compressed file as what it holds, and any other as it is.
class GzipReader {
 public:
  // The limit is on what the file holds.
  GzipReader(fs::path file, size_t mostMegabytes);
  ~GzipReader();
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;

  // Gives the number of bytes, which is less than `into` takes only at the end.
  size_t read(std::span<char> into);
  std::string readAll();

 private:
  void checkSize(size_t bytes) const;

  fs::path file_;
  size_t mostMegabytes_;
  size_t bytesRead_ = 0;
  gzFile_s* stream_ = nullptr;
};

// Puts file.gz, with the same permissions, in the file's place.
void compressFile(const fs::path& file);

}  // namespace clgate
