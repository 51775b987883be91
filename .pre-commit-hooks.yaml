- id: invaract-lint
  name: invaract-lint
  description: Checks the data contracts that a commit touches, as .invaract-lint.yaml says.
  entry: invaract-lint --staged --quiet
  language: golang
  # A deleted contract must be judged too, and the warnings of a passing commit be seen.
  always_run: true
  pass_filenames: false
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
