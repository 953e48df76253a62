#include "core/records/json.hpp"

#include <nlohmann/json.hpp>

namespace clgate {

template <Named Enum>
void to_json(Json& json, Enum value) {
  json = name(value);
}

template <Named Enum>
void from_json(const Json& json, Enum& value) {
  value = fromName<Enum>(json.get<std::string>());
}

namespace {

// Each record lists its fields once, for a Writer and a Reader alike.
//   required: always written, and must be there
//   usual:    always written, and may be missing
//   sparse:   written only where it holds something
struct Writer {
  Json& json;

  void required(const char* key, const auto& value) { json[key] = value; }
  void usual(const char* key, const auto& value) { json[key] = value; }
  void sparse(const char* key, const auto& value) {
    if (!value.empty()) json[key] = value;
  }
  void sparse(const char* key, bool value) {
    if (value) json[key] = value;
  }
  template <class T>
  void sparse(const char* key, const std::optional<T>& value) {
    if (value) json[key] = *value;
  }
};

struct Reader {
  const Json& json;

  void required(const char* key, auto& value) {
    if (!json.contains(key)) throw std::invalid_argument(std::string(key) + " is missing");
    usual(key, value);
  }
  void usual(const char* key, auto& value) {
    try {
      if (json.contains(key)) json[key].get_to(value);
    } catch (const std::exception& error) {
      throw std::invalid_argument(std::string(key) + ": " + error.what());
    }
  }
  void sparse(const char* key, auto& value) { usual(key, value); }
  template <class T>
  void sparse(const char* key, std::optional<T>& value) {
    if (json.contains(key)) usual(key, value.emplace());
  }
};

template <class Actual, class Record>
concept Is = std::same_as<std::remove_const_t<Actual>, Record>;

void fields(auto io, Is<PlannedCase> auto& planned) {
  io.required("id", planned.id);
  io.required("tier", planned.tier);
  io.required("batch", planned.batch);
  io.sparse("rule", planned.rule);
  io.usual("exclusive", planned.exclusive);
  io.required("demand", planned.demand);
  io.sparse("seconds", planned.seconds);
}

void fields(auto io, Is<ReductionStep> auto& step) {
  io.required("action", step.action);
  io.required("answers", step.answers);
  io.sparse("folder", step.folder);
}

void fields(auto io, Is<KnownIssueMark> auto& mark) {
  io.required("title", mark.title);
  io.usual("spec", mark.spec);
  io.usual("intermittent", mark.intermittent);
  io.usual("varies", mark.varies);
}

void fields(auto io, Is<ErrorSize> auto& error) {
  io.usual("absolute", error.absolute);
  io.usual("relative", error.relative);
  io.usual("ulp", error.ulp);
}

void fields(auto io, Is<FailureSize> auto& size) {
  io.required("signature", size.signature);
  io.required("wrong", size.wrong);
  io.required("total", size.total);
  io.usual("checks", size.checks);
  io.usual("plainly_wrong", size.plainly_wrong);
  io.sparse("error", size.error);
}

void fields(auto io, Is<Accuracy> auto& accuracy) {
  io.required("calls", accuracy.calls);
  io.sparse("bound_ulp", accuracy.bound_ulp);
  io.sparse("worst_ulp", accuracy.worst_ulp);
  io.sparse("worst_call", accuracy.worst_call);
  io.usual("digests", accuracy.digests);
}

void fields(auto io, Is<CaseRecord> auto& record) {
  io.required("id", record.id);
  io.required("outcome", record.outcome);
  io.usual("message", record.message);
  io.usual("seconds", record.seconds);
  io.usual("tier", record.tier);
  io.sparse("rule", record.rule);
  io.sparse("signatures", record.signatures);
  io.sparse("locations", record.locations);
  io.sparse("sizes", record.sizes);
  io.sparse("cause", record.cause);
  io.sparse("log", record.log);
  io.sparse("last_call", record.last_call);
  io.sparse("suspect_calls", record.suspect_calls);
  io.sparse("warnings", record.warnings);
  io.sparse("shows", record.shows);
  io.sparse("kept", record.kept);
  io.sparse("measurements", record.measurements);
  io.sparse("accuracy", record.accuracy);
  io.sparse("tries", record.tries);
  io.sparse("unsteady", record.unsteady);
  io.sparse("known_issue", record.known_issue);
  io.sparse("waiver", record.waiver);
}

void fields(auto io, Is<Capabilities> auto& capabilities) {
  io.usual("offers", capabilities.offers);
  io.usual("limits", capabilities.limits);
  io.usual("memory", capabilities.memory);
}

void fields(auto io, Is<CardReading> auto& reading) {
  io.sparse("moment", reading.moment);
  io.usual("figures", reading.figures);
  io.sparse("throttles", reading.throttles);
  io.sparse("processes", reading.processes);
}

void fields(auto io, Is<SurveyedCard> auto& surveyed) {
  io.required("source", surveyed.source);
  io.usual("uuid", surveyed.uuid);
  io.usual("pci_address", surveyed.pci_address);
  io.required("reading", surveyed.reading);
}

void fields(auto io, Is<CardSurvey> auto& survey) {
  io.required("cards", survey.cards);
  io.sparse("problem", survey.problem);
}

void fields(auto io, Is<CardEvidence> auto& evidence) {
  io.sparse("source", evidence.source);
  io.usual("readings", evidence.readings);
  io.usual("unseen", evidence.unseen);
  io.sparse("problem", evidence.problem);
}

void fields(auto io, Is<DeviceRecord> auto& device) {
  io.required("name", device.name);
  io.required("driver_version", device.driver_version);
  io.usual("key", device.key);
  io.sparse("board", device.board);
  io.usual("vendor", device.vendor);
  io.usual("type", device.type);
  io.usual("version", device.version);
  io.usual("platform", device.platform);
  io.usual("platform_vendor", device.platform_vendor);
  io.usual("platform_version", device.platform_version);
  io.sparse("uuid", device.uuid);
  io.sparse("pci_address", device.pci_address);
  io.sparse("shares_host_memory", device.shares_host_memory);
  io.usual("capabilities", device.capabilities);
  io.sparse("extensions_without_cases", device.extensions_without_cases);
  io.sparse("card", device.card);
  io.required("cases", device.cases);
}

void fields(auto io, Is<DeviceList> auto& list) {
  io.usual("loader", list.loader);
  io.required("devices", list.devices);
  io.usual("problems", list.problems);
}

void fields(auto io, Is<Finding> auto& finding) {
  io.required("kind", finding.kind);
  io.required("effect", finding.effect);
  io.usual("impact", finding.impact);
  io.sparse("potential_impact", finding.potential_impact);
  io.sparse("device", finding.device);
  io.usual("cause", finding.cause);
  io.sparse("detail", finding.detail);
  io.sparse("command", finding.command);
  io.sparse("figure", finding.figure);
  io.sparse("capabilities", finding.capabilities);
  io.sparse("cases", finding.cases);
  io.sparse("other_devices", finding.other_devices);
}

void fields(auto io, Is<Diagnosis> auto& diagnosis) {
  io.required("severity", diagnosis.severity);
  io.required("link", diagnosis.link);
  io.required("title", diagnosis.title);
  io.sparse("driver", diagnosis.driver);
  io.sparse("devices", diagnosis.devices);
  io.usual("observed", diagnosis.observed);
  io.usual("likely", diagnosis.likely);
  io.usual("next_steps", diagnosis.next_steps);
}

void fields(auto io, Is<DriverChange> auto& change) {
  io.required("device", change.device);
  io.usual("baseline_name", change.baseline_name);
  io.usual("baseline_driver_version", change.baseline_driver_version);
  io.usual("gained", change.gained);
  io.usual("lost", change.lost);
  io.sparse("baseline_times", change.baseline_times);
  io.sparse("baseline_errors", change.baseline_errors);
}

void fields(auto io, Is<Host> auto& host) {
  io.usual("name", host.name);
  io.usual("system", host.system);
  io.usual("cores", host.cores);
  io.usual("allowed_cores", host.allowed_cores);
  io.sparse("processor", host.processor);
  io.usual("memory_bytes", host.memory_bytes);
  io.usual("free_memory_bytes", host.free_memory_bytes);
}

void fields(auto io, Is<RunRecord> auto& run) {
  io.required("verdict", run.judgement.verdict);
  io.usual("reason", run.judgement.reason);
  io.sparse("next_steps", run.next_steps);
  io.usual("finished", run.finished);
  io.usual("interrupted", run.interrupted);
  io.usual("started", run.started);
  io.usual("seconds", run.seconds);
  io.sparse("accepted", run.accepted);
  io.usual("host", run.host);
  io.usual("clgate_version", run.clgate_version);
  io.usual("catalog", run.catalog);
  io.usual("command", run.command);
  io.usual("tier", run.selection.tier);
  io.usual("filter", run.selection.filter);
  io.usual("device_pattern", run.selection.device);
  io.sparse("cases_folder", run.selection.cases);
  io.sparse("fuzzed", run.selection.fuzzed);
  io.sparse("exhaustive", run.selection.exhaustive);
  io.sparse("baseline", run.baseline);
  io.sparse("policy", run.policy);
  io.sparse("strict", run.strict);
  io.usual("loader", run.loader);
  io.sparse("installation", run.installation);
  io.usual("listing_problems", run.listing_problems);
  io.usual("findings", run.judgement.findings);
  io.usual("examined", run.examined);
  io.sparse("doctor", run.doctor);
  io.sparse("doctor_error", run.doctor_error);
  io.usual("changes", run.judgement.changes);
  io.required("devices", run.devices);
  io.usual("untested_devices", run.untested_devices);
}

}  // namespace

#define CLGATE_JSON_FORM(Record)                                                    \
  void to_json(Json& json, const Record& record) { fields(Writer{json}, record); }  \
  void from_json(const Json& json, Record& record) { /* NOLINT(bugprone-macro-*) */ \
    fields(Reader{json}, record);                                                   \
  }

CLGATE_JSON_FORM(ErrorSize)
CLGATE_JSON_FORM(FailureSize)
CLGATE_JSON_FORM(KnownIssueMark)
CLGATE_JSON_FORM(Accuracy)
CLGATE_JSON_FORM(CardReading)
CLGATE_JSON_FORM(SurveyedCard)
CLGATE_JSON_FORM(CardSurvey)
CLGATE_JSON_FORM(CardEvidence)
CLGATE_JSON_FORM(Capabilities)
CLGATE_JSON_FORM(DriverChange)
CLGATE_JSON_FORM(Host)
CLGATE_JSON_FORM(PlannedCase)
CLGATE_JSON_FORM(ReductionStep)
CLGATE_JSON_FORM(CaseRecord)
CLGATE_JSON_FORM(DeviceRecord)
CLGATE_JSON_FORM(DeviceList)
CLGATE_JSON_FORM(Finding)
CLGATE_JSON_FORM(Diagnosis)

void to_json(Json& json, const RunRecord& run) {
  json["format"] = kRunFormat;
  fields(Writer{json}, run);
}

void from_json(const Json& json, RunRecord& run) {
  fields(Reader{json}, run);
  if (!json.contains("finished")) run.finished = run.judgement.verdict != Verdict::none;
}

}  // namespace clgate
