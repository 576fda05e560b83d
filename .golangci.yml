version: "2"
run:
  tests: true
  build-tags: [act]
  timeout: 8m
linters:
  default: standard
  enable: [depguard, errorlint, misspell, modernize, nilerr, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    modernize:
      disable: [stringsbuilder] # the loops that it finds are short
    depguard:
      rules:
        evidence:
          files: ["**/evidence/**"]
          deny:
            - {pkg: omk-ci/reporters, desc: imports point down}
            - {pkg: omk-ci/runner, desc: imports point down}
            - {pkg: omk-ci/batch, desc: imports point down}
        reporters:
          files: ["**/reporters/**"]
          deny:
            - {pkg: omk-ci/runner, desc: imports point down}
            - {pkg: omk-ci/batch, desc: imports point down}
            - {pkg: omk-ci/evidence$, desc: reporters read only the record}
        runner:
          files: ["**/runner/**"]
          deny:
            - {pkg: omk-ci/batch, desc: imports point down}
        no-parent:
          files: ["**/evidence/*/**", "**/reporters/*/**"]
          deny:
            - {pkg: omk-ci/evidence$, desc: no package imports its parent}
            - {pkg: omk-ci/reporters$, desc: no package imports its parent}
        no-batch-parent:
          files: ["${base-path}/batch/*/**"]
          deny:
            - {pkg: omk-ci/batch$, desc: no package imports its parent}
        no-runner-parent:
          files: ["**/runner/*/**"]
          deny:
            - {pkg: omk-ci/runner$, desc: no package imports its parent}
        no-nested-parent:
          files: ["**/runner/agent/*/**", "**/runner/prompt/*/**"]
          deny:
            - {pkg: omk-ci/runner/agent$, desc: no package imports its parent}
            - {pkg: omk-ci/runner/prompt$, desc: no package imports its parent}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: ^cmd/, linters: [unparam], text: '\.Run - result'} # kong fixes the signature
formatters:
  enable: [gofmt]
