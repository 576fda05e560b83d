name: omk-ci
description: Runs coding agents, or judges a pull request, by evidence gates that anyone can prove again offline.
branding: {icon: check-circle, color: green}

inputs:
  command:
    description: run, verify, replay, batch or batch merge.
    default: run
  api-key:
    description: The key of Kimi's API, from a secret. With none, only command workers can run.
  working-directory:
    description: A folder of the checkout. Other paths start from it.
    default: .

  # Each of these is the flag of the same name.
  spec:
    description: A YAML or JSON spec, a Markdown task list, or a folder that holds one. With no goal either, omk.yaml.
  goal:
    description: What should change.
  goal-file:
    description: A file that holds the goal, for one that is long or should stay out of the log.
  resume:
    description: The archive of a run to go on with.
  gate:
    description: Final gates, one command a line.
  setup:
    description: Commands that prepare a worktree, one a line.
  may-change:
    description: Protected files and old tests that may change, one glob a line.
  base:
    description: The commit to start from, or for verify to compare with.
  jobs:
    description: How many tasks or gates run at once.
  run-id:
    description: The name of the run's folder and branches.
  agent-command:
    description: A shell command to use as the worker.
  model:
    description: Kimi's model.
  model-script:
    description: Answer Kimi from this file instead of a model.
  sandbox:
    description: require, auto or off.
  archive:
    description: full, thin or none.
  dirty:
    description: true includes what earlier steps have changed or added.
  allow-empty:
    description: true lets tasks and the run pass with no change.
  no-review:
    description: true leaves out the review that ends a goal or list.
  no-modes:
    description: true lets no keyword add a mode or start a workflow.

  run:
    description: For replay, the path of the archive.
  digest:
    description: For replay, refuse any run but the one with this digest.
  agents:
    description: For replay, true also runs Kimi again on the recorded replies.

  suite:
    description: For batch, the suite.
  out:
    description: For batch and batch merge, the folder of the results. A merge with none is not uploaded.
  trials:
    description: For batch, how often to try each case.
  shard:
    description: For batch, the part of the trials to run, as I/N.
  baseline:
    description: For batch and batch merge, an earlier results.json. Doing worse than it fails.
  shards:
    description: For batch merge, the shards' folders, one path or glob a line.

  upload:
    description: false keeps the archive and reports from being uploaded, as GitHub Enterprise Server needs.
    default: "true"
  artifact-name:
    description: The name of the upload. If empty, omk-ci- and the run id.
  github-token:
    description: Posts the comment and the pull request. No other step gets it.
    default: ${{ github.token }}
  comment:
    description: false leaves out the comment on the event's pull request.
    default: "true"
  comment-on:
    description: The number of another pull request or an issue to comment on.
  comment-key:
    description: Jobs with the same key and spec name share one comment. If empty, the workflow, job and matrix leg.
  comment-author:
    description: The login of github-token, if it is a GitHub App's.
  pr:
    description: true pushes a passing result, and opens or updates its pull request.
    default: "false"
  pr-branch:
    description: The branch to push. If empty, omk/pr/ and the spec's name.
  pr-base:
    description: The branch to merge into. If empty, the one that is checked out.
  pr-title:
    description: The title. If empty, the goal's first line.
  pr-closes:
    description: The number of an issue that merging closes.

outputs:
  verdict:
    description: pass, fail, error or cancelled, or undecided for a shard. Empty if the input was refused.
    value: ${{ steps.run.outputs.verdict }}
  class:
    description: The kind of cause behind a red verdict.
    value: ${{ steps.run.outputs.class }}
  run-id:
    description: The id of the run.
    value: ${{ steps.run.outputs.run-id }}
  branch:
    description: The local branch with the result, or with what passed of a red run.
    value: ${{ steps.run.outputs.branch }}
  commit:
    description: The commit of that branch, or the one that was verified.
    value: ${{ steps.run.outputs.commit }}
  digest:
    description: The digest that a replay can demand.
    value: ${{ steps.run.outputs.digest }}
  dir:
    description: The run's folder.
    value: ${{ steps.run.outputs.dir }}
  archive:
    description: The path of the archive.
    value: ${{ steps.run.outputs.archive }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.run.outputs.junit }}
  results:
    description: For a batch, the path of results.json.
    value: ${{ steps.run.outputs.results }}
  reproduced:
    description: For replay, whether the proof came out as recorded.
    value: ${{ steps.run.outputs.reproduced }}
  artifact-url:
    description: Where the archive and reports were uploaded.
    value: ${{ steps.upload.outputs.artifact-url }}
  comment-url:
    description: The comment.
    value: ${{ steps.comment.outputs.comment-url }}
  pr-url:
    description: The pull request.
    value: ${{ steps.pr.outputs.pr-url }}
  program:
    description: The path of omk-ci, for later steps.
    value: ${{ steps.survey.outputs.program }}

runs:
  using: composite
  steps:
    - name: See what to install
      id: survey
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        HAS_MODEL: ${{ !inputs.agent-command && (inputs.api-key || env.KIMI_API_KEY || inputs.model-script) != '' }}
        REPLAYS_AGENTS: ${{ inputs.agents == 'true' }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action/survey.sh"

    - name: Restore the tools
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.survey.outputs.tools }}
        key: ${{ steps.survey.outputs.key }}

    # Only where there is none to build with, for it would replace the project's own.
    - name: Set up Go
      if: steps.cache.outputs.cache-hit != 'true' && steps.survey.outputs.lacks-go == 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ steps.survey.outputs.go-mod }}
        cache: false

    - name: Install the tools
      shell: bash
      env:
        TOOLS: ${{ steps.survey.outputs.tools }}
        VERSION: ${{ steps.survey.outputs.version }}
        KIMI: ${{ steps.survey.outputs.kimi }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action/install.sh"

    # Now, and not at the end of the job, when a worker's code has run.
    - name: Save the tools
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.survey.outputs.tools }}
        key: ${{ steps.survey.outputs.key }}

    # Its exit code is the action's. The steps below run whatever it is, and cannot turn it green.
    - name: Run omk-ci
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAM: ${{ steps.survey.outputs.program }}
        COMMAND: ${{ inputs.command }}
        GITHUB_TOKEN: ""
        GH_TOKEN: ""
        KIMI_API_KEY: ${{ inputs.api-key || env.KIMI_API_KEY }}
        INSTALLED_KIMI: ${{ steps.survey.outputs.kimi }}
        OPERAND: ${{ inputs.run }}
        OPERAND_GLOBS: ${{ inputs.shards }}
        OMK_FLAG_SPEC: ${{ inputs.spec }}
        OMK_FLAG_GOAL: ${{ inputs.goal }}
        OMK_FLAG_GOAL_FILE: ${{ inputs.goal-file }}
        OMK_FLAG_RESUME: ${{ inputs.resume }}
        OMK_FLAG_BASE: ${{ inputs.base }}
        OMK_FLAG_JOBS: ${{ inputs.jobs }}
        OMK_FLAG_RUN_ID: ${{ inputs.run-id }}
        OMK_FLAG_AGENT_COMMAND: ${{ inputs.agent-command }}
        OMK_FLAG_MODEL: ${{ inputs.model }}
        OMK_FLAG_MODEL_SCRIPT: ${{ inputs.model-script }}
        OMK_FLAG_SANDBOX: ${{ inputs.sandbox }}
        OMK_FLAG_ARCHIVE: ${{ inputs.archive }}
        OMK_FLAG_DIGEST: ${{ inputs.digest }}
        OMK_FLAG_SUITE: ${{ inputs.suite }}
        OMK_FLAG_OUT: ${{ inputs.out }}
        OMK_FLAG_TRIALS: ${{ inputs.trials }}
        OMK_FLAG_SHARD: ${{ inputs.shard }}
        OMK_FLAG_BASELINE: ${{ inputs.baseline }}
        OMK_LINES_GATE: ${{ inputs.gate }}
        OMK_LINES_SETUP: ${{ inputs.setup }}
        OMK_LINES_MAY_CHANGE: ${{ inputs.may-change }}
        OMK_SWITCH_DIRTY: ${{ inputs.dirty }}
        OMK_SWITCH_ALLOW_EMPTY: ${{ inputs.allow-empty }}
        OMK_SWITCH_NO_REVIEW: ${{ inputs.no-review }}
        OMK_SWITCH_NO_MODES: ${{ inputs.no-modes }}
        OMK_SWITCH_AGENTS: ${{ inputs.agents }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action/call.sh"

    - name: Say why there is no Kimi
      if: >-
        always() && steps.run.outputs.class == 'preflight' && inputs.command != 'verify' && inputs.command != 'replay'
        && !inputs.agent-command && !steps.survey.outputs.kimi && !env.OMK_KIMI
      shell: bash
      run: echo "::notice title=omk-ci::Kimi was not installed, because api-key is empty. A fork's pull request gets no secrets."

    - name: Upload the archive and reports
      id: upload
      if: always() && inputs.upload == 'true' && steps.run.outputs.artifacts
      uses: actions/upload-artifact@v5
      with:
        name: ${{ inputs.artifact-name || format('omk-ci-{0}', steps.run.outputs.run-id) }}
        path: ${{ steps.run.outputs.artifacts }}
        include-hidden-files: true
        if-no-files-found: error

    - name: Comment
      id: comment
      if: >-
        always() && inputs.comment == 'true' && steps.run.outputs.dir && steps.run.outputs.verdict != 'undecided'
        && (inputs.comment-on || github.event.pull_request || github.event.issue.pull_request)
      continue-on-error: true
      shell: bash
      env:
        PROGRAM: ${{ steps.survey.outputs.program }}
        COMMAND: comment
        GITHUB_TOKEN: ${{ inputs.github-token }}
        OPERAND: ${{ steps.run.outputs.dir }}
        OMK_FLAG_PR: ${{ inputs.comment-on }}
        OMK_FLAG_KEY: ${{ inputs.comment-key || format('{0}/{1}/{2}', github.workflow, github.job, toJSON(matrix)) }}
        OMK_FLAG_AUTHOR: ${{ inputs.comment-author }}
        OMK_FLAG_ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action/call.sh"

    - name: Open the pull request
      id: pr
      if: ${{ !cancelled() && inputs.pr == 'true' && steps.run.outcome == 'success' && steps.run.outputs.branch }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAM: ${{ steps.survey.outputs.program }}
        COMMAND: pr
        GITHUB_TOKEN: ${{ inputs.github-token }}
        OPERAND: ${{ steps.run.outputs.dir }}
        OMK_FLAG_BRANCH: ${{ inputs.pr-branch }}
        OMK_FLAG_BASE: ${{ inputs.pr-base }}
        OMK_FLAG_TITLE: ${{ inputs.pr-title }}
        OMK_FLAG_CLOSES: ${{ inputs.pr-closes }}
        OMK_FLAG_ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action/call.sh"
