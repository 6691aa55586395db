FROM gcr.io/oss-fuzz-base/base-builder
COPY oss-fuzz/fetch.sh $SRC/
RUN $SRC/fetch.sh
COPY . $SRC/wringer
COPY oss-fuzz/build.sh $SRC/
WORKDIR $SRC/wringer
