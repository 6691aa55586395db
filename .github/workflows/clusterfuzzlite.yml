name: ClusterFuzzLite
on:
  pull_request:
  push:
    branches: [main]
permissions: read-all
jobs:
  fuzz:
    runs-on: ubuntu-24.04
    steps:
      # The actions clone for themselves, but read base_os_version from this checkout.
      - uses: actions/checkout@v6
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: address
          github-token: ${{ secrets.GITHUB_TOKEN }}
          # With main's build to compare, only a crash that is new fails a pull request.
          upload-build: ${{ github.event_name == 'push' }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        if: github.event_name == 'pull_request'
        with:
          mode: code-change
          sanitizer: address
          fuzz-seconds: 600
          github-token: ${{ secrets.GITHUB_TOKEN }}
