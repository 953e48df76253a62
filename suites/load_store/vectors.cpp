// The vector load and store functions, with pointers to each named address space and with generic ones.
// Each work-group is one work-item that makes one call, on a window of memory. For local and private memory
// it works on a copy of the window.
#include "core/values/host_data.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/tables/exact_functions.hpp"
#include "fixtures/trace/kernel_results.hpp"

namespace clgate::load_store_cases {
namespace {

// In elements.
constexpr size_t kWidestVector = 16;
constexpr size_t kLongestOffset = 2 * kWidestVector;
constexpr size_t kWindow = 4 * kWidestVector;

enum AddressSpace : cl_uint { kGlobalSpace, kLocalSpace, kPrivateSpace, kConstantSpace };
constexpr std::array kSpaceNames{"global", "local", "private", "constant"};

// A family of functions, which is called at each width, in each address space and, where it rounds, in each
// rounding mode.
struct Transfer {
  // Such as "vload" or "vstorea_half".
  std::string function;
  Scalar value;
  // What memory holds: the value's type, or half.
  Scalar element;
  bool stores = false;
  // Addresses are multiples of the vector's size, and three lanes take the room of four.
  bool aligned = false;
  // The pointer is a generic one, whose address space is chosen at run time.
  bool generic = false;

  bool converts() const { return value != element; }
};

struct CallSite {
  std::string function;
  int width;
  size_t stride;
  std::optional<integer::Rounding> mode;
  AddressSpace space;
  // The sites of a generic pointer share a case of the kernel's switch.
  cl_uint branch;
  // For the check.
  LaneCheck check;
  size_t calls = 0;
};

// One call. The kernel reads it as a uint8.
struct TransferTask {
  cl_uint branch;
  cl_uint space;
  cl_uint window;
  cl_uint pointer;
  cl_uint offset;
  // For the host alone.
  cl_uint site;
  cl_uint firstValue;
  cl_uint unused;
};

std::vector<CallSite> callSites(const Transfer& transfer) {
  const size_t suffixes = transfer.stores && transfer.converts() ? integer::kRoundingSuffixes.size() : 1;
  std::vector<CallSite> sites;
  cl_uint branches = 0;
  for (const int width : {1, 2, 3, 4, 8, 16}) {
    if (width == 1 && (transfer.aligned || !transfer.converts())) continue;
    const size_t stride = transfer.aligned && width == 3 ? 4 : width;
    for (const integer::RoundingSuffix& suffix : std::span(integer::kRoundingSuffixes).first(suffixes)) {
      const auto function = transfer.function + (width == 1 ? "" : std::to_string(width)) + suffix.text;
      for (const AddressSpace space : {kGlobalSpace, kLocalSpace, kPrivateSpace, kConstantSpace}) {
        if (space == kConstantSpace && (transfer.stores || transfer.generic)) continue;
        if (space == kGlobalSpace || !transfer.generic) ++branches;
        sites.push_back({function, width, stride, suffix.mode, space, branches});
      }
    }
  }
  return sites;
}

KernelText transferText(const Transfer& transfer) {
  const char* element = transfer.element.name;
  const char* value = transfer.value.name;
  // Without cl_khr_fp16 nothing may be declared a half. Bytes may stand for any type.
  const char* unit = transfer.converts() ? "uchar" : element;
  const size_t units = transfer.converts() ? kWindow * kHalf.bytes() : kWindow;
  const char* memoryAccess = transfer.stores ? "" : "const ";
  KernelText text{{"global const uint8* tasks", fmt::format("global {}{}* memory", memoryAccess, element),
                   fmt::format("global {}{}* values", transfer.stores ? "const " : "", value)},
                  ""};
  if (!transfer.stores) text.parameters.push_back(fmt::format("constant {}* constants", element));
  text.body = fmt::format(
      "local {0}16 localCopy[4];\n{0}16 privateCopy[4];\n"
      "const uint8 task = tasks[get_group_id(0)];\n"
      "const uint space = task.s1, offset = task.s4;\n"
      "global {1}{2}* window = (global {1}{2}*)(memory + task.s2);\n"
      "for (int i = 0; space == 1 && i < {3}; ++i) ((local {2}*)localCopy)[i] = window[i];\n"
      "for (int i = 0; space == 2 && i < {3}; ++i) (({2}*)privateCopy)[i] = window[i];\n"
      "global {1}{4}* globalPointer = memory + task.s2 + task.s3;\n"
      "local {4}* localPointer = (local {4}*)localCopy + task.s3;\n"
      "private {4}* privatePointer = (private {4}*)privateCopy + task.s3;\n",
      transfer.converts() ? "ushort" : element, memoryAccess, unit, units, element);
  if (transfer.generic) {
    text.body += fmt::format(
        "{}{}* genericPointer = globalPointer;\n"
        "if (space == 1) genericPointer = localPointer;\nif (space == 2) genericPointer = privatePointer;\n",
        memoryAccess, element);
  } else if (!transfer.stores) {
    text.body += fmt::format("constant {}* constantPointer = constants + task.s2 + task.s3;\n", element);
  }
  text.body += fmt::format("values += get_group_id(0) * {};\nswitch (task.s0) {{\n", kWidestVector);
  for (const CallSite& site : callSites(transfer)) {
    if (transfer.generic && site.space != kGlobalSpace) continue;
    const auto vector = fmt::format("*(global {}{}*)values", transfer.stores ? "const " : "",
                                    transfer.value.vector(site.width));
    const auto address =
        fmt::format("offset, {}Pointer", transfer.generic ? "generic" : kSpaceNames[site.space]);
    text.body +=
        transfer.stores
            ? fmt::format("  case {}: {}({}, {}); break;\n", site.branch, site.function, vector, address)
            : fmt::format("  case {}: {} = {}({}); break;\n", site.branch, vector, site.function, address);
  }
  text.body += "}\n";
  if (!transfer.stores) return text;
  text.body += fmt::format(
      "for (int i = 0; space == 1 && i < {1}; ++i) window[i] = ((local {0}*)localCopy)[i];\n"
      "for (int i = 0; space == 2 && i < {1}; ++i) window[i] = (({0}*)privateCopy)[i];\n",
      unit, units);
  return text;
}

std::vector<Bits> transferredValues(const Transfer& transfer, bool thorough) {
  const Scalar& source = transfer.stores ? transfer.value : transfer.element;
  std::vector<Bits> values = edgeValues(source);
  const auto append = [&](const std::vector<Bits>& more) {
    values.insert(values.end(), more.begin(), more.end());
  };
  append(sampledValues(source, thorough ? 2000 : 16, 1));
  if (transfer.converts() && transfer.stores) append(integer::conversionEdges(source, kHalf));
  if (transfer.converts() && !transfer.stores && thorough) values = iota<Bits>(kHalf.mask() + 1);
  for (Bits& value : values) value = source.quieted(value);
  return values;
}

class TransferCheck {
 public:
  explicit TransferCheck(const Transfer& transfer) : transfer_(transfer), sites_(callSites(transfer)) {}

  void run(const BuiltKernel& built) {
    const auto values = transferredValues(transfer_, built.thorough);
    // A launch's values, and the padding around them, fit in a constant buffer.
    const auto constantElements =
        device().info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) / transfer_.element.bytes();
    const size_t portion = std::clamp<cl_ulong>(constantElements / 8, kWidestVector, 1024);
    for (CallSite& site : sites_) site.check = checkOf(site);
    for (size_t first = 0; first < values.size(); first += portion) {
      values_.assign(values.data() + first, values.data() + std::min(first + portion, values.size()));
      transfer_.stores ? store(built) : load(built);
    }
    for (const auto& [signature, failure] : failures_) {
      const auto& [site, size] = failure;
      const size_t calls = sites_[site].calls;
      journal::noteSize({signature, std::min<uint64_t>(size.wrong, calls), calls, size.error});
    }
  }

 private:
  const Scalar& source() const { return transfer_.stores ? transfer_.value : transfer_.element; }
  const Scalar& target() const { return transfer_.stores ? transfer_.element : transfer_.value; }
  // The last vector of each site goes round to the first values again.
  Bits valueAt(size_t index) const { return values_[index % values_.size()]; }

  LaneCheck checkOf(const CallSite& site) const {
    if (!transfer_.converts()) return exactly(target(), [](const Tuple& in) { return in[0]; });
    const integer::Rounding mode = site.mode.value_or(defaultRounding(transfer_.value));
    return realCheck(
        source(), target(),
        [from = source(), to = target(), mode](const Tuple& in) {
          return integer::converted(from, to, in[0], mode);
        },
        true);
  }

  // Unaligned functions get pointers that are aligned to an element only.
  std::vector<TransferTask> tasks() const {
    std::vector<TransferTask> all;
    for (size_t index = 0; index < sites_.size(); ++index) {
      const CallSite& site = sites_[index];
      // Aligned loads of three lanes pass over every fourth value.
      const size_t step = transfer_.stores ? site.width : site.stride;
      for (size_t first = 0; first < values_.size(); first += step) {
        const size_t offset = (first / step + 1) % 3;
        const size_t pointer = transfer_.stores ? all.size() * kWindow + (transfer_.aligned ? site.stride : 1)
                                                : loadPadding() + first - offset * site.stride;
        const size_t window = transfer_.stores ? all.size() * kWindow : pointer - pointer % kWidestVector;
        const auto narrow = [](size_t number) { return static_cast<cl_uint>(number); };
        all.push_back({site.branch, site.space, narrow(window), narrow(pointer - window), narrow(offset),
                       narrow(index), narrow(first), 0});
      }
    }
    return all;
  }

  size_t loadPadding() const { return kLongestOffset + (transfer_.aligned ? 0 : 1); }

  void load(const BuiltKernel& built) {
    const auto all = tasks();
    std::vector<Bits> elements(loadPadding());
    for (size_t i = 0; i < values_.size() + kWindow; ++i) elements.push_back(valueAt(i));
    const Column memory = packed(source(), elements);
    Column out = poisoned(target(), all.size() * kWidestVector);
    built.launch().global(all.size()).local(1).run(all, memory.bytes, out.bytes, memory.bytes);
    for (size_t i = 0; i < all.size(); ++i) checkLanes(all[i], out, i * kWidestVector);
  }

  void store(const BuiltKernel& built) {
    const auto all = tasks();
    std::vector<Bits> lanes(all.size() * kWidestVector);
    for (size_t i = 0; i < all.size(); ++i) {
      for (int lane = 0; lane < sites_[all[i].site].width; ++lane) {
        lanes[i * kWidestVector + lane] = valueAt(all[i].firstValue + lane);
      }
    }
    const Column in = packed(source(), lanes);
    Column memory = poisoned(target(), all.size() * kWindow);
    built.launch().global(all.size()).local(1).run(all, memory.bytes, in.bytes);
    for (const TransferTask& task : all) {
      const size_t stride = sites_[task.site].stride;
      const size_t first = task.window + task.pointer + task.offset * stride;
      checkLanes(task, memory, first);
      checkUntouched(task, memory, task.window, first);
      checkUntouched(task, memory, first + stride, task.window + kWindow);
    }
  }

  void checkLanes(const TransferTask& task, const Column& out, size_t first) {
    CallSite& site = sites_[task.site];
    ++site.calls;
    for (int lane = 0; lane < site.width; ++lane) {
      const Bits given = valueAt(task.firstValue + lane);
      const auto wrong = site.check({given}, {out[first + lane]});
      if (!wrong) continue;
      trace::rejectUnaccepted(target(), out.bytes, first + lane,
                              [&](Bits it) { return !site.check({given}, {it}); });
      return fail(task, "wrong values",
                  fmt::format("{} in lane {} became {}, {}", source().shown(given), lane,
                              target().shown(out[first + lane]), wrong->text),
                  wrong->error);
    }
  }

  void checkUntouched(const TransferTask& task, const Column& memory, size_t from, size_t to) {
    const auto bytes = memory.bytesAt(from, to - from);
    const auto found = std::ranges::find_if(bytes, [](std::byte byte) { return byte != std::byte{kPoison}; });
    if (found == bytes.end()) return;
    const size_t changed = from + (found - bytes.begin()) / target().bytes();
    trace::rejectValue(target(), memory.bytes, changed, poisoned(target(), 1)[0]);
    fail(task, "a neighbour was written",
         fmt::format("element {} from the pointer became {}",
                     static_cast<int64_t>(changed) - task.window - task.pointer,
                     target().shown(memory[changed])));
  }

  void fail(const TransferTask& task, const std::string& fault, const std::string& detail,
            const std::optional<ErrorSize>& error = {}) {
    const CallSite& site = sites_[task.site];
    const auto signature =
        fmt::format("{} of {} in {} memory{}: {}", site.function, transfer_.value.vector(site.width),
                    kSpaceNames[site.space], transfer_.generic ? " by a generic pointer" : "", fault);
    auto& [siteOfFailure, size] = failures_[signature];
    siteOfFailure = task.site;
    size.addWrong(error);
    if (size.wrong > 1) return;
    journal::fail({.message = fmt::format("{}; at offset {}, {}", signature, task.offset, detail),
                   .signature = signature,
                   .cause = fmt::format("{}: {}", transfer_.function, fault)});
  }

  Transfer transfer_;
  std::vector<CallSite> sites_;
  // Of the current launch.
  std::vector<Bits> values_;
  // Each call counts as one value. By signature: the site, and how many of its calls went wrong.
  std::map<std::string, std::pair<size_t, FailureSize>> failures_;
};

TableKernel transferKernel(const std::string& suffix, const Transfer& transfer) {
  return {rowName(transfer.function, transfer.value) + suffix, [=] { return transferText(transfer); },
          [=](const BuiltKernel& built) { TransferCheck(transfer).run(built); }};
}

void addTransfer(KernelTable& table, Transfer transfer) {
  const std::string family = transfer.converts() ? "halves" : "vectors";
  addKernel(table, family, {transfer.value}, {.preamble = kNoVectorizing}, transferKernel("", transfer));
  transfer.generic = true;
  const bool inGate = transfer.value == kFloat;
  addKernel(table, inGate ? "generic_float" : "generic", {transfer.value},
            {.needs = {"__opencl_c_generic_address_space"}, .language = 200, .preamble = kNoVectorizing},
            transferKernel("/generic", transfer), inGate ? Tier::gate : Tier::nightly);
}

KernelTable transferTable() {
  KernelTable table;
  for (const Scalar& type : kScalarTypes) {
    addTransfer(table, {.function = "vload", .value = type, .element = type});
    addTransfer(table, {.function = "vstore", .value = type, .element = type, .stores = true});
  }
  addTransfer(table, {.function = "vload_half", .value = kFloat, .element = kHalf});
  addTransfer(table, {.function = "vloada_half", .value = kFloat, .element = kHalf, .aligned = true});
  for (const Scalar& type : {kFloat, kDouble}) {
    addTransfer(table, {.function = "vstore_half", .value = type, .element = kHalf, .stores = true});
    addTransfer(
        table,
        {.function = "vstorea_half", .value = type, .element = kHalf, .stores = true, .aligned = true});
  }
  return table;
}

CLGATE_SUITE(LoadsAndStores, KernelTableCase, kernelTable("load_store", transferTable()));
TEST_P(LoadsAndStores, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::load_store_cases
