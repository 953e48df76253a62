#include "gate/store/gzip.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <fstream>

namespace clgate {
namespace {

constexpr size_t kGzipChunk = 64 << 10;
// A quick one, as a run waits for this before it starts.
constexpr int kGzipLevel = 4;
constexpr int kWindowWithGzipHeader = MAX_WBITS + 16;

std::string gzipped(std::istream& plain) {
  z_stream stream{};
  if (deflateInit2(&stream, kGzipLevel, Z_DEFLATED, kWindowWithGzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::string packed;
  std::array<char, kGzipChunk> in{};
  std::array<char, kGzipChunk> out{};
  do {
    plain.read(in.data(), in.size());
    stream.next_in = reinterpret_cast<Bytef*>(in.data());
    stream.avail_in = plain.gcount();
    do {
      stream.next_out = reinterpret_cast<Bytef*>(out.data());
      stream.avail_out = out.size();
      deflate(&stream, plain ? Z_NO_FLUSH : Z_FINISH);
      packed.append(out.data(), out.size() - stream.avail_out);
    } while (stream.avail_out == 0);
  } while (plain);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

GzipReader::GzipReader(fs::path file, size_t mostMegabytes)
    : file_(std::move(file)), mostMegabytes_(mostMegabytes) {
  // This also refuses a pipe, which would be waited for without end.
  std::error_code unreadable;
  const auto bytes = fs::file_size(file_, unreadable);
  if (unreadable) throw std::system_error(unreadable, "cannot read " + file_.string());
  checkSize(bytes);
  stream_ = gzopen(file_.c_str(), "rbe");
  if (stream_ == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot read " + file_.string());
}

GzipReader::~GzipReader() { gzclose(stream_); }

void GzipReader::checkSize(size_t bytes) const {
  if (bytes > mostMegabytes_ << 20)
    throw std::runtime_error(
        fmt::format("{} is larger than the limit of {} MB", file_.string(), mostMegabytes_));
}

size_t GzipReader::read(std::span<char> into) {
  const int count = gzread(stream_, into.data(), into.size());
  int status = Z_OK;
  // zlib's message starts with the path.
  const char* message = gzerror(stream_, &status);
  if (status != Z_OK) throw std::runtime_error(fmt::format("cannot read {}", message));
  checkSize(bytesRead_ += count);
  return count;
}

std::string GzipReader::readAll() {
  std::string text;
  std::array<char, kGzipChunk> chunk{};
  while (const size_t count = read(chunk)) text.append(chunk.data(), count);
  return text;
}

void compressFile(const fs::path& file) {
  std::ifstream plain(file, std::ios::binary);
  const std::string packed = gzipped(plain);
  if (!plain.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  writeAtomically(file.string() + kGzipEnding, packed, fs::status(file).permissions());
  fs::remove(file);
}

}  // namespace clgate
