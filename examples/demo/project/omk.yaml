name: demo
goal: Add two filters to textkit, and document them.
tasks:
  - id: slug
    prompt: Write bin/slug, which turns a title into the last part of a URL. The cases are in tests/slug.cases.
    gates:
      - {type: tests-pass, command: sh tests/run.sh slug, report: junit.xml, fails_first: true}
  - id: initials
    prompt: Write bin/initials, which gives the initials of a name. The cases are in tests/initials.cases.
    gates:
      - {type: tests-pass, command: sh tests/run.sh initials, report: junit.xml, fails_first: true}
  - id: readme
    role: docs
    needs: [slug, initials]
    prompt: Add the two new filters to the list in README.md.
    gates:
      - {type: file-contains, path: README.md, pattern: bin/slug}
      - {type: file-contains, path: README.md, pattern: bin/initials}
      - {type: diff-within, paths: [README.md]}
gates:
  - {type: tests-pass, command: sh tests/run.sh shout slug initials, report: junit.xml}
