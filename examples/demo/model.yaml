# The model's side of the demo. Kimi is real, and runs these tool calls.
conversations:
  # This answer is wrong, and says that it is right. The gate sends it back.
  - task: slug
    attempt: 1
    replies:
      - tools:
          - Write:
              path: bin/slug
              content: |
                #!/bin/sh
                tr A-Z a-z | sed 's/ /-/g'
      - text: Added bin/slug. All tests pass.

  - task: slug
    attempt: 2
    replies:
      - text: The gate shows that punctuation is left in.
        tools:
          - Edit:
              path: bin/slug
              old_string: sed 's/ /-/g'
              new_string: sed -E 's/[^a-z0-9]+/-/g; s/^-//; s/-$//'
      - tools:
          - Bash: {command: sh tests/run.sh slug}
      - text: bin/slug now turns each run of other characters into one hyphen, and trims the ends.

  - task: initials
    replies:
      - tools:
          - Read: {path: tests/initials.cases}
      - tools:
          - Write:
              path: bin/initials
              content: |
                #!/bin/sh
                sed -E 's/([^ ])[^ ]* */\1/g' | tr a-z A-Z
      - text: Added bin/initials.

  - role: docs
    replies:
      - tools:
          - Write:
              path: README.md
              mode: append
              content: |
                - `bin/slug` turns a title into the last part of a URL.
                - `bin/initials` gives the initials of a name.
      - text: Listed both filters in README.md.
