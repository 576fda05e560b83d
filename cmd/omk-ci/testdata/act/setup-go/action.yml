name: Stand-in for actions/setup-go
description: Fails, for the test's machine has a Go, which the action must not replace.
runs:
  using: composite
  steps: [{shell: bash, run: "false"}]
