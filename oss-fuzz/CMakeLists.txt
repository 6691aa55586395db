# It takes only the reader of records from triage, the rest of which OSS-Fuzz does not build.
add_executable(wringer-replay-records replay_records.c ../triage/records/fields.c
                                      ../triage/records/record.c)
target_link_libraries(wringer-replay-records PRIVATE wringer_fuzzing)
