#!/usr/bin/env bash
# Gets what build.sh needs, while the builder's image is made.
set -euo pipefail
apt-get update
apt-get install -y --no-install-recommends libbz2-dev libcjson-dev libdw-dev liblzma-dev \
  libzstd-dev ninja-build protobuf-c-compiler zip zlib1g-dev
cd "$SRC"
# A workflow in SPIRV-Tools brings its own checkout.
for name in SPIRV-Tools SPIRV-Headers; do
  [ -d "$name" ] || git clone --depth 1 "https://github.com/KhronosGroup/$name"
done
git clone --depth 1 --branch v1.5.1 https://github.com/protobuf-c/protobuf-c
git clone --depth 1 --branch v1.7.18 https://github.com/DaveGamble/cJSON
git clone --depth 1 --branch release-76-1 --filter=blob:none --sparse \
  https://github.com/unicode-org/icu
git -C icu sparse-checkout set icu4c/source/{common,stubdata}
