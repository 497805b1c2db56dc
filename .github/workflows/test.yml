# Runs the checks and tests on each system. The window and browser tests run on Linux only.
# This file has been linted with actionlint, and has not yet run on GitHub.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      CARGO_INCREMENTAL: "0"
      FATHOM_PYTHON: python
    steps:
      # Tests compare files byte for byte, so Windows must not change their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: ui/package-lock.json
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update
      - uses: Swatinem/rust-cache@v2
        with:
          cache-on-failure: true

      - name: Every check and test
        if: runner.os == 'Linux'
        run: scripts/test

      - name: UI tests
        if: runner.os != 'Linux'
        run: |
          npm --prefix ui ci --include=dev --no-audit --no-fund
          npm --prefix ui test
          npm --prefix ui run build
      - name: Rust tests
        if: runner.os != 'Linux'
        run: cargo test --workspace --locked --no-fail-fast
