# Runs a suite in four shards every night, and compares the result with the last night that passed.
name: omk-ci nightly

on:
  schedule: [{cron: "17 2 * * *"}]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # mined cases start from old commits
          persist-credentials: false

      - uses: OWNER/omk-ci@REF # PLACEHOLDER: the repository that holds omk-ci, and a commit or tag of it
        with:
          command: batch
          suite: benchmark/suite.yaml
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          out: ${{ runner.temp }}/shard
          archive: thin
          api-key: ${{ secrets.KIMI_API_KEY }}
          artifact-name: shard-${{ matrix.shard }}

  merge:
    needs: shard
    if: ${{ !cancelled() }} # the merge names a shard that is missing or unfinished
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards

      # The first night has none. GitHub drops a cache that goes unused for seven days.
      - uses: actions/cache/restore@v4
        id: baseline
        with:
          path: baseline.json
          key: omk-ci-baseline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: omk-ci-baseline-

      - uses: OWNER/omk-ci@REF # PLACEHOLDER, as above
        with:
          command: batch merge
          shards: shards/*
          out: merged
          baseline: ${{ steps.baseline.outputs.cache-matched-key && 'baseline.json' || '' }}

      # Only after a pass: a night that was worse must not become the standard.
      - run: cp merged/results.json baseline.json
      - uses: actions/cache/save@v4
        with:
          path: baseline.json
          key: ${{ steps.baseline.outputs.cache-primary-key }}
