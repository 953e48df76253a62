#include "core/system/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <system_error>

namespace clgate {

std::string readFile(const fs::path& file, size_t mostMegabytes) {
  std::error_code error;
  const auto bytes = fs::file_size(file, error);
  if (error) throw std::system_error(error, "cannot read " + file.string());
  if (bytes > mostMegabytes << 20) {
    throw std::runtime_error(
        fmt::format("{} is larger than the limit of {} MB", file.string(), mostMegabytes));
  }
  std::string text(bytes, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(bytes))) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  }
  return text;
}

void writeAtomically(const fs::path& file, std::string_view bytes, fs::perms readers) {
  const fs::path partial = fmt::format("{}.{}.partial", file.string(), getpid());
  const int number =
      open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, static_cast<mode_t>(readers));
  FILE* stream = number < 0 ? nullptr : fdopen(number, "w");
  bool written = stream != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() &&
                 std::fflush(stream) == 0 && fsync(fileno(stream)) == 0;
  if (stream != nullptr) written = std::fclose(stream) == 0 && written;
  if (written && std::rename(partial.c_str(), file.c_str()) == 0) return;
  const int cause = errno;
  unlink(partial.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + file.string());
}

}  // namespace clgate
