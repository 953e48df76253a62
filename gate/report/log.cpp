#include "gate/report/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>

#include <fcntl.h>
#include <cstring>
#include "core/system/descriptor.hpp"
#include "core/system/text.hpp"

namespace clgate {
namespace {

std::unique_ptr<spdlog::logger> runLog;
std::mutex logErrorMutex;
std::string logError;
fs::path privateLogFile;

}  // namespace

void openLog(const fs::path& file) {
  runLog =
      std::make_unique<spdlog::logger>("clgate", std::make_shared<spdlog::sinks::basic_file_sink_mt>(file));
  runLog->set_pattern("%Y-%m-%dT%T.%eZ %v", spdlog::pattern_time_type::utc);
  runLog->flush_on(spdlog::level::info);
  runLog->set_error_handler([](const std::string& error) {
    const std::scoped_lock lock(logErrorMutex);
    logError = error;
  });
}

void logLine(std::string_view text) {
  if (runLog) runLog->info(printable(text));
}

void placePrivateLog(const fs::path& file) { privateLogFile = file; }

void logPrivately(std::string_view text) {
  if (privateLogFile.empty()) return;
  const std::string line = printable(text) + "\n";
  const std::scoped_lock lock(logErrorMutex);
  const Descriptor file(
      open(privateLogFile.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  if (file.get() < 0 || write(file.get(), line.data(), line.size()) != std::ssize(line))
    logError = privateLogFile.string() + ": " + std::strerror(errno);
}

void checkLog() {
  const std::scoped_lock lock(logErrorMutex);
  if (!logError.empty()) throw std::runtime_error("cannot write the log: " + logError);
}

}  // namespace clgate
