# For .gitlab-ci.yml: judges every merge request by the gates of the base's omk.yaml. It needs no key.
omk-ci:
  image: golang:1.27 # builds omk-ci; add the project's own toolchain
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
    SOURCE_URL: URL # PLACEHOLDER: the repository that holds omk-ci
    SOURCE_REF: REF # PLACEHOLDER: a commit or tag of it
  before_script:
    - git init -q /tmp/omk-ci
    - git -C /tmp/omk-ci fetch -q --depth 1 "$SOURCE_URL" "$SOURCE_REF"
    - git -C /tmp/omk-ci checkout -q FETCH_HEAD
    - make -C /tmp/omk-ci install PREFIX=/usr/local
  script:
    - omk-ci verify --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --run-id "job-$CI_JOB_ID"
  artifacts:
    when: always
    paths:
      - .omk/runs/job-$CI_JOB_ID/artifacts/
    reports:
      junit: .omk/runs/job-$CI_JOB_ID/artifacts/junit.xml
