#!/usr/bin/env bash
# Builds the fuzz targets for OSS-Fuzz and ClusterFuzzLite. WRINGER_PREFIX may name a SPIRV-Tools
# and glslang that were built before with the same sanitizer.
set -euo pipefail
project=$SRC/wringer
build=$WORK/wringer
prefix=${WRINGER_PREFIX:-$WORK/prefix}

install_project() {
  local name=$1
  shift
  # No build type, so that assertions stay on.
  cmake -G Ninja -S "$SRC/$name" -B "$WORK/$name" -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib "$@"
  cmake --build "$WORK/$name" --target install
}

build_toolchain() {
  install_project SPIRV-Headers -DSPIRV_HEADERS_ENABLE_TESTS=OFF
  install_project SPIRV-Tools -DSPIRV-Headers_SOURCE_DIR="$SRC/SPIRV-Headers" \
    -DSPIRV_SKIP_TESTS=ON -DSPIRV_WERROR=OFF
  install_project glslang -DENABLE_OPT=OFF -DENABLE_HLSL=ON -DGLSLANG_TESTS=OFF \
    -DBUILD_EXTERNAL=OFF -DENABLE_GLSLANG_BINARIES=OFF
}

# Coverage of wringer's own code would fill the corpus with cases that tell nothing about the tools.
own_flags() { echo "${1//-fsanitize=fuzzer-no-link/}"; }

build_targets() {
  local c_flags static_libraries=() name
  read -r -a c_flags <<<"$(own_flags "$CFLAGS")"
  # MemorySanitizer needs every library that runs to be instrumented.
  "$CC" "${c_flags[@]}" -c "$SRC/protobuf-c/protobuf-c/protobuf-c.c" -o "$WORK/protobuf-c.o"
  "$CC" "${c_flags[@]}" -c "$SRC/cJSON/cJSON.c" -o "$WORK/cJSON.o"
  ar rcs "$WORK/libruntime.a" "$WORK/protobuf-c.o" "$WORK/cJSON.o"
  # Only a campaign calls these, but the runner's image could not load them as shared libraries.
  for name in dw elf z lzma bz2 zstd; do
    name=$("$CC" -print-file-name="lib$name.a")
    [ ! -f "$name" ] || static_libraries+=("$name")
  done
  cmake -G Ninja -S "$project" -B "$build" -DCMAKE_BUILD_TYPE=Fuzz -DWRINGER_TESTS=OFF \
    -DCMAKE_C_FLAGS="${c_flags[*]}" -DCMAKE_CXX_FLAGS="$(own_flags "$CXXFLAGS")" \
    -DCMAKE_EXE_LINKER_FLAGS="-Wl,--as-needed ${LDFLAGS:-}" -DCMAKE_PREFIX_PATH="$prefix" \
    -DWRINGER_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" -Dprotobuf_c_INCLUDE_DIR="$SRC/protobuf-c" \
    -Dprotobuf-c_LIBRARY="$WORK/libruntime.a" -Dcjson_LIBRARY="$WORK/libruntime.a" \
    -Ddw_LIBRARY="$(IFS=';' && echo "${static_libraries[*]}")"
  cmake --build "$build" --target wringer-fuzz dictionaries
}

# Bytes that are no case are the generator's choices, so any bytes are a seed for any target.
make_seeds() {
  local seeds=$1 number file
  mkdir -p "$seeds"
  for number in {1..12}; do
    echo "$number" | sha512sum >"$seeds/choices-$number"
  done
  for file in "$project"/corpus/spirv/*.spvasm; do
    "$prefix/bin/spirv-as" --target-env spv1.3 "$file" -o "$seeds/$(basename "$file" .spvasm).spv"
  done
}

ship_target() {
  local name=$1 seeds=$WORK/passing-seeds log failed
  local target=$OUT/wringer-fuzz-$name
  ln -f "$build/wringer-fuzz" "$target" 2>/dev/null || cp "$build/wringer-fuzz" "$target"
  printf '[libfuzzer]\nmax_len = 65536\nlen_control = 0\nentropic = 0\n' >"$target.options"
  case $name in
  assembler) cp "$build/share/dictionaries/assembly.dict" "$target.dict" ;;
  flags) ;;
  *) cp "$build/share/dictionaries/binary.dict" "$target.dict" ;;
  esac
  rm -rf "$seeds" "${target}_seed_corpus.zip"
  cp -r "$WORK/seeds" "$seeds"
  # A seed that shows a bug would fail the build check.
  until log=$("$target" -timeout=25 -artifact_prefix="$WORK/" "$seeds"/* 2>&1); do
    failed=$(sed -n 's/^Running: //p' <<<"$log" | tail -n 1)
    [ -f "$failed" ] || { echo "$target does not start: $log" >&2 && exit 1; }
    rm "$failed"
  done
  zip -qj "${target}_seed_corpus.zip" "$seeds"/*
}

[ -n "${WRINGER_PREFIX:-}" ] || build_toolchain
build_targets
make_seeds "$WORK/seeds"
cp "$project/oss-fuzz/wringer.suppressions" "$OUT"
for link in "$build"/wringer-fuzz-*; do
  # glslang's HLSL front end is deprecated, and takes no more bug reports.
  [[ $link == *-hlsl ]] || ship_target "${link##*/wringer-fuzz-}"
done
