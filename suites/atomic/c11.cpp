// The atomics in C11's style. Each function has a case for each type with the order and scope that every
// device has. Each other order, scope and spelling has a case for a type, which calls all the functions.
#include "suites/atomic/kernels.hpp"
#include "suites/atomic/tables.hpp"

namespace clgate::atomic {
namespace {

// $X is "_explicit" or nothing. The other slots are the order and scope for that kind of access.
const std::vector<AtomicFunction> kIntegerFunctions{
    {"atomic_fetch_add", Operation::add, "r = atomic_fetch_add$X(p, x$MODIFY);"},
    {"atomic_fetch_sub", Operation::sub, "r = atomic_fetch_sub$X(p, x$MODIFY);"},
    {"atomic_fetch_and", Operation::bitAnd, "r = atomic_fetch_and$X(p, x$MODIFY);"},
    {"atomic_fetch_or", Operation::bitOr, "r = atomic_fetch_or$X(p, x$MODIFY);"},
    {"atomic_fetch_xor", Operation::bitXor, "r = atomic_fetch_xor$X(p, x$MODIFY);"},
    {"atomic_fetch_min", Operation::min, "r = atomic_fetch_min$X(p, x$MODIFY);"},
    {"atomic_fetch_max", Operation::max, "r = atomic_fetch_max$X(p, x$MODIFY);"},
};

const std::vector<AtomicFunction> kFunctionsOfAllTypes{
    {"atomic_exchange", Operation::exchange, "r = atomic_exchange$X(p, x$MODIFY);"},
    {"atomic_compare_exchange_strong", Operation::compareStrong,
     "r = y; ok = atomic_compare_exchange_strong$X(p, &r, x$COMPARE);"},
    {"atomic_compare_exchange_weak", Operation::compareWeak,
     "r = y; ok = atomic_compare_exchange_weak$X(p, &r, x$COMPARE);"},
    {"atomic_load", Operation::load, "r = y == 0 ? atomic_exchange$X(p, x$MODIFY) : atomic_load$X(p$LOAD);"},
    {"atomic_store", Operation::store, "atomic_store$X(p, x$STORE); r = atomic_load$X(p$LOAD);"},
};

const AtomicFunction kInitFunction{"atomic_init", Operation::init,
                                   "atomic_init(p - slot + lane, x); $BARRIER; r = atomic_load$X(p$LOAD);"};

const std::vector<AtomicFunction> kFlagFunctions{
    {"atomic_flag_test_and_set", Operation::testAndSet, "r = atomic_flag_test_and_set$X(p$MODIFY);"},
    {"atomic_flag_clear", Operation::testAndSet,
     "atomic_flag_test_and_set$X(p$MODIFY); $BARRIER; atomic_flag_clear$X(p$STORE); $BARRIER; "
     "r = atomic_flag_test_and_set$X(p$MODIFY);"},
};

AtomicType atomicOf(const Scalar& type) { return {type.name, std::string("atomic_") + type.name, type}; }

const AtomicType kFlagType{"int", "atomic_flag", kInt};
const std::vector<AtomicType> kPlainTypes{atomicOf(kInt),   atomicOf(kUint),  atomicOf(kLong),
                                          atomicOf(kUlong), atomicOf(kFloat), atomicOf(kDouble),
                                          kFlagType};
const std::vector<AtomicType> kPointerSizedTypes{{"intptr_t", "atomic_intptr_t", kLong, true},
                                                 {"uintptr_t", "atomic_uintptr_t", kUlong, true},
                                                 {"size_t", "atomic_size_t", kUlong, true},
                                                 {"ptrdiff_t", "atomic_ptrdiff_t", kLong, true}};

// What an order becomes for each kind of access. A failed comparison is a load.
struct Orders {
  std::string modify;
  std::string load;
  std::string store;
};

struct Spelling {
  std::string name;
  std::vector<std::string> features;
  // Those that are empty are left out of the call.
  Orders orders;
  std::string scope;
  Sharers sharers;
  bool genericPointers = false;
};

const Orders kRelaxed{"relaxed", "relaxed", "relaxed"};
constexpr const char* kAcqRel = "atomic_order_acq_rel";
constexpr const char* kSeqCst = "atomic_order_seq_cst";
constexpr const char* kDeviceScope = "atomic_scope_device";

const Spelling kBasicSpelling{"relaxed", {}, kRelaxed, "work_group", Sharers::workGroup};
const Spelling kDefaultSpelling{"default_order", {kSeqCst, kDeviceScope}, {}, "", Sharers::device};

// clang-format off
const std::vector<Spelling> kOtherSpellings{
    {"order/acquire", {kAcqRel}, {"acquire", "acquire", "relaxed"}, "work_group", Sharers::workGroup},
    {"order/release", {kAcqRel}, {"release", "relaxed", "release"}, "work_group", Sharers::workGroup},
    {"order/acq_rel", {kAcqRel}, {"acq_rel", "acquire", "release"}, "work_group", Sharers::workGroup},
    {"order/seq_cst", {kSeqCst}, {"seq_cst", "seq_cst", "seq_cst"}, "work_group", Sharers::workGroup},
    {"scope/sub_group", {"subgroups"}, kRelaxed, "sub_group", Sharers::subGroup},
    {"scope/device", {kDeviceScope}, kRelaxed, "device", Sharers::device},
    {"scope/default", {kDeviceScope}, kRelaxed, "", Sharers::device},
    {"scope/all_devices", {"atomic_scope_all_devices"}, kRelaxed, "all_svm_devices",
     Sharers::device},
    {"generic_pointer", {"generic_address_space"}, kRelaxed, "work_group",
     Sharers::workGroup, true},
};
// clang-format on

std::string spelled(const std::string& text, const Spelling& spelling) {
  const auto argument = [](const char* prefix, const std::string& value) {
    return value.empty() ? value : prefix + value;
  };
  const auto order = [&](const std::string& value) { return argument(", memory_order_", value); };
  const std::string scope = argument(", memory_scope_", spelling.scope);
  const Orders& orders = spelling.orders;
  return withSlots(text, {{"$X", orders.modify.empty() ? "" : "_explicit"},
                          {"$MODIFY", order(orders.modify) + scope},
                          {"$COMPARE", order(orders.modify) + order(orders.load) + scope},
                          {"$LOAD", order(orders.load) + scope},
                          {"$STORE", order(orders.store) + scope},
                          {"$BARRIER", "barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)"}});
}

bool isFlag(const AtomicType& type) { return type.object == kFlagType.object; }
std::string caseNameOf(const AtomicType& type) { return isFlag(type) ? "flag" : type.value; }

std::vector<AtomicFunction> functionsOf(const AtomicType& type) {
  if (isFlag(type)) return kFlagFunctions;
  auto functions = kFunctionsOfAllTypes;
  if (!type.scalar.isReal())
    functions.insert(functions.end(), kIntegerFunctions.begin(), kIntegerFunctions.end());
  return functions;
}

Contention contentionOf(const AtomicType& type, std::vector<AtomicFunction> functions,
                        const Spelling& spelling) {
  for (AtomicFunction& function : functions) {
    if (function.operation != Operation::init) function.name += spelled("$X", spelling);
    function.statement = spelled(function.statement, spelling);
  }
  return {type,
          std::move(functions),
          spelling.sharers,
          spelled(isFlag(type) ? "atomic_flag_clear$X(p$STORE)" : "atomic_init(p, v)", kBasicSpelling),
          spelled(isFlag(type) ? "atomic_flag_test_and_set$X(p$MODIFY)" : "atomic_load$X(p$LOAD)",
                  kBasicSpelling),
          spelling.genericPointers};
}

void addTogether(KernelTable& table, const AtomicType& type, const Spelling& spelling) {
  addC11Kernel(table, spelling.features, type.scalar,
               contended(spelling.name + "/" + caseNameOf(type),
                         [type, &spelling] { return contentionOf(type, functionsOf(type), spelling); }));
}

}  // namespace

void addC11Atomics(KernelTable& table) {
  for (const AtomicType& type : kPlainTypes) {
    auto functions = functionsOf(type);
    if (!isFlag(type)) functions.push_back(kInitFunction);
    for (const AtomicFunction& function : functions) {
      addC11Kernel(table, {}, type.scalar, contended(function.name + "/" + caseNameOf(type), [=] {
                     return contentionOf(type, {function}, kBasicSpelling);
                   }));
    }
    addTogether(table, type, kDefaultSpelling);
  }
  for (const AtomicType& type : kPointerSizedTypes) addTogether(table, type, kBasicSpelling);
  for (const Spelling& spelling : kOtherSpellings) {
    for (const AtomicType& type : {atomicOf(kInt), kFlagType}) addTogether(table, type, spelling);
  }
}

}  // namespace clgate::atomic
