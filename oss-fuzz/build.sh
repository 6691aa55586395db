#!/usr/bin/env bash
# Builds the fuzz targets for OSS-Fuzz and ClusterFuzzLite. WRINGER_PREFIX may name a SPIRV-Tools
# that was built before with the same sanitizer and libstdc++. The system's ICU is then linked.
set -euo pipefail
project=$SRC/wringer
# AFL++ gets libFuzzer's counters in the place of its own instrumentation: see guards.h.
if [ "$FUZZING_ENGINE" = afl ]; then
  LIB_FUZZING_ENGINE+=";$SRC/aflplusplus/afl-compiler-rt.o"
  export CC=clang CXX=clang++ CFLAGS+=" -fsanitize=fuzzer-no-link" \
    CXXFLAGS+=" -fsanitize=fuzzer-no-link"
fi
# $WORK is kept between builds, and CMake would keep the first one's compiler and flags.
setup=$("$CXX" --version | cat - <(echo "$CC $CFLAGS $CXXFLAGS") | sha256sum)
objects=$WORK/$SANITIZER-${setup:0:8}
build=$objects/wringer
seeds=$objects/seeds
prefix=${WRINGER_PREFIX:-$objects/prefix}
mkdir -p "$objects"

install_spirv_tools() {
  local tools=$objects/SPIRV-Tools rtti=OFF flags=$CXXFLAGS
  # UBSan's vptr check does not compile without it.
  [ "$SANITIZER" != undefined ] || rtti=ON
  # Tracing slows the optimiser several times over, and only libFuzzer's own mutations use it.
  [[ $flags != *fuzzer-no-link* ]] || flags+=" -fno-sanitize-coverage=trace-cmp,indirect-calls"
  # No build type that CMake knows, so that assertions stay on.
  cmake -G Ninja -S "$SRC/SPIRV-Tools" -B "$tools" -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_CXX_FLAGS="$flags" -DENABLE_RTTI="$rtti" -DSPIRV_SKIP_TESTS=ON -DSPIRV_WERROR=OFF \
    -DSPIRV-Headers_SOURCE_DIR="$SRC/SPIRV-Headers" \
    -DCMAKE_PROJECT_INCLUDE="$project/cmake/PrecompileSpirvTools.cmake"
  cmake --build "$tools" --target SPIRV-Tools-link spirv-as
  mkdir -p "$prefix"/{bin,include,lib}
  cp -p "$tools/tools/spirv-as" "$prefix/bin"
  cp -p "$tools"/source/{,opt/,link/}libSPIRV-Tools*.a "$prefix/lib"
  cp -rp "$SRC/SPIRV-Tools/include/spirv-tools" "$SRC/SPIRV-Headers/include/spirv" "$prefix/include"
}

# Coverage of wringer's own code would fill the corpus with cases that tell nothing about the tools.
# Its hashes wrap round on purpose, and protobuf-c calls functions through pointers of other types.
own_flags() {
  echo "${1//-fsanitize=fuzzer-no-link/} -fno-sanitize=function,vptr,unsigned-integer-overflow"
}

# Distributions have no static archive of these two, and the runner's image has no shared one.
build_library() {
  local name=$1 source=$2 flags
  read -r -a flags <<<"$(own_flags "$CFLAGS")"
  [ ! "$objects/lib$name.a" -nt "$source" ] || return 0
  "$CC" "${flags[@]}" -c "$source" -o "$objects/$name.o"
  ar rcs "$objects/lib$name.a" "$objects/$name.o"
}

# The system's ICU needs libstdc++. wringer only converts between Unicode's own encodings, which
# takes little of ICU's code and none of its 30 MB of data.
install_icu() {
  local source=$SRC/icu/icu4c/source flags
  [ ! -f "$prefix/lib/libicuuc.a" ] || return 0
  read -r -a flags <<<"$(own_flags "$CXXFLAGS")"
  flags+=(-DUCONFIG_NO_{NORMALIZATION,BREAK_ITERATION,SERVICE,LEGACY_CONVERSION}"=1")
  mkdir -p "$objects/icu"
  printf '%s\0' "$source"/{common,stubdata}/*.cpp | env -C "$objects/icu" xargs -0 -n 8 -P "$(nproc)" \
    "$CXX" "${flags[@]}" -O0 -std=c++17 -w -DU_COMMON_IMPLEMENTATION -I "$source/common" -c
  cp -rp "$source/common/unicode" "$prefix/include"
  ar rcs "$prefix/lib/libicuuc.a" "$objects"/icu/*.o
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
  # The link needs the runtime of every check that the tools have, so it gets their flags.
  cmake -G Ninja -S "$project" -B "$build" -DCMAKE_BUILD_TYPE=Fuzz -DWRINGER_TESTS=OFF \
    -DCMAKE_C_FLAGS="$(own_flags "$CFLAGS")" -DCMAKE_CXX_FLAGS="$(own_flags "$CXXFLAGS")" \
    -DCMAKE_EXE_LINKER_FLAGS="$CXXFLAGS -Wl,--as-needed ${LDFLAGS:-}" -DCMAKE_PREFIX_PATH="$prefix" \
    -DWRINGER_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" -Dprotobuf_c_INCLUDE_DIR="$SRC/protobuf-c" \
    -Dprotobuf-c_LIBRARY="$objects/libprotobuf-c.a" -Dcjson_LIBRARY="$objects/libcjson.a" \
    -Dicuuc_LIBRARY="$icu" -Ddw_LIBRARY="$(IFS=';' && echo "${static_libraries[*]}")"
  cmake --build "$build" --target wringer-fuzz wringer-replay-records dictionaries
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
    file=$(basename "$file" .spvasm)
    "$prefix/bin/spirv-as" --target-env spv1.3 "$project/corpus/spirv/$file.spvasm" \
      -o "$seeds/$file.spv" || echo "Left out $file.spvasm: it does not assemble" >&2
  done
}

# With no suppressions beside it, the program stops at once at any bug, a leak too. It takes files
# alike under every engine.
passes() {
  WRINGER_TARGET=$1 timeout $((25 * $#)) env -C "$objects" "$build/wringer-fuzz" "${@:2}" \
    >"$objects/seeds.log" 2>&1
}

# A seed that shows a bug would stop every run at its start, so halving finds it and leaves it out.
zip_passing_seeds() {
  local name=$1 half=$((($# - 1) / 2))
  shift
  if passes "$name" "$@"; then
    zip -qj "$OUT/wringer-fuzz-${name}_seed_corpus.zip" "$@"
  elif [ $# -eq 1 ]; then
    echo "Left out ${1##*/} for $name: it shows a bug" >&2
  else
    zip_passing_seeds "$name" "${@:1:half}"
    zip_passing_seeds "$name" "${@:half+1}"
  fi
}

ship_target() {
  local name=$1 target=$OUT/wringer-fuzz-$1
  ln -f "$build/wringer-fuzz" "$target" 2>/dev/null || cp "$build/wringer-fuzz" "$target"
  cp "$project/oss-fuzz/target.options" "$target.options"
  case $name in
  assembler) cp "$build/share/dictionaries/assembly.dict" "$target.dict" ;;
  flags) ;;
  *) cp "$build/share/dictionaries/binary.dict" "$target.dict" ;;
  esac
  echo >"$objects/no-case"
  if ! passes "$name" "$objects/no-case"; then
    echo "$name does not start:" | cat - "$objects/seeds.log" >&2
    exit 1
  fi
  rm -f "${target}_seed_corpus.zip"
  zip_passing_seeds "$name" "$seeds"/*
}

if [ -z "${WRINGER_PREFIX:-}" ]; then
  install_spirv_tools
  install_icu
fi
build_targets
# A coverage build would leave profiles wherever these run. Reports that nobody reads need no names.
export LLVM_PROFILE_FILE=$objects/unused.profraw ASAN_OPTIONS=${ASAN_OPTIONS:-}:symbolize=0
cp "$project/oss-fuzz/wringer.suppressions" "$OUT"
"$build/wringer-replay-records" "$project/tests/findings" "$OUT"
make_seeds
for link in "$build"/wringer-fuzz-*; do
  # glslang's HLSL front end is deprecated, and takes no more bug reports.
  [[ $link == *-hlsl ]] || ship_target "${link##*/wringer-fuzz-}"
done
