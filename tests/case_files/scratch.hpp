#pragma once

#include <gmock/gmock.h>

#include <fstream>

#include "core/casefile/kernel_case.hpp"

namespace clgate::casefile {

// A test with a folder of its own.
class Scratch : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "clgate cases XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { fs::remove_all(folder_); }

  fs::path write(const std::string& file, const std::string& text) const {
    fs::create_directories((folder_ / file).parent_path());
    std::ofstream(folder_ / file, std::ios::binary) << text;
    return folder_ / file;
  }

  fs::path folder_;
};

}  // namespace clgate::casefile
