# Whoever submits the project fills in the values in capitals, here and in the Dockerfile.
homepage: "REPOSITORY_ADDRESS"
main_repo: "REPOSITORY_ADDRESS"
primary_contact: "MAINTAINER_ADDRESS"
# The bugs are in SPIRV-Tools, and only those named here can see their reports.
auto_ccs:
  - "SPIRV_TOOLS_MAINTAINER_ADDRESS"
base_os_version: ubuntu-24-04
language: c++
sanitizers:
  - address
  - undefined
fuzzing_engines:
  - libfuzzer
