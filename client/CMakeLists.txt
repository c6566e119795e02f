add_library(culprit_formats STATIC
  formats/annotations.cc
  formats/formats.cc
  formats/html.cc
  formats/json.cc
  formats/junit.cc
  formats/machine_text.cc
  formats/markdown.cc
  formats/memory_curve.cc
  formats/text.cc
  formats/wording.cc
)
target_link_libraries(culprit_formats PUBLIC culprit_engine culprit_probe_proto PRIVATE deps::pugixml)
embed_file(culprit_formats culprit_page_css ${CMAKE_CURRENT_SOURCE_DIR}/formats/page.css)

add_library(culprit_issue_file STATIC triage/github_json.cc triage/issue_file.cc)
target_link_libraries(culprit_issue_file PUBLIC culprit_triage)

add_library(culprit_documents STATIC input/byte_source.cc input/html_page.cc input/notebook.cc)
target_link_libraries(culprit_documents PUBLIC culprit_engine)

add_library(culprit_client STATIC
  commands/comment.cc
  commands/diagnose.cc
  commands/fix.cc
  commands/history.cc
  commands/kb.cc
  commands/mcp.cc
  commands/probe.cc
  commands/run.cc
  commands/triage.cc
  connection.cc
  diagnosis_flags.cc
  environment_verdicts.cc
  formats/github_step.cc
  formats/source_folders.cc
  input/archive_reader.cc
  input/decompressor.cc
  input/log_folder.cc
  input/log_names.cc
  input/log_reader.cc
  input/machine_json.cc
  input/omissions.cc
  input/reading_progress.cc
  input/report_file.cc
  kb/labelled_logs.cc
  kb/literal_prices.cc
  kb/name_check.cc
  kb/pattern_reach.cc
  kb/reference.cc
  kb/sample_check.cc
  kb/scaffold.cc
  kb/scoreboard.cc
  kb/why.cc
  mcp/calls.cc
  mcp/diagnose.cc
  mcp/excerpt.cc
  mcp/input_line.cc
  mcp/json_rpc.cc
  mcp/json_text.cc
  mcp/line_range.cc
  mcp/log_path.cc
  mcp/revisions.cc
  mcp/schema.cc
  mcp/search.cc
  mcp/server.cc
  mcp/tool_json.cc
  mcp/tools.cc
  launcher.cc
  probe_flags.cc
  progress_bar.cc
  report_flags.cc
  run/background_upload.cc
  run/debugger.cc
  run/execution.cc
  run/fault_locator.cc
  run/gpu_history.cc
  run/gpu_monitor.cc
  run/hang_examiner.cc
  run/host_history.cc
  run/memory_series.cc
  run/process_name.cc
  run/process_watcher.cc
  run/run_watcher.cc
  run/stack.cc
  run/standby.cc
  run/step_counter.cc
  run/transcript.cc
  tell.cc
  triage/attachments.cc
  triage/backlog.cc
  triage/curl_http.cc
  triage/duplicates.cc
  triage/github_access.cc
  triage/github_api.cc
  triage/github_tracker.cc
  triage/http.cc
  triage/own_comments.cc
  triage/policy.cc
  triage/publish.cc
  triage/pull_request.cc
  triage/rehearsal.cc
)
target_link_libraries(culprit_client
  PUBLIC culprit_api culprit_engine culprit_fix culprit_formats culprit_issue_file culprit_documents culprit_probe
    culprit_triage
  PRIVATE culprit_grpc culprit_tables deps::archive deps::pcre2)

target_link_libraries(culprit_client PRIVATE culprit_mcp_proto deps::re2)
if(TARGET deps::curl)
  target_sources(culprit_client PRIVATE triage/curl_linked.cc)
  target_link_libraries(culprit_client PRIVATE deps::curl)
else()
  target_sources(culprit_client PRIVATE triage/curl_opened.cc)
endif()
set_source_files_properties(commands/mcp.cc PROPERTIES COMPILE_DEFINITIONS CULPRIT_VERSION="${PROJECT_VERSION}")
proto_descriptors(culprit_client culprit_mcp_descriptors machine mcp report)

add_executable(culprit main.cc)
target_link_libraries(culprit PRIVATE culprit_client)
target_compile_definitions(culprit PRIVATE CULPRIT_VERSION="${PROJECT_VERSION}")
install(TARGETS culprit)
