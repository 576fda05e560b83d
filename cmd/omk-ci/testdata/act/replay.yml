on: workflow_dispatch
jobs:
  replay:
    runs-on: ubuntu-latest
    steps:
      - id: omk
        uses: OWNER/omk-ci@REF
        with: {command: replay, run: "${{ github.event.inputs.archive }}"}
      - if: always()
        env: {VERDICT: "${{ steps.omk.outputs.verdict }}", REPRODUCED: "${{ steps.omk.outputs.reproduced }}"}
        run: echo "verdict $VERDICT, reproduced $REPRODUCED"
