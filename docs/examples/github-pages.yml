name: catalog
on:
  push:
    branches: [main]
  schedule:
    - cron: "17 5 * * *" # exemptions run out on days without a commit too
permissions:
  contents: read
concurrency: pages
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for each contract's history
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - name: Install invaract-lint
        run: |
          git clone https://github.com/YOUR_ORG/invaract-lint.git "$RUNNER_TEMP/invaract-lint"
          git -C "$RUNNER_TEMP/invaract-lint" checkout COMMIT
          go -C "$RUNNER_TEMP/invaract-lint" install .
      - run: invaract-lint site --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
