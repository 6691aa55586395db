# Whoever submits the project fills in the three values in capitals.
homepage: "REPOSITORY_ADDRESS"
main_repo: "REPOSITORY_ADDRESS"
primary_contact: "MAINTAINER_ADDRESS"
language: c++
sanitizers:
  - address
  - undefined
  - memory
fuzzing_engines:
  - libfuzzer
