# Runs wringer's fuzz targets on SPIRV-Tools: briefly for each pull request, and for an hour a night.
name: wringer
on:
  pull_request:
    paths: ["source/**", "include/**"]
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"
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
      - name: Fuzz the change
        if: github.event_name == 'pull_request'
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: code-change
          sanitizer: address
          fuzz-seconds: 900
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - name: Fuzz main
        if: github.event_name == 'schedule'
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: batch
          sanitizer: address
          fuzz-seconds: 3600
          github-token: ${{ secrets.GITHUB_TOKEN }}
  prune:
    if: github.event_name == 'schedule' && !cancelled()
    needs: fuzz
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: address
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: prune
          sanitizer: address
          fuzz-seconds: 1800
          github-token: ${{ secrets.GITHUB_TOKEN }}
