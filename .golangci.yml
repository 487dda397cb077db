version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nilerr, unconvert, wastedassign]
  settings:
    # The import rule of docs/architecture.md.
    depguard:
      rules:
        generator:
          files: ["${base-path}/gen/**", "${base-path}/cmd/tenongen/**", "!$test"]
          deny:
            - {pkg: github.com/tenon/tenon/generated, desc: gen knows no toolset}
            - {pkg: github.com/tenon/tenon/handwritten, desc: gen knows no toolset}
        runtime:
          files: ["${base-path}/gen/runtime/**", "!$test"]
          list-mode: lax
          allow: [github.com/tenon/tenon/gen/internal/tree]
          deny:
            - {pkg: github.com/tenon/tenon/gen/internal, desc: servers do not link the generator}
            - {pkg: database/sql, desc: the runtime knows no database}
        generated:
          files: ["${base-path}/generated/**", "!$test"]
          deny:
            - {pkg: github.com/tenon/tenon/handwritten, desc: imports run one way}
        toolsets:
          files: ["${base-path}/handwritten/**", "!$test"]
          deny:
            - {pkg: github.com/modelcontextprotocol/go-sdk, desc: the runtime speaks the protocol}
        course:
          files: ["${base-path}/handwritten/course/**", "!$test"]
          list-mode: lax
          allow: [github.com/tenon/tenon/generated/course, github.com/tenon/tenon/generated/content, github.com/tenon/tenon/generated/shared, github.com/tenon/tenon/handwritten/internal, github.com/tenon/tenon/handwritten/course]
          deny:
            - {pkg: github.com/tenon/tenon/generated/, desc: toolsets do not import each other}
            - {pkg: github.com/tenon/tenon/handwritten/, desc: toolsets do not import each other}
        disting:
          files: ["${base-path}/handwritten/disting/**", "!$test"]
          list-mode: lax
          allow: [github.com/tenon/tenon/generated/disting, github.com/tenon/tenon/generated/shared, github.com/tenon/tenon/handwritten/internal, github.com/tenon/tenon/handwritten/disting]
          deny:
            - {pkg: github.com/tenon/tenon/generated/, desc: toolsets do not import each other}
            - {pkg: github.com/tenon/tenon/handwritten/, desc: toolsets do not import each other}
        schedule:
          files: ["${base-path}/handwritten/schedule/**", "!$test"]
          list-mode: lax
          allow: [github.com/tenon/tenon/generated/schedule, github.com/tenon/tenon/generated/shared, github.com/tenon/tenon/handwritten/internal, github.com/tenon/tenon/handwritten/schedule]
          deny:
            - {pkg: github.com/tenon/tenon/generated/, desc: toolsets do not import each other}
            - {pkg: github.com/tenon/tenon/handwritten/, desc: toolsets do not import each other}
        universe:
          files: ["${base-path}/handwritten/universe/**", "${base-path}/handwritten/observatory/**", "${base-path}/handwritten/internal/cosmos/**", "!$test"]
          list-mode: lax
          allow: [github.com/tenon/tenon/generated/universe, github.com/tenon/tenon/generated/observatory, github.com/tenon/tenon/generated/shared, github.com/tenon/tenon/handwritten/internal]
          deny:
            - {pkg: github.com/tenon/tenon/generated/, desc: toolsets do not import each other}
            - {pkg: github.com/tenon/tenon/handwritten/, desc: toolsets do not import each other}
        shared:
          files: ["${base-path}/handwritten/internal/**", "!$test"]
          list-mode: lax
          allow: [github.com/tenon/tenon/handwritten/internal]
          deny:
            - {pkg: github.com/tenon/tenon/handwritten/, desc: shared code imports no toolset}
        database:
          files: ["${base-path}/handwritten/**", "!${base-path}/handwritten/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/jackc/pgx, desc: use the store}
            - {pkg: modernc.org/sqlite, desc: use the store}
    misspell:
      ignore-rules: [hardcoded]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Logging, sampling and roots are deprecated in the newest protocol version, and part of every one that we serve.
      - {linters: [staticcheck], path: ^gen/runtime/, text: "SA1019.*SEP-2577"}
formatters:
  enable: [gofmt]
