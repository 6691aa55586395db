# Whoever submits the project fills in the values in capitals, here and in the Dockerfile.
homepage: "REPOSITORY_ADDRESS"
main_repo: "REPOSITORY_ADDRESS"
primary_contact: "MAINTAINER_ADDRESS"
base_os_version: ubuntu-24-04
language: c++
sanitizers:
  - address
  - undefined
  - memory
fuzzing_engines:
  - libfuzzer
