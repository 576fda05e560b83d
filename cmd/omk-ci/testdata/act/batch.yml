on: workflow_dispatch
jobs:
  batch:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/omk-ci@REF
        with: {command: batch, suite: suite.yaml, out: shard-1, shard: 1/2, comment-on: 9}
      - uses: OWNER/omk-ci@REF
        id: shard
        with: {command: batch, suite: suite.yaml, out: shard-2, shard: 2/2, comment-on: 9}
      - uses: OWNER/omk-ci@REF
        id: merge
        with: {command: batch merge, shards: shard-*, out: merged, comment-on: 9}
      - if: always()
        run: echo "shard ${{ steps.shard.outputs.verdict }}, merge ${{ steps.merge.outputs.verdict }}"
