version: "2"

run:
  build-tags: [integration]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits # start-up time counts on small dumps
    - intrange
    - misspell
    - nolintlint
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errorlint:
      comparison: false # readers return io.EOF bare, by contract
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    usetesting:
      os-mkdir-temp: false # a unix socket needs a shorter path than t.TempDir gives
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
