name: Stand-in for actions/cache/restore
description: Unpacks $STORE/cache/KEY, if it is there.
inputs: {path: {description: The folder.}, key: {description: Its name.}}
outputs: {cache-hit: {description: Whether it was there., value: "${{ steps.restore.outputs.hit }}"}}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env: {FOLDER: "${{ inputs.path }}", KEY: "${{ inputs.key }}"}
      run: |
        if [ -d "$STORE/cache/$KEY" ]; then
          cp -R "$STORE/cache/$KEY" "$FOLDER"
          echo hit=true >>"$GITHUB_OUTPUT"
        fi
