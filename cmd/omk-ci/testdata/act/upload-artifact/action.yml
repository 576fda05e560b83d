name: Stand-in for actions/upload-artifact
description: Keeps a folder as $STORE/artifacts/NAME. As on GitHub, a name works once, and hidden folders only on request.
inputs:
  name: {description: Its name.}
  path: {description: The folder.}
  include-hidden-files: {description: Must be true.}
  if-no-files-found: {description: Not read.}
outputs: {artifact-url: {description: Its address., value: "${{ github.server_url }}/artifacts/${{ inputs.name }}"}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", NAME: "${{ inputs.name }}", HIDDEN: "${{ inputs.include-hidden-files }}"}
      run: |
        [ "$HIDDEN" = true ]
        mkdir -p "$STORE/artifacts"
        mkdir "$STORE/artifacts/$NAME"
        cp -R "$FOLDER/." "$STORE/artifacts/$NAME"
