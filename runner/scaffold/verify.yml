# Judges every pull request by the gates of the base branch's omk.yaml. It needs no key.
name: omk-ci

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]

permissions:
  contents: read
  pull-requests: write # for the comment

concurrency:
  group: omk-ci-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the trial merge and its base
          persist-credentials: false

      # Set up the project's toolchain here, if the runner's own will not do.

      - uses: OWNER/omk-ci@REF # PLACEHOLDER: the repository that holds omk-ci, and a commit or tag of it
        with:
          command: verify
          # A maintainer adds this label to let the pull request change protected files. Only the run that
          # the label starts counts it, so it approves no later push.
          may-change: ${{ github.event.label.name == 'omk-may-change' && '**' || '' }}
