tasks:
  - id: answer
    prompt: Write the word "farewell" into answer.txt.
    retries: 0
    gates:
      - {type: file-contains, path: answer.txt, pattern: farewell}
