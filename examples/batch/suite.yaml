# Runs in any repository, with no key: omk-ci batch --suite examples/batch/suite.yaml
# The variants are commands that stand in for agents. To compare models, write agent: {model: NAME}.
name: example
trials: 4
variants:
  - name: careful
    agent: {command: 'echo "$OMK_CASE" > answer.txt'}
  - name: hasty
    agent: {command: 'if [ "$OMK_CASE$OMK_TRIAL" = farewell3 ]; then echo oops; else echo "$OMK_CASE"; fi > answer.txt'}
cases:
  - {spec: cases/*.yaml}
require: {pass_rate: 0.8}
