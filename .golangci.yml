version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, unconvert, wastedassign]
  settings:
    misspell:
      ignore-rules: [hardcoded]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
