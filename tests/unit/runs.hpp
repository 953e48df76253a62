// Small runs for the tests of the verdict.
#pragma once

#include <gmock/gmock.h>

#include "gate/verdict/judge.hpp"

namespace clgate {

using enum Outcome;

inline CaseRecord sampleCase(Outcome outcome, const std::string& signature = "wrong values",
                             const std::string& id = "kernel/sum/source") {
  CaseRecord record{.id = id, .outcome = outcome};
  if (isFailure(outcome)) record.signatures = {signature};
  return record;
}

inline DeviceRecord sampleDevice(const std::string& key = "a",
                                 const std::vector<CaseRecord>& cases = {sampleCase(Outcome::pass)}) {
  DeviceRecord device{.key = key,
                      .name = "Card",
                      .type = "gpu",
                      .driver_version = "1.0",
                      .platform = "Vendor CL",
                      .platform_vendor = "Vendor"};
  device.capabilities = {.offers = {{"extensions", {"cl_khr_fp16"}},
                                    {"features", {"fp64"}},
                                    {"language_versions", {"OpenCL C 3.0"}},
                                    {"il_versions", {"SPIR-V_1.2"}},
                                    {"image_formats", {"2d read_only CL_R/CL_FLOAT"}}},
                         .limits = {{"compute_units", 132}, {"work_group_size", 1024}},
                         .memory = {{"global_memory_bytes", 1000}}};
  device.cases = {sampleCase(Outcome::pass, "", "health/queue/alone"),
                  sampleCase(Outcome::pass, "", "image/blur/source")};
  device.cases.insert(device.cases.end(), cases.begin(), cases.end());
  return device;
}

inline RunRecord runOn(std::vector<DeviceRecord> devices) {
  return {.finished = true, .devices = std::move(devices)};
}
inline RunRecord runWith(const std::vector<CaseRecord>& cases) { return runOn({sampleDevice("a", cases)}); }

// Two runs that are given the same files have the same driver. Without any, it counts as changed.
inline RunRecord installed(RunRecord run, const std::string& files = "as before") {
  run.installation = {{"driver libvendor.so", files}};
  return run;
}

// A failure in which that many of 4,096 values are wrong.
inline CaseRecord sized(uint64_t wrong, const std::optional<ErrorSize>& error = std::nullopt) {
  CaseRecord record = sampleCase(fail);
  record.sizes = {{"wrong values", wrong, 4096, error}};
  return record;
}

inline CaseRecord failing(const std::string& id, const std::string& signature) {
  CaseRecord record = sampleCase(fail, signature, id);
  record.cause = signature;
  return record;
}

// Every repeat takes that many milliseconds.
inline CaseRecord timedAt(double milliseconds) {
  CaseRecord record = sampleCase(pass, "", "speed/launch_latency");
  record.measurements["seconds_per_launch"].assign(9, milliseconds / 1000);
  return record;
}

inline CaseRecord crashedIn(const std::vector<std::string>& calls) {
  CaseRecord record = sampleCase(crash, "crash: SIGSEGV");
  record.suspect_calls = calls;
  return record;
}

// "blocked regressed": the verdict, and the kind of each finding.
inline std::string ruled(const RunRecord* baseline, const RunRecord& now, const Policy& policy = {}) {
  const Judgement judgement = judge(baseline, now, policy);
  std::string text = name(judgement.verdict);
  for (const Finding& finding : judgement.findings) text += " " + name(finding.kind);
  return text;
}

inline std::string ruled(const RunRecord& baseline, const RunRecord& now, const Policy& policy = {}) {
  return ruled(&baseline, now, policy);
}

inline std::string ruledOnOwnDriver(const std::vector<CaseRecord>& before, const std::vector<CaseRecord>& now,
                                    const Policy& policy = {}) {
  return ruled(installed(runWith(before)), installed(runWith(now)), policy);
}

}  // namespace clgate
