#pragma once

#include <chrono>
#include <string>

namespace clgate {

// On standard error: one line that is redrawn on a terminal, and a plain line now and then in a pipe.
class Progress {
 public:
  explicit Progress(size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(size_t done, const std::string& device, const std::string& id);

 private:
  size_t total_;
  bool isTerminal_;
  std::string shownDevice_;
  std::chrono::steady_clock::time_point shownAt_;
};

}  // namespace clgate
