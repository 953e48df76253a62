// What a file of cases includes.
#pragma once

#include "core/values/host_data.hpp"
#include "fixtures/api/checked.hpp"
#include "fixtures/case/case.hpp"
#include "fixtures/case/precision.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/device/device.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/journal/or_fail.hpp"
#include "fixtures/kernel/build.hpp"
#include "fixtures/kernel/compare.hpp"
#include "fixtures/kernel/launch.hpp"
#include "fixtures/kernel/program.hpp"
