// Reads the values that an argument's keys give, in each of their forms.
#pragma once

#include "core/casefile/data.hpp"
#include "core/casefile/keys.hpp"

namespace clgate::casefile {

class DataReader {
 public:
  // It refers to all four, and `type` may be set later.
  DataReader(const Keys& keys, const fs::path& folder, const Type& type, Problems& problems)
      : keys_(keys), folder_(folder), type_(type), problems_(problems) {}

  Data listed(std::string_view key) const;
  Data inFile(std::string_view key) const;
  Data seededData() const;
  Number single(const char* key, const Scalar& scalar, Number fallback) const;
  // Throws where that many elements are too large for an argument.
  void checkLimit(std::string_view key, Wide count) const;

 private:
  Number number(std::string_view key, const TomlItem& item, const Scalar& scalar) const;

  const Keys& keys_;
  const fs::path& folder_;
  const Type& type_;
  Problems& problems_;
};

}  // namespace clgate::casefile
