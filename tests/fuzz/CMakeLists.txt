option(CULPRIT_FUZZ "Link the fuzz targets with libFuzzer; the fuzz preset sets it" OFF)

if(CULPRIT_FUZZ)
  # RapidJSON 1.1 adds an offset to a null pointer whenever its stack is empty.
  set(json_users base/json.cc client/input/notebook.cc client/triage/github_json.cc engine/knowledge/toml_json.cc
    engine/text/records.cc)
  list(TRANSFORM json_users PREPEND ${PROJECT_SOURCE_DIR}/)
  set_property(SOURCE ${json_users} TARGET_DIRECTORY culprit_base culprit_engine culprit_issue_file culprit_kb_compiler
    APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()

add_library(fuzz_support STATIC fuzz.cc)
target_link_libraries(fuzz_support PUBLIC culprit_engine culprit_test_support)
add_library(fuzz_replay STATIC replay.cc)
target_link_libraries(fuzz_replay PRIVATE culprit_base)

# fuzz_target(NAME LIBRARY...) makes fuzz_NAME. Without libFuzzer it is a test, which replays corpus/NAME.
function(fuzz_target name)
  add_executable(fuzz_${name} ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(CULPRIT_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    set_tests_properties(fuzz_${name} PROPERTIES TIMEOUT 600)
  endif()
endfunction()

fuzz_target(binaries culprit_probe_parsers)
fuzz_target(commands culprit_probe_project)
fuzz_target(diagnosis culprit_formats deps::pugixml)
fuzz_target(dlls culprit_probe_parsers)
fuzz_target(documents culprit_documents)
fuzz_target(probe_reports culprit_formats culprit_probe_parsers)
fuzz_target(repair)
fuzz_target(signatures)
fuzz_target(threads culprit_issue_file)
