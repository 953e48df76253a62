// Shared virtual memory and its commands, each applied to the model too.
#pragma once

#include "fixtures/objects/buffers.hpp"

namespace clgate::memory {

struct Grain {
  const char* name;
  const char* capability;
  cl_svm_mem_flags flags;
  // From the host's own allocator.
  bool system = false;

  bool isFine() const { return system || flags != 0; }
};

inline constexpr Grain kCoarse{"coarse", "svm", 0};
inline constexpr Grain kFine{"fine", "svm_fine_buffer", CL_MEM_SVM_FINE_GRAIN_BUFFER};
inline constexpr Grain kSystem{"system", "svm_fine_system", 0, true};

// Fails the case where the driver gives nothing. The caller frees it.
void* allocateSvm(cl_svm_mem_flags flags, size_t size, cl_uint alignment = 0);
// Frees it once the case's queue has finished.
Block ownSvm(void* allocation);

struct ModelSvm {
  Model* model;
  std::string name;
  Grain grain;
  size_t size;
  Block shared;
  Block expected;
};

// It starts with random bytes. Ends the case as unsupported where the device lacks the grain.
ModelSvm makeSvm(Model& model, const Grain& grain, size_t size);
// A buffer whose host pointer is the allocation.
ModelBuffer makeBufferOver(const ModelSvm& svm);

void readSvm(const ModelSvm& svm, Range range, cl_bool blocking = CL_TRUE);
void writeSvm(const ModelSvm& svm, Range range, cl_bool blocking = CL_TRUE);
void copySvm(const ModelSvm& from, Range range, const ModelSvm& to, size_t toOffset);
void fillSvm(const ModelSvm& svm, Range range, size_t patternSize);
void mapSvm(const ModelSvm& svm, Range range, cl_map_flags flags, cl_bool blocking = CL_TRUE);
// Writes through the pointer, with no command. Fine grain only.
void storeSvm(const ModelSvm& svm, Range range);
// A size of 0 stands for the whole allocation; without ranges, no sizes are passed.
void migrateSvm(const ModelSvm& svm, const std::vector<Range>& ranges, cl_mem_migration_flags flags);
// Like mixBuffers, with arguments that point into the allocations.
void mixSvm(const ModelSvm& from, Range range, const ModelSvm& to, size_t toOffset);

}  // namespace clgate::memory
