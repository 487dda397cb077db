version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, unconvert, wastedassign]
  settings:
    misspell:
      ignore-rules: [hardcoded]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Logging, sampling and roots are deprecated in the newest protocol version, and part of every one that we serve.
      - {linters: [staticcheck], path: ^gen/runtime/, text: "SA1019.*SEP-2577"}
formatters:
  enable: [gofmt]
