#!/usr/bin/env bash
# Builds the fuzz targets for OSS-Fuzz and ClusterFuzzLite. WRINGER_PREFIX may name a SPIRV-Tools
# and glslang that were built before with the same sanitizer. If it has no ICU, the system's static
# one is linked, which does not do for MemorySanitizer.
set -euo pipefail
project=$SRC/wringer
build=$WORK/wringer
seeds=$WORK/seeds
prefix=${WRINGER_PREFIX:-$WORK/prefix}

install_project() {
  local name=$1 rtti=OFF
  shift
  # UBSan's vptr check does not compile without it.
  [ "$SANITIZER" != undefined ] || rtti=ON
  # No build type, so that assertions stay on.
  cmake -G Ninja -S "$SRC/$name" -B "$WORK/$name" -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DENABLE_RTTI="$rtti" "$@"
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
# Its hashes wrap round on purpose, and protobuf-c calls functions through pointers of other types.
own_flags() {
  echo "${1//-fsanitize=fuzzer-no-link/} -fno-sanitize=function,vptr,unsigned-integer-overflow"
}

# MemorySanitizer needs every library that runs to be instrumented.
build_library() {
  local name=$1 source=$2 flags
  read -r -a flags <<<"$(own_flags "$CFLAGS")"
  "$CC" "${flags[@]}" -c "$source" -o "$WORK/$name.o"
  ar rcs "$WORK/lib$name.a" "$WORK/$name.o"
}

# The converters between Unicode's own encodings need none of ICU's 30 MB of data.
install_icu() {
  local source=$SRC/icu/icu4c/source flags
  read -r -a flags <<<"$(own_flags "$CXXFLAGS")"
  mkdir -p "$WORK/icu" "$prefix"/{include,lib}
  printf '%s\0' "$source"/{common,stubdata}/*.cpp | env -C "$WORK/icu" xargs -0 -n 8 -P "$(nproc)" \
    "$CXX" "${flags[@]}" -std=c++17 -w -DU_COMMON_IMPLEMENTATION -I "$source/common" -c
  ar rcs "$prefix/lib/libicuuc.a" "$WORK"/icu/*.o
  cp -r "$source/common/unicode" "$prefix/include"
}

build_targets() {
  local static_libraries=() name icu=$prefix/lib/libicuuc.a
  [ -f "$icu" ] || icu="$("$CC" -print-file-name=libicuuc.a);$("$CC" -print-file-name=libicudata.a)"
  build_library protobuf-c "$SRC/protobuf-c/protobuf-c/protobuf-c.c"
  build_library cjson "$SRC/cJSON/cJSON.c"
  # These name a crash's frames, and the runner's image lacks their shared libraries.
  for name in dw elf z lzma bz2 zstd; do
    name=$("$CC" -print-file-name="lib$name.a")
    [ ! -f "$name" ] || static_libraries+=("$name")
  done
  cmake -G Ninja -S "$project" -B "$build" -DCMAKE_BUILD_TYPE=Fuzz -DWRINGER_TESTS=OFF \
    -DCMAKE_C_FLAGS="$(own_flags "$CFLAGS")" -DCMAKE_CXX_FLAGS="$(own_flags "$CXXFLAGS")" \
    -DCMAKE_EXE_LINKER_FLAGS="-Wl,--as-needed ${LDFLAGS:-}" -DCMAKE_PREFIX_PATH="$prefix" \
    -DWRINGER_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" -Dprotobuf_c_INCLUDE_DIR="$SRC/protobuf-c" \
    -Dprotobuf-c_LIBRARY="$WORK/libprotobuf-c.a" -Dcjson_LIBRARY="$WORK/libcjson.a" \
    -Dicuuc_LIBRARY="$icu" -Ddw_LIBRARY="$(IFS=';' && echo "${static_libraries[*]}")"
  cmake --build "$build" --target wringer-fuzz dictionaries
}

# Bytes that are no case are the generator's choices, so any bytes are a seed for any target.
make_seeds() {
  local number file
  rm -rf "$seeds"
  mkdir -p "$seeds"
  for number in {1..6}; do
    echo "$number" | sha512sum >"$seeds/choices-$number"
  done
  for file in "$project"/corpus/spirv/*.spvasm; do
    "$prefix/bin/spirv-as" --target-env spv1.3 "$file" -o "$seeds/$(basename "$file" .spvasm).spv"
  done
}

# A seed that shows a bug would stop every run at its start, so it is left out.
zip_passing_seeds() {
  local target=$1 log
  if ! log=$(WRINGER_RECORD=$WORK/recorded "$target" -artifact_prefix="$WORK/" "$seeds"/* 2>&1); then
    echo "$target fails on a seed: $log" >&2
    exit 1
  fi
  rm -f "${target}_seed_corpus.zip"
  awk '/^Running: / { seed = substr($0, 10) }
       /^Recorded: / { print "Left out " seed ": " substr($0, 11) >"/dev/stderr"; seed = "" }
       /^Executed / && seed { print seed }' <<<"$log" | zip -qj "${target}_seed_corpus.zip" -@
}

ship_target() {
  local name=$1 target=$OUT/wringer-fuzz-$1
  ln -f "$build/wringer-fuzz" "$target" 2>/dev/null || cp "$build/wringer-fuzz" "$target"
  printf '[libfuzzer]\nmax_len = 65536\nlen_control = 0\nentropic = 0\n' >"$target.options"
  case $name in
  assembler) cp "$build/share/dictionaries/assembly.dict" "$target.dict" ;;
  flags) ;;
  *) cp "$build/share/dictionaries/binary.dict" "$target.dict" ;;
  esac
  zip_passing_seeds "$target"
}

if [ -z "${WRINGER_PREFIX:-}" ]; then
  build_toolchain
  install_icu
fi
build_targets
make_seeds
cp "$project/oss-fuzz/wringer.suppressions" "$OUT"
for link in "$build"/wringer-fuzz-*; do
  # glslang's HLSL front end is deprecated, and takes no more bug reports.
  [[ $link == *-hlsl ]] || ship_target "${link##*/wringer-fuzz-}"
done
