#include "gate/report/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>

#include "records/text.hpp"

namespace clgate {
namespace {

std::unique_ptr<spdlog::logger> runLog;
std::mutex logErrorMutex;
std::string logError;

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

void checkLog() {
  const std::scoped_lock lock(logErrorMutex);
  if (!logError.empty()) throw std::runtime_error("cannot write the log: " + logError);
}

}  // namespace clgate
