version: 2
project_name: invaract-lint
builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/invaract/invaract-lint/internal/cli.version={{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"
archives:
  - formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    files: [README.md, docs]
checksum:
  name_template: checksums.txt
