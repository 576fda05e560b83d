tasks:
  - id: answer
    prompt: Write the word "greeting" into answer.txt.
    retries: 0
    gates:
      - {type: file-contains, path: answer.txt, pattern: greeting}
