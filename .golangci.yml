version: "2"
run:
  build-tags: [e2e]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions:
        - (*os.File).Close
        - (*os.Root).Close
        - (*github.com/go-git/go-git/v5/plumbing/format/objfile.Reader).Close
    depguard:
      rules:
        subprocesses:
          files: ["$all", "!$test", "!**/internal/git/**", "!**/internal/program/**", "!**/internal/tools/**", "!**/internal/disktest/**", "!**/e2e/**"]
          deny:
            - pkg: os/exec
              desc: internal/git starts git, and internal/program starts anything else
        start-up:
          files: ["$all"]
          deny:
            - pkg: github.com/go-git/go-git/v5$
              desc: the root package doubles the start-up time
            - pkg: github.com/go-git/go-git/v5/plumbing/object
              desc: it adds two thirds of an empty program to every start
  exclusions:
    rules:
      # The interface documents them.
      - path: internal/agent/
        linters: [revive]
        text: exported method Adapter\.
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
