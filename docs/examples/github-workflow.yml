name: contracts
on:
  pull_request:
  merge_group:
permissions:
  contents: read
  pull-requests: write
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: YOUR_ORG/invaract-lint@COMMIT
        with:
          comment: true
