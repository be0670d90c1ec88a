# Builds a profile-guided wheel and binary for each system, tries both, and keeps them as artifacts. It publishes nothing.
name: Wheels and binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs where the C library is at least as new as the builder's.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup update stable && pip install maturin
      - run: .ci/profile-guided wheel
      - run: .ci/profile-guided binary
      - name: Check that both give the same bytes
        run: |
          pip install target/profile-guided/dist/*.whl
          python -m skirmish sim assets/scenarios/party.ron --format json > wheel.json
          target/profile-guided/dist/skirmish sim assets/scenarios/party.ron --format json > binary.json
          cmp wheel.json binary.json
      - uses: actions/upload-artifact@v4
        with:
          name: skirmish-${{ matrix.os }}
          path: target/profile-guided/dist
