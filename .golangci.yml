version: "2"
run: { relative-path-mode: gomod }
issues: { max-issues-per-linter: 0, max-same-issues: 0 }
linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - lll
    - misspell
    - nakedret
    - nestif
    - nilerr
    - predeclared
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        all:
          deny: [{ pkg: unsafe, desc: plain code outranks speed }]
    gocognit: { min-complexity: 25 }
    lll: { line-length: 140, tab-width: 4 }
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard: { rules: "${base-path}/internal/dev/lint/rules.go", failOn: all }
      disabled-checks: [argOrder] # it takes "is this one of these characters" for a mistake
    errcheck:
      exclude-functions:
        # A simulated stream cannot fail in a way that its writer could act on.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - io.WriteString
        # These return the halt that they record, for callers that want it.
        - (*github.com/tfdojo/tfdojo/internal/sim.Sim).NotSimulated
        - (*github.com/tfdojo/tfdojo/internal/sim.Sim).TooLarge
        - (*github.com/tfdojo/tfdojo/internal/sim.Sim).Stop
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [unparam], path: _test\.go } # a helper's parameter says what a test is about
      - { linters: [unparam], path: internal/sim/providers/awsprovider/, text: always nil } # the models share one signature
    paths: [node_modules]
formatters:
  enable: [gofmt]
  exclusions:
    paths: [node_modules]
