# A campaign in shards, with one merged report. It fails on any finding that the baseline lacks.
# To fuzz your own Python, copy this file, set the variables, and build it in the `shard` job.
name: Nightly campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  FRAMEDIFF: . # What pip builds. In another repository: git+URL@COMMIT
  SUBJECT: engine # A command that runs a Python file, such as target/release/mypython
  BASELINE: .github/framediff.toml
  PYTHON: "3.14.8"
  TIME: 1h

jobs:
  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON }}
      - name: Build framediff
        env:
          RUSTUP_TOOLCHAIN: "1.95.0"
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          pip wheel --wheel-dir wheels "$FRAMEDIFF"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: wheels

  shard:
    needs: wheel
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON }}
      - uses: actions/download-artifact@v5
        with:
          name: wheel
          path: wheels
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          OUT: shards/${{ matrix.shard }}
        # Exit code 1 means findings, which the merged report judges.
        run: |
          pip install wheels/*.whl
          framediff fuzz --subject "$SUBJECT" --baseline "$BASELINE" --time "$TIME" \
            --seed "$GITHUB_RUN_ID" --shard "$SHARD" --out "$OUT" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ always() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  report:
    needs: [wheel, shard]
    if: ${{ !cancelled() && needs.wheel.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON }}
      - uses: actions/download-artifact@v5
        with:
          name: wheel
          path: wheels
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - name: Merge
        run: |
          pip install wheels/*.whl
          framediff report shards --baseline "$BASELINE" --out merged || status=$?
          [ ! -f merged/summary.md ] || cat merged/summary.md >>"$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightly-report
          path: merged
