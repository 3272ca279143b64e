version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gochecknoinits
    - modernize
    - nolintlint
    - unconvert
    - unparam
    - wastedassign
  settings:
    misspell:
      ignore-rules:
        - strat # an attribute in Maude
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
