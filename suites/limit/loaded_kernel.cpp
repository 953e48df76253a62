#include "suites/limit/loaded_kernel.hpp"

#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/captured_output.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

constexpr size_t kSmallGroupItems = 32;

// The output buffer holds the turn, the size of the groups, and then the sums of each part.
constexpr size_t kHeaderWords = 2;

constexpr const char* kLoadedKernelText = R"(
uint scramble(uint a, uint b) {{ return ((a + 1) * 2654435761u) ^ ((b + 1) * 40503u); }}
uint weighted(uint place, uint value) {{ return (2 * place + 1) * value; }}
{scope}
kernel {attribute} void loaded(global uint* out{arguments}) {{
  const uint turn = out[0], id = get_global_id(0), items = get_global_size(0);
  const uint group = get_group_id(0), local_id = get_local_id(0), group_items = get_local_size(0);
{before}
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (id == 0) out[1] = group_items;
{after}
}}
)";

std::string textOf(const LoadedKernel& loaded) {
  std::string arguments;
  for (const auto& argument : loaded.arguments) arguments += ",\n    " + argument.declaration;
  std::string before;
  std::string after;
  for (size_t i = 0; i < loaded.parts.size(); ++i) {
    before += loaded.parts[i].beforeBarrier + "\n";
    after += fmt::format("  {{\n  uint sum = 0;\n{}\n  out[{} + {} * items + id] = sum;\n  }}\n",
                         loaded.parts[i].afterBarrier, kHeaderWords, i);
  }
  const std::string attribute =
      loaded.groupChoice == GroupChoice::required
          ? fmt::format("__attribute__((reqd_work_group_size({}, 1, 1)))", loaded.requiredGroupItems)
          : "";
  return fmt::format(kLoadedKernelText, fmt::arg("scope", loaded.programScope),
                     fmt::arg("attribute", attribute), fmt::arg("arguments", arguments),
                     fmt::arg("before", before), fmt::arg("after", after));
}

cl::Program programOf(const LoadedKernel& loaded) {
  const std::string options =
      loaded.needsNewerLanguage ? std::string(newerLanguage()) + " -cl-uniform-work-group-size" : "";
  const cl::Program made = unbuiltProgram(textOf(loaded), sharedContext(WhichContext::primary));
  must(clBuildProgram(made(), 1, &device().id, options.c_str(), nullptr, nullptr));
  return buildPath() == BuildPath::binary ? buildFromBinary(context(), binaryOf(made)) : made;
}

cl_ulong bytesUsedBy(const cl::Kernel& entry, cl_kernel_work_group_info memory) {
  return query<cl_ulong>(clGetKernelWorkGroupInfo, entry(), device().id, memory);
}

void checkUseOfResources(const LoadedKernel& loaded, const cl::Kernel& entry) {
  EXPECT_THAT(entry.getInfo<CL_KERNEL_NUM_ARGS>(),
              OrFail(Eq(loaded.arguments.size() + 1), "CL_KERNEL_NUM_ARGS is wrong"));
  if (bytesUsedBy(entry, CL_KERNEL_LOCAL_MEM_SIZE) > advertised("local_memory_bytes"))
    loaded.attempt.refused("CL_KERNEL_LOCAL_MEM_SIZE is more than the device has");
}

// Its `groupItems` is 0 where the driver chooses.
Grid gridFor(const LoadedKernel& loaded, size_t kernelsLargest) {
  const size_t largest = std::min(kernelsLargest, advertised("work_item_size_0"));
  if (loaded.groupChoice == GroupChoice::drivers) return {4 * advertised("work_group_size"), 0};
  size_t groupItems = std::min(kSmallGroupItems, largest);
  if (loaded.groupChoice == GroupChoice::largest) groupItems = loaded.attempt.of(largest);
  if (loaded.groupChoice == GroupChoice::required) groupItems = loaded.requiredGroupItems;
  if (groupItems > largest)
    loaded.attempt.refused("CL_KERNEL_WORK_GROUP_SIZE is less than the required size");
  return {loaded.groups * groupItems, groupItems};
}

void launchTurns(const cl::Kernel& entry, const cl::Buffer& out, const Grid& grid) {
  for (cl_uint turn = 1; turn <= kLastTurn; ++turn) {
    queue().enqueueWriteBuffer(out, CL_TRUE, 0, sizeof turn, &turn);
    cl::Event launch;
    must(clEnqueueNDRangeKernel(queue()(), entry(), 1, nullptr, &grid.items,
                                grid.groupItems == 0 ? nullptr : &grid.groupItems, 0, nullptr, &launch()));
    queue().finish();
    if (launch.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE)
      abandon(Failure::plain("a launch was accepted, and did not complete"));
  }
}

void checkGroups(const Grid& asked, const Grid& ran, size_t kernelsLargest) {
  const bool isPossible = ran.groupItems > 0 && ran.groupItems <= advertised("work_group_size") &&
                          ran.items % ran.groupItems == 0;
  if (asked.groupItems == 0 ? !isPossible : ran.groupItems != asked.groupItems) {
    const std::string fault = "the kernel ran in groups of a wrong size";
    abandon({fmt::format("{}: {} in {} work-items", fault, ran.groupItems, ran.items), fault});
  }
  // The specification binds only the application to that query.
  if (asked.groupItems == 0 && ran.groupItems <= kernelsLargest)
    journal::show("a choice of groups within CL_KERNEL_WORK_GROUP_SIZE");
}

// The texts of work-items may be mixed in any way, so only the characters are counted.
void checkPrinted(const LoadedKernel& loaded, const std::string& output) {
  // What a call takes of the buffer is up to the driver, and may be more than its text.
  if (output.size() < kLastTurn * loaded.printed.size()) loaded.attempt.refused("printf loses text");
  std::array<int64_t, 256> surplus{};
  for (const unsigned char letter : output) ++surplus[letter];
  for (const unsigned char letter : loaded.printed) surplus[letter] -= kLastTurn;
  expectRule(surplus == decltype(surplus){}, "printf: wrong text",
             fmt::format("{} characters for {}, which start with {:.60}", output.size(),
                         kLastTurn * loaded.printed.size(), output));
}

std::vector<cl_uint> wordsOf(const cl::Buffer& buffer, size_t first, size_t count) {
  std::vector<cl_uint> words(count);
  queue().enqueueReadBuffer(buffer, CL_TRUE, first * sizeof(cl_uint), count * sizeof(cl_uint), words.data());
  return words;
}

}  // namespace

void LoadedKernel::addValue(const std::string& declaration, std::span<const std::byte> value,
                            size_t alignment) {
  arguments.push_back({declaration, value.size(), {value.begin(), value.end()}});
  argumentBytes = (argumentBytes + alignment - 1) / alignment * alignment + value.size();
}

void LoadedKernel::addMemory(const std::string& declaration, const cl::Memory& object) {
  addValue(declaration, std::as_bytes(std::span(&memoryObjects.emplace_back(object)(), 1)), sizeof(void*));
}

void LoadedKernel::addSampler(const std::string& declaration, const cl::Sampler& object) {
  addValue(declaration, std::as_bytes(std::span(&samplers.emplace_back(object)(), 1)), sizeof(void*));
}

void LoadedKernel::addLocal(const std::string& declaration, size_t bytes) {
  // Among the arguments' bytes it counts as a pointer.
  addValue(declaration, std::array<std::byte, sizeof(void*)>{}, sizeof(void*));
  arguments.back() = {declaration, bytes};
  localBytes += bytes;
}

void LoadedKernel::run() const {
  const cl::Program made = programOf(*this);
  cl::Kernel entry(made, "loaded");
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto& [declaration, size, value] = arguments[i];
    must(clSetKernelArg(entry(), i + 1, size, value.empty() ? nullptr : value.data()));
  }
  checkUseOfResources(*this, entry);
  const size_t largest = largestGroupOf(entry);
  if (largest == 0) attempt.refused("CL_KERNEL_WORK_GROUP_SIZE is 0");
  EXPECT_THAT(largest, OrFail(Le(advertised("work_group_size")),
                              "CL_KERNEL_WORK_GROUP_SIZE is more than the device's limit"));
  const Grid asked = gridFor(*this, largest);
  // A compiler may also copy arguments to private memory.
  requirePrivateMemory(std::max<size_t>(privateBytes, bytesUsedBy(entry, CL_KERNEL_PRIVATE_MEM_SIZE)),
                       asked.items);

  auto words = poisoned<cl_uint>(kHeaderWords + parts.size() * asked.items);
  const GuardedBuffer out(std::as_bytes(std::span(words)));
  entry.setArg(0, out.buffer());
  const auto launch = [&] { launchTurns(entry, out.buffer(), asked); };
  printed.empty() ? launch() : checkPrinted(*this, capturedOutput(launch));
  out.read(std::as_writable_bytes(std::span(words)), "the output");

  const Grid ran{asked.items, words[1]};
  checkGroups(asked, ran, largest);
  for (size_t i = 0; i < parts.size(); ++i) {
    const KernelPart& part = parts[i];
    if (part.checkObjects) part.checkObjects(made);
    if (!part.sums) continue;
    const auto sums = wordsOf(out.buffer(), kHeaderWords + i * ran.items, ran.items);
    EXPECT_THAT(sums, HasValues(part.sums(ran), part.name));
  }
  // The specification promises only a lower bound of the private memory.
  if (privateBytes > 0 && bytesUsedBy(entry, CL_KERNEL_PRIVATE_MEM_SIZE) >= privateBytes)
    journal::show("a CL_KERNEL_PRIVATE_MEM_SIZE that counts a private array");
  if (groupChoice == GroupChoice::largest) recordAmount("a CL_KERNEL_WORK_GROUP_SIZE", largest);
}

void requirePrivateMemory(size_t bytes, size_t launchedItems) {
  // A GPU reserves it for every work-item that it can hold at once, whatever the launch.
  const size_t residentItems = 2 * advertised("work_group_size") * advertised("compute_units");
  requireLargeMemory(0, bytes * (isCpu() ? launchedItems : residentItems));
}

}  // namespace clgate::limit_cases
