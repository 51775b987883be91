version: "2"
run:
  build-tags: [spark, precommit]
linters:
  default: standard
  enable: [copyloopvar, errorlint, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # These close what was only read, or write to a buffer.
      exclude-functions: [(io.Closer).Close, (*os.File).Close, (net.Conn).Close, (*net.TCPListener).Close]
    misspell:
      ignore-rules: [moorigns]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
