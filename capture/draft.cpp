#include "capture/draft.hpp"

#include <fmt/format.h>

#include "capture/spool.hpp"

namespace clgate::capture {
namespace {

using namespace casefile;

// A multiple of every device's alignment for sub-buffers.
constexpr uint64_t kOriginStep = 1 << 16;
// A multiple of every element's size.
constexpr size_t kElementStep = 128;
constexpr const char* kIndirect = "it reaches SVM through pointers in memory, which a case cannot hold";

// One of the launch's arguments that is a buffer, an image or a pointer.
struct View {
  size_t position;
  Object object;
};

class Drafter {
 public:
  Drafter(const KernelState& kernel, const NdRange& range) : step_{range, kernel.origin->name} {
    if (!kernel.origin->build.obstacle.empty()) throw std::runtime_error(kernel.origin->build.obstacle);
    if (kernel.hasIndirectPointers) throw std::runtime_error(kIndirect);
    setProgram(made_.subject, kernel.origin->build);
    step_.arguments.resize(kernel.arguments.size());
    for (size_t position = 0; position < kernel.arguments.size(); ++position)
      std::visit([&](const auto& set) { take(position, set); }, kernel.arguments[position]);
    // The case lists them in the order of the kernel's parameters.
    auto views = stores_.begin();
    for (size_t position = 0; position < kernel.arguments.size(); ++position) {
      if (values_.contains(position)) addAt(position, values_.at(position));
      if (views != stores_.end() && views->front().position == position) addStore(*views++);
    }
    for (size_t axis = 0; axis < range.local.size() && made_.subject.needs.empty(); ++axis) {
      if (range.local[axis] == 0) throw std::runtime_error("its local size is 0");
      if (range.global[axis] % range.local[axis] != 0) made_.subject.needs = {"non_uniform_groups"};
    }
    made_.subject.steps = {step_};
  }

  Draft draft() { return std::move(made_); }

 private:
  size_t add(Argument argument, const std::string& name) {
    argument.name = name;
    made_.subject.arguments.push_back(std::move(argument));
    return made_.subject.arguments.size() - 1;
  }

  void addAt(size_t position, Argument argument) {
    step_.arguments[position] = add(std::move(argument), fmt::format("argument {}", position));
  }

  static void take(size_t position, const Unset& /*set*/) {
    throw std::runtime_error(fmt::format("argument {} is set through an extension", position));
  }

  // Only the kernel's parameter tells a null buffer from 8 bytes of local memory, or from a value of 0.
  void take(size_t position, const SizeAlone& set) {
    values_[position] = {.kind = Kind::local, .count = set.bytes};
  }

  void take(size_t position, const std::string& bytes) {
    if (auto object = objectNamedBy(bytes)) {
      if (!object->obstacle.empty()) throw std::runtime_error(object->obstacle);
      if (object->shape.isMemory()) return addView({position, *object});
      values_[position] = object->shape;
      return;
    }
    if (holdsSvmAddress(bytes)) throw std::runtime_error(kIndirect);
    values_[position] = {.kind = Kind::scalar,
                         .count = bytes.size(),
                         .initial = {.origin = Data::Origin::listed, .bytes = bytes}};
  }

  void take(size_t position, const SvmAddress& set) {
    if (set.address == nullptr) {
      values_[position] = {.isNull = true};
      return;
    }
    auto object = allocationAround(set.address);
    if (!object) throw std::runtime_error("it is given memory that clSVMAlloc did not allocate");
    object->origin = static_cast<const std::byte*>(set.address) - object->base;
    object->isWhole = object->origin == 0;
    addView({position, *object});
  }

  void addView(const View& view) {
    const auto sharing = std::ranges::find(stores_, view.object.store,
                                           [](const auto& views) { return views[0].object.store; });
    (sharing == stores_.end() ? stores_.emplace_back() : *sharing).push_back(view);
  }

  static bool areOne(const View& one, const View& other) {
    return one.object.handle == other.object.handle && one.object.origin == other.object.origin;
  }

  // The arguments that use one piece of memory.
  void addStore(const std::vector<View>& views) {
    const Object& first = views[0].object;
    const bool isOneObject =
        std::ranges::all_of(views, [&](const View& view) { return areOne(view, views[0]); });
    if (!isOneObject || (!first.isWhole && first.shape.kind == Kind::buffer)) return addParts(views);
    addAt(views[0].position, first.shape);
    for (const View& view : views) step_.arguments[view.position] = step_.arguments[views[0].position];
    made_.pieces.push_back({first, step_.arguments[views[0].position], 0});
  }

  // Of a buffer, only what the kernel is given is read: other commands may be using the rest.
  void addParts(const std::vector<View>& views) {
    const Object& first = views[0].object;
    const bool isSvm = first.base != nullptr;
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    for (const auto& [position, object] : views) {
      if (object.shape.kind == Kind::image && !object.shape.image.fromBuffer)
        throw std::runtime_error(
            "a case cannot hold a 2D image that shares its memory with another argument");
      start = std::min(start, object.origin);
      end = std::max(end, object.origin + object.shape.bytes());
    }
    // A part that started past the start of its buffer still does.
    start = isSvm || start == 0 ? 0 : (start - 1) / kOriginStep * kOriginStep;
    const size_t whole =
        add({.count = isSvm ? first.shape.count : end - start, .svm = first.shape.svm, .hasParts = true},
            fmt::format("memory of argument {}", views[0].position));
    for (const View& view : views) {
      const View& same = *std::ranges::find_if(views, [&](const View& other) { return areOne(view, other); });
      const Object& object = view.object;
      if (&same == &view && (!isSvm || &view == views.data()))
        made_.pieces.push_back({object, whole, isSvm ? 0 : object.origin - start});
      if (object.isWhole || &same != &view) {
        step_.arguments[view.position] = object.isWhole ? whole : step_.arguments[same.position];
        continue;
      }
      Argument part = object.shape;
      part.whole = whole;
      part.origin = object.origin - start;
      part.svm = Svm::none;
      if (isSvm) part.count -= part.origin;
      addAt(view.position, part);
    }
  }

  Draft made_;
  Step step_;
  // By their positions, the arguments that use no memory.
  std::map<size_t, Argument> values_;
  std::vector<std::vector<View>> stores_;
};

// Large buffers are often used only at their start.
Data storedData(const Argument& argument, std::string_view contents) {
  const size_t used = contents.find_last_not_of('\0') + 1;
  if (used == 0)
    return {
        .origin = Data::Origin::fill, .count = argument.count, .bytes = Bytes(argument.type.bytes(), '\0')};
  const std::string_view kept =
      argument.kind == Kind::image
          ? contents
          : contents.substr(0, (used + kElementStep - 1) / kElementStep * kElementStep);
  return {.origin = Data::Origin::file,
          .file = store(watch::kDataFolder, ".bin", kept),
          .isPadded = kept.size() < contents.size()};
}

}  // namespace

Draft draftOf(const KernelState& kernel, const NdRange& range) { return Drafter(kernel, range).draft(); }

void writeDraft(KernelCase subject, const std::map<size_t, std::string>& contents) {
  for (const auto& [index, bytes] : contents) {
    if (holdsSvmAddress(bytes) && subject.arguments[index].svm != Svm::none)
      throw std::runtime_error(kIndirect);
    subject.arguments[index].initial = storedData(subject.arguments[index], bytes);
  }
  writeCase(subject, casesFolder());
}

}  // namespace clgate::capture
