version: "2"

run:
  build-tags: [e2e, soak]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # Writes to a terminal or to memory, and clean-ups whose failure changes nothing.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.RemoveAll, (*os.File).Close, (*os.Root).Close, (io.ReadCloser).Close]
    forbidigo:
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After)$
          msg: policy is pure; take the time from its Reader
    # The import directions of docs/architecture.md.
    depguard:
      rules:
        schemas:
          files: ["${base-path}/schemas/**"]
          deny:
            - pkg: github.com/cairn/cairn/policy
            - pkg: github.com/cairn/cairn/store
            - pkg: github.com/cairn/cairn/tools
            - pkg: github.com/cairn/cairn/resources
            - pkg: github.com/cairn/cairn/server
            - pkg: github.com/cairn/cairn/cmd
        policy:
          files: ["${base-path}/policy/**"]
          deny:
            - pkg: github.com/cairn/cairn/store
            - pkg: github.com/cairn/cairn/tools
            - pkg: github.com/cairn/cairn/resources
            - pkg: github.com/cairn/cairn/server
            - pkg: github.com/cairn/cairn/cmd
        policy-is-pure:
          files: ["${base-path}/policy/**", "!$test"]
          deny:
            - pkg: os
            - pkg: net$
            - pkg: net/http
            - pkg: syscall
            - pkg: math/rand
            - pkg: crypto/rand
        store:
          files: ["${base-path}/store/**"]
          deny:
            - pkg: github.com/cairn/cairn/policy
            - pkg: github.com/cairn/cairn/tools
            - pkg: github.com/cairn/cairn/resources
            - pkg: github.com/cairn/cairn/server
            - pkg: github.com/cairn/cairn/cmd
        tools:
          files: ["${base-path}/tools/**"]
          deny:
            - pkg: github.com/cairn/cairn/resources
            - pkg: github.com/cairn/cairn/server
            - pkg: github.com/cairn/cairn/cmd
        resources:
          files: ["${base-path}/resources/**"]
          deny:
            - pkg: github.com/cairn/cairn/tools
            - pkg: github.com/cairn/cairn/server
            - pkg: github.com/cairn/cairn/cmd
        server:
          files: ["${base-path}/server/**"]
          deny:
            - pkg: github.com/cairn/cairn/cmd
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: ^policy/

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/cairn/cairn]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
