version: "2"
run:
  build-tags: [spark, precommit, browser]
linters:
  default: standard
  enable: [copyloopvar, errorlint, exhaustive, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # These close what was only read, or write to a buffer.
      exclude-functions: [(io.Closer).Close, (*os.File).Close, (net.Conn).Close, (*net.TCPListener).Close]
    exhaustive:
      # A new ir.Op needs a decision in each switch and map over the ops, even one that has a default.
      check: [switch, map]
      default-signifies-exhaustive: false
      # There is no setting to name the one type, so this ignores all whose name does not end in Op, and regexp's.
      ignore-enum-types: '([^p]|[^O]p|regexp/syntax\.Op)$'
    misspell:
      ignore-rules: [moorigns]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
