FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN git clone --depth 1 REPOSITORY_ADDRESS wringer
RUN wringer/oss-fuzz/fetch.sh
COPY build.sh $SRC/
WORKDIR $SRC/wringer
