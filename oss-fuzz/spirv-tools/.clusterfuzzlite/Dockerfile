FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN git clone --depth 1 REPOSITORY_ADDRESS $SRC/wringer
COPY . $SRC/SPIRV-Tools
RUN $SRC/wringer/oss-fuzz/fetch.sh && cp $SRC/wringer/oss-fuzz/build.sh $SRC/
WORKDIR $SRC/SPIRV-Tools
