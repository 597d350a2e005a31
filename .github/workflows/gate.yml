# Fails on any finding that the baseline lacks.
# To gate your own Python, copy this file, set the three variables, and build it before the last two steps.
name: Gate

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  FRAMEDIFF: . # What pip installs. In another repository: git+URL@COMMIT
  SUBJECT: engine # A command that runs a Python file, such as target/release/mypython
  BASELINE: .github/framediff.toml

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14.8"
      - name: Install framediff
        env:
          RUSTUP_TOOLCHAIN: "1.95.0"
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          pip install "$FRAMEDIFF"
      - name: Check
        run: |
          framediff check --subject "$SUBJECT" --baseline "$BASELINE" --out results || status=$?
          [ ! -f results/summary.md ] || cat results/summary.md >>"$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate-report
          path: results
