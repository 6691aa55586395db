# CC=clang cmake -S . -B build && cmake --build build && build/fuzz-translator -max_len=65536
cmake_minimum_required(VERSION 3.20)
project(fuzz_translator C)
find_package(wringer 0.1 REQUIRED)

add_executable(fuzz-translator fuzz_translator.c)
target_link_libraries(fuzz-translator PRIVATE wringer::wringer)
target_compile_options(fuzz-translator PRIVATE -fsanitize=fuzzer)
target_link_options(fuzz-translator PRIVATE -fsanitize=fuzzer)
