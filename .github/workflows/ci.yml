name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: debian:12
      # Some tests mount a tiny disk in a namespace of their own.
      options: --privileged --init
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git curl bzip2 ca-certificates openjdk-17-jdk maven
      - uses: actions/checkout@v4
        with:
          path: sieve
      # The public test data is not part of the project. See docs/testing.md.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.TEST_DATA_REPOSITORY }}
          path: shared
      - uses: mamba-org/setup-micromamba@v2
      - run: sieve/.ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            sieve/sieve-cli/target/sieve-*.tar.gz
            sieve/sieve-cli/target/sieve-*.zip
