FROM gcr.io/oss-fuzz-base/base-builder
RUN git clone --depth 1 REPOSITORY_ADDRESS wringer
RUN wringer/oss-fuzz/fetch.sh
COPY build.sh $SRC/
WORKDIR $SRC/wringer
