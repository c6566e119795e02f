find_library(RAPIDCHECK rapidcheck REQUIRED)

culprit_test(engine_test
  SOURCES
    binary_test.cc
    block_cutter_test.cc
    code_pages_test.cc
    conditions_test.cc
    fact_type_test.cc
    facts_test.cc
    fates_test.cc
    forgiveness_test.cc
    kb_compiler_test.cc
    kinds_test.cc
    literals_test.cc
    masking_test.cc
    outcome_test.cc
    precedence_test.cc
    prefixes_test.cc
    ranking_test.cc
    ranks_test.cc
    reasons_test.cc
    reruns_test.cc
    repair_test.cc
    steps_test.cc
    tracebacks_test.cc
    wraps_test.cc
  LIBRARIES culprit_engine culprit_tables)

culprit_test(brief_test SOURCES brief_test.cc LIBRARIES culprit_engine culprit_tables)

culprit_test(property_tests SOURCES forms_property_test.cc prefilter_property_test.cc shortcuts_property_test.cc
  LIBRARIES culprit_engine culprit_tables ${RAPIDCHECK})
# The same cases on every run. Set another seed by hand to explore.
set_tests_properties(property_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=20270102 max_success=400")

culprit_test(advice_test SOURCES advice_answers_test.cc advice_machines.cc advice_test.cc LIBRARIES culprit_engine)
