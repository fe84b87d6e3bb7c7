# For .github/workflows/ in a repository of kernels that has tensim as a submodule.
name: Kernels
on: [push, pull_request]

permissions:
  contents: read

env:
  SUITE: tests
  BASELINE: tests/baseline.yaml
  TENSIM_SOURCE: third_party/tensim

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          submodules: true
      - id: source
        run: echo "commit=$(git -C "$TENSIM_SOURCE" -c safe.directory='*' rev-parse HEAD)" >> "$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache@v4
        with:
          path: package
          key: tensim-${{ steps.source.outputs.commit }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          "$TENSIM_SOURCE/scripts/install-packages" @build dpkg-dev file
          cmake -S "$TENSIM_SOURCE" -B tensim-build -G Ninja -DTENSIM_BUILD_TESTS=OFF
          cmake --build tensim-build
          (cd tensim-build && cpack)
          mkdir package && cp tensim-build/*.deb package/
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: package

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: apt-get update && apt-get install -y ./*.deb
      - run: tensim regress "$SUITE" --shard "$SHARD/$SHARDS" --summary "tensim-results/shard-$SHARD.json"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.shard }}
          path: tensim-results

  # Also after a shard has failed or died: the merge is what notices a missing one.
  merge:
    needs: [build, shard]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: tensim-results
          merge-multiple: true
      - run: apt-get update && apt-get install -y ./*.deb
      - run: >
          tensim regress --merge tensim-results/shard-*.json --baseline "$BASELINE" --strict
          --junit junit.xml --summary summary.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            junit.xml
            summary.json
