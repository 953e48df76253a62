# Run by ctest: one entry for each tier, device and area. Needs `clgate` and `runs`, the folder for results.
cmake_policy(VERSION 3.25)

# Each of these comes from the environment, or else from the build's configuration.
set(site_options)
foreach(setting baseline policy cases known-issues)
  string(MAKE_C_IDENTIFIER "CLGATE_${setting}" variable)
  string(TOUPPER "${variable}" variable)
  set(path "${${variable}}")
  if(DEFINED ENV{${variable}})
    set(path "$ENV{${variable}}")
    # An unset shell variable must not quietly drop a baseline.
    if(path STREQUAL "")
      message(FATAL_ERROR "${variable} is set, and empty")
    endif()
  endif()
  if(NOT path STREQUAL "")
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "$ENV{PWD}")
    if(NOT IS_ABSOLUTE "${path}" OR NOT EXISTS "${path}")
      message(FATAL_ERROR "${variable} names ${path}, which is not there; give an absolute path")
    endif()
    string(APPEND site_options " --${setting} [==[${path}]==]")
  endif()
endforeach()

# A baseline and a policy speak of the whole machine, so a part of a run cannot be judged by them.
if(site_options)
  foreach(tier smoke gate nightly)
    cmake_language(EVAL CODE "add_test(${tier}/verdict [==[${clgate}]==] run --tier ${tier} ${site_options}
                                       --out [==[${runs}/${tier}/verdict]==])")
    set_tests_properties(${tier}/verdict PROPERTIES LABELS ${tier} RESOURCE_LOCK opencl)
  endforeach()
  return()
endif()

execute_process(COMMAND "${clgate}" devices --json OUTPUT_VARIABLE listing ERROR_QUIET RESULT_VARIABLE status)
string(JSON count ERROR_VARIABLE unreadable LENGTH "${listing}" devices)

foreach(tier smoke gate nightly)
  execute_process(COMMAND "${clgate}" cases --tier ${tier} OUTPUT_VARIABLE ids RESULT_VARIABLE plan_status)
  if(NOT status EQUAL 0 OR NOT plan_status EQUAL 0)
    # A label without entries would pass. This one runs the gate, which says what is wrong.
    add_test("${tier}/devices" "${clgate}" run --tier ${tier} --out "${runs}/${tier}/devices")
    set_tests_properties("${tier}/devices" PROPERTIES LABELS ${tier})
    continue()
  endif()

  string(REGEX REPLACE "/[^\n]*\n" ";" areas "${ids}")
  list(REMOVE_DUPLICATES areas)
  # Every entry holds the process cases.
  list(REMOVE_ITEM areas "" process)
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    string(JSON key GET "${listing}" devices ${index} key)
    string(JSON name GET "${listing}" devices ${index} name)
    string(REGEX REPLACE "[^A-Za-z0-9]+" "_" name "${name}")
    foreach(area IN LISTS areas)
      set(entry "${tier}/${name}-${key}/${area}")
      add_test("${entry}" "${clgate}" run --tier ${tier} --device ${key} --filter "${area}/*" --out "${runs}/${entry}")
      # A card in exclusive mode takes one process at a time, and health cases use the whole platform.
      set_tests_properties("${entry}" PROPERTIES LABELS ${tier} RESOURCE_LOCK opencl
                           SKIP_REGULAR_EXPRESSION "\nNO VERDICT: nothing was tested: [a-z ]+. ${tier} tier")
    endforeach()
  endforeach()
endforeach()
