#!/usr/bin/env bash
# oclgrind.sh [FILTER]
# Runs clgate's own kernels on Oclgrind, and fails if it reports a race, an uninitialized value, a divergent barrier
# or an access out of bounds. Build clgate first; CLGATE_BUILD names another build folder.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

filter=${1:-*}
build=${CLGATE_BUILD:-$PWD/build}
out=$build/Testing/oclgrind

# The other build paths have the same kernels. The rest is invalid on purpose, or too long for an interpreter.
left_out='*/link|*/binary|*/il|api/*|speed/*|leak/*|scale/*|sweep/*|card/*|memory/large/*|launch/range/many_groups*'
left_out+='|limit/@(pair|buffer|image/1d_buffer)/*|limit/image/*_and_*|limit/alone/printf/*'
# Oclgrind does not relocate pointers in constant data, and then reports their use.
left_out+='|language/constant/strings_and_pointers/*'
# It takes an image's pixels for uninitialized, and at times what a strided copy takes from a full local array.
races_only='*image*|random/commands/*|async/strided_copy/*'
# Its tracking of them also loses lanes of swizzles, and ends at a built-in function with a private pointer.
races_only+='|operator/swizzle/*|operator/literal/*|math/@(fract|frexp|lgamma_r|modf|remquo|sincos)/*'
# It tracks the wrong lanes in a shuffle of wide elements, and too many in a store of doubles as halves.
races_only+='|shuffle/shuffle/@(*int|*long|float|double)/*|load_store/vstore?(a)_half/double/*'
# It takes a buffer for uninitialized if it is in the host's memory, or after the host has changed a part of it.
races_only+='|memory/!(buffer/kernel/plain)|limit/@(alone|alignment)/*'
# The tracking crashes on any thread but the first, as when another thread releases a user event.
races_only+='|event/!(clock/time_of_long_launches|clock/time_between_commands)|lifetime/*'
races_only+='|launch/@(native_kernel|argument/taken_when_enqueued)|limit/query/local_of_launches_that_wait'

install_packages oclgrind python3
rm -rf "$out"
mkdir -p "$out/vendors"
dpkg -L oclgrind | grep '/liboclgrind-rt-icd.so$' >"$out/vendors/oclgrind.icd"
cat >"$out/policy.toml" <<END
[[waiver]]
cases = ["*"]
setup = ["*"]
reason = "Oclgrind has faults of its own, and only its reports count here"
END
unset OCL_ICD_FILENAMES OCLGRIND_LOG
# An optimizer can hide a fault, and makes instructions that Oclgrind lacks.
export OCL_ICD_VENDORS=$out/vendors/ OCLGRIND_DATA_RACES=1 OCLGRIND_BUILD_OPTIONS=-cl-opt-disable

# on_oclgrind NAME UNINITIALIZED OPTION... makes the run $out/NAME, if the options select a case.
on_oclgrind() {
  [[ -n $("$build/bin/clgate" cases "${@:3}") ]] || return 0
  OCLGRIND_UNINITIALIZED=$2 "$build/bin/clgate" run --policy "$out/policy.toml" --case-timeout 600 --out "$out/$1" \
    "${@:3}" >"$out/$1.txt" 2>&1 || { tail "$out/$1.txt" >&2 && exit 2; }
}

# A report is a line of text, and then an indented one that names the kernel.
reports_in() {
  sed -E 's/^[^ ]* worker [0-9]+ printed: //; s/ address 0x.*//' "$@" |
    awk '/^\tKernel: / { print $NF ": " last } NF { last = $0 }' | sort | uniq -c
}

on_oclgrind planted 1 --cases tests/oclgrind --filter 'user/*/source'
if [[ $(reports_in "$out/planted/clgate.log") != *planted_race:*race*planted_uninitialized:*Uninitialized* ]]; then
  echo "Oclgrind missed the faults in tests/oclgrind, so its silence would mean nothing." >&2
  exit 2
fi

on_oclgrind own-plain 1 --filter "!(!($filter)|$left_out|$races_only)"
on_oclgrind own-images 0 --filter "!(!($filter)|$left_out|!($races_only))"
if ! compgen -G "$out/own-*/run.json" >/dev/null; then
  echo "The filter \"$filter\" matches no case that Oclgrind checks." >&2
  exit 2
fi

python3 - "$out"/own-*/run.json <<'END'
import collections, json, sys

cases = {case["id"]: case for run in sys.argv[1:] for case in json.load(open(run))["devices"][0]["cases"]}.values()
for case in cases:
    if case["outcome"] in ("crash", "timeout") or "clBuildProgram" in case.get("message", ""):
        print(f"not checked to its end: {case['id']}: {case['message'].splitlines()[0][:100]}")
print(", ".join(f"{count} {name}" for name, count in collections.Counter(case["outcome"] for case in cases).items()))
END
reports=$(reports_in "$out"/own-*/clgate.log)
if [[ -n $reports ]]; then
  printf '%s\nOclgrind reported on these kernels: see %s\n' "$reports" "$out/own-*/clgate.log" >&2
  exit 1
fi
echo "Oclgrind reported nothing."
