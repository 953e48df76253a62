#pragma once

#include <map>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {

// Adds it to both of the device's lists of extensions, as revision 1.0.0.
void advertiseExtension(const std::string& name);
// Makes these the addresses of the functions with those names.
void provideFunctions(const std::map<std::string, void*>& functions);

}  // namespace faulty
