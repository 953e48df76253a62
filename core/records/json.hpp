// The JSON form of the records. docs/run.schema.json describes it.
#pragma once

#include "core/records/run_record.hpp"
#include "core/system/json.hpp"

namespace clgate {

// The readers throw std::invalid_argument, which names the field.
void to_json(Json& json, const PlannedCase& planned);
void from_json(const Json& json, PlannedCase& planned);
void to_json(Json& json, const ReductionStep& step);
void from_json(const Json& json, ReductionStep& step);
void to_json(Json& json, const FailureSize& size);
void from_json(const Json& json, FailureSize& size);
void to_json(Json& json, const CaseRecord& record);
void from_json(const Json& json, CaseRecord& record);
void to_json(Json& json, const CardSurvey& survey);
void from_json(const Json& json, CardSurvey& survey);
void to_json(Json& json, const DeviceRecord& device);
void from_json(const Json& json, DeviceRecord& device);
void to_json(Json& json, const DeviceList& list);
void from_json(const Json& json, DeviceList& list);
void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);
void to_json(Json& json, const Diagnosis& diagnosis);
void from_json(const Json& json, Diagnosis& diagnosis);
void to_json(Json& json, const RunRecord& run);
void from_json(const Json& json, RunRecord& run);

}  // namespace clgate
