name: fixture
agent: {command: 'echo "$OMK_TASK_ID $OMK_ATTEMPT" >> "$OMK_TASK_ID.txt"; echo "Wrote $OMK_TASK_ID.txt."'}
defaults: {prompt: Write your file.}
tasks:
  - {id: first, gates: [{type: file-exists, path: first.txt}]}
  - {id: second, needs: [first], gates: [{type: command-pass, command: grep 'second 2' second.txt}]}
