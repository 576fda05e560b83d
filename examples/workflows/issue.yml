# Turns an issue into a pull request when a maintainer labels it "omk", and answers on the issue.
# The issue's text becomes the goal, so read it before you add the label.
name: omk-ci issue

on:
  issues:
    types: [labeled]

permissions:
  contents: write # to push the result
  pull-requests: write
  issues: write # for the comment

jobs:
  issue:
    if: github.event.label.name == 'omk'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    concurrency: omk-ci-issue-${{ github.event.issue.number }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      # From the event, which holds the text as it was when the label was added.
      - name: Write the goal
        run: jq -r '.issue | .title, "", .body // ""' "$GITHUB_EVENT_PATH" >"$RUNNER_TEMP/goal.md"

      - uses: OWNER/omk-ci@REF # PLACEHOLDER: the repository that holds omk-ci, and a commit or tag of it
        with:
          goal-file: ${{ runner.temp }}/goal.md
          api-key: ${{ secrets.KIMI_API_KEY }}
          comment-on: ${{ github.event.issue.number }}
          pr: true
          pr-branch: omk/pr/issue-${{ github.event.issue.number }}
          pr-closes: ${{ github.event.issue.number }}
