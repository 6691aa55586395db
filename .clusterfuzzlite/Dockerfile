FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY oss-fuzz/fetch.sh $SRC/
RUN $SRC/fetch.sh
COPY . $SRC/wringer
COPY oss-fuzz/build.sh $SRC/
WORKDIR $SRC/wringer
