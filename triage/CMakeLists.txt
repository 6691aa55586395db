set(schema "${WRINGER_GENERATED}/history.pb-c.c" "${WRINGER_GENERATED}/history.pb-c.h")
add_custom_command(
  OUTPUT ${schema}
  COMMAND "${PROTOC_C}" "--c_out=${WRINGER_GENERATED}" -I. -I../core/case history.proto
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS history.proto
  VERBATIM)
wringer_library(triage GENERATED ${schema}
                PUBLIC wringer_causes wringer_device wringer_fuzzing wringer_reducer json)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
foreach(folder IN ITEMS reports corpus)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/${folder}"
       SYMBOLIC)
endforeach()
set(records "${PROJECT_SOURCE_DIR}/tests/findings")
file(CREATE_LINK "${records}" "${PROJECT_BINARY_DIR}/share/records" SYMBOLIC)
install(DIRECTORY "${records}/" DESTINATION "${CMAKE_INSTALL_DATADIR}/wringer/records"
        REGEX "(\\.[ch]|/findings/records)$" EXCLUDE)

# The first python3 on PATH is often a private one that lacks the system's packages.
if(NOT WRINGER_PYTHON)
  foreach(python IN ITEMS /usr/bin/python3 "${Python3_EXECUTABLE}")
    execute_process(COMMAND "${python}" -c "import jinja2, matplotlib, pygments"
                    RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
    if(NOT missing)
      set(WRINGER_PYTHON "${python}" CACHE FILEPATH "The Python that writes the reports" FORCE)
      break()
    endif()
  endforeach()
endif()
set_source_files_properties(
  reporting.c PROPERTIES COMPILE_DEFINITIONS WRINGER_PYTHON="${WRINGER_PYTHON}")
set_source_files_properties(
  description.c PROPERTIES COMPILE_DEFINITIONS WRINGER_SANITIZERS="${WRINGER_SANITIZERS}")
