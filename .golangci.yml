version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, lll, misspell, nilerr, unconvert, usestdlibvars, wastedassign]
  settings:
    lll:
      line-length: 130 # aim for 120
      tab-width: 4
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
