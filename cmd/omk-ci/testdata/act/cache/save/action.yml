name: Stand-in for actions/cache/save
description: Keeps a folder as $STORE/cache/KEY, and fails if that key is taken.
inputs: {path: {description: The folder.}, key: {description: Its name.}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", KEY: "${{ inputs.key }}"}
      run: |
        mkdir -p "$STORE/cache"
        mkdir "$STORE/cache/$KEY"
        cp -R "$FOLDER/." "$STORE/cache/$KEY"
