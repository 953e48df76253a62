#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace clgate {

// Starts the `cause` of a case that is unsupported because the device has something, such as "the lack of
// svm". A driver that newly ends such a case has gained a capability, not lost one.
inline constexpr std::string_view kLackOf = "the lack of ";

// The causes of a case that is unsupported because of the machine or the run, through no fault of the driver.
inline constexpr const char* kFreeHostMemory = "enough free memory on the host";
inline constexpr const char* kInstalledProgram = "the command's program on the host";
inline constexpr const char* kFreeCardMemory = "enough free memory on the card";
inline constexpr const char* kQuickCard = "a card that is quick enough";
inline constexpr const char* kSoundScreen = "a sound screen";
inline constexpr const char* kProcessMemoryFigure = "a figure for a process's memory on the card";
inline constexpr const char* kSoundNeighbours = "sound cards beside this one";
inline constexpr const char* kExhaustiveRun = "--exhaustive";
inline constexpr const char* kCardMemoryPolicy = "card_memory in the policy";

struct HostLack {
  std::string_view cause;
  // Of the case.
  const char* message;
  // The finding, where the baseline passed the case.
  const char* loss;
  // Whether that keeps a changed driver from being approved.
  bool withholdsApproval = true;
};

inline constexpr std::array kHostLacks{
    HostLack{kFreeHostMemory, "the case needs more memory than the host has free",
             "the host has too little free memory for a case that the baseline passed"},
    HostLack{kInstalledProgram, "the host lacks the program, or something that it needs to start",
             "the host lacks an application that ran in the baseline; install it, or leave its command out"},
    HostLack{kFreeCardMemory, "the case needs more memory than the card has free",
             "the card has too little free memory for a case that the baseline passed"},
    HostLack{kQuickCard, "the device would take too long; --exhaustive does it all the same",
             "the card is now too slow for a sweep that the baseline passed; drain it, or give --exhaustive"},
    HostLack{
        kSoundScreen,
        "the host disagrees with the device's screen, so only the calls that it saw are known to be right",
        "the screen of a sweep that the baseline passed is now unsound"},
    HostLack{kProcessMemoryFigure, "the machine does not tell how much of the card's memory a process holds",
             "leaks on the card were looked for in the baseline, and cannot be seen now", false},
    HostLack{kSoundNeighbours, "the case uses other cards, which are busy or have failed",
             "left out, as the other cards are busy or have failed", false},
    HostLack{kExhaustiveRun, "this device takes the sample; --exhaustive does the whole",
             "left out without --exhaustive", false},
    HostLack{kCardMemoryPolicy, "the policy has no card_memory", "left out without card_memory", false},
};

// Null for any other cause.
inline const HostLack* hostLackOf(std::string_view cause) {
  const auto* found = std::ranges::find(kHostLacks, cause, &HostLack::cause);
  return found == kHostLacks.end() ? nullptr : found;
}

inline bool isLackOfHost(std::string_view cause) { return hostLackOf(cause) != nullptr; }

// The warning of a case that needs something from the baseline's run, and did not get it.
inline constexpr const char* kNothingKept =
    "the baseline kept nothing for this case, so nothing of its driver's was tried";

}  // namespace clgate
