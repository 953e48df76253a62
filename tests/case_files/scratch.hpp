#pragma once

#include <gmock/gmock.h>

#include <fstream>

#include "core/casefile/kernel_case.hpp"
#include "core/system/scratch_folder.hpp"

namespace clgate::casefile {

// A test with a folder of its own.
class Scratch : public testing::Test {
 protected:
  fs::path write(const std::string& file, const std::string& text) const {
    fs::create_directories((folder_ / file).parent_path());
    std::ofstream(folder_ / file, std::ios::binary) << text;
    return folder_ / file;
  }

  const ScratchFolder scratch_{"clgate cases "};
  const fs::path folder_ = scratch_.path();
};

}  // namespace clgate::casefile
