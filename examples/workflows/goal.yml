# Runs a goal that is typed into the Actions tab, and opens a pull request if it passes.
name: omk-ci goal

on:
  workflow_dispatch:
    inputs:
      goal:
        description: What should change?
        required: true

permissions:
  contents: write # to push the result
  pull-requests: write

jobs:
  goal:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: OWNER/omk-ci@REF # PLACEHOLDER: the repository that holds omk-ci, and a commit or tag of it
        with:
          goal: ${{ inputs.goal }}
          api-key: ${{ secrets.KIMI_API_KEY }}
          pr: true
          pr-branch: omk/pr/goal-${{ github.run_number }}
