VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
TAGS    := urfave_cli_no_docs
BUILD   := CGO_ENABLED=0 go build -trimpath -tags $(TAGS) -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: build test test-long folding wine e2e fuzz bench demo picture lint clean

build:
	$(BUILD) -o bin/coco ./cmd/coco

# `make test` should take two minutes at most on two cores. Tests whose names match LONG are left to `make test-long`.
LONG := ^Test(Killed|Nothing|EveryEntry)

test:
	go test -skip '$(LONG)' ./...

test-long:
	go test -timeout 20m -run '$(LONG)' ./...

# The tests of the history and of recovery, on a disk that ignores case and Unicode normal form, as macOS's does.
folding:
	go build -o bin/foldfs ./internal/tools/foldfs
	go test -timeout 20m -exec '"$(CURDIR)/bin/foldfs"' ./internal/history/... ./internal/snapshot ./recovery ./e2e/portable
	go test -timeout 20m -exec '"$(CURDIR)/bin/foldfs"' -run '^TestScripts$$/^(history|recover)$$|^TestNothingThatExitsZero' ./cmd/coco

# The tests as built for Windows. Those of cmd/coco need a POSIX shell, and e2e/portable takes their place.
WINDOWS_PACKAGES = $(shell GOOS=windows go list ./... | grep -v /cmd/coco)
wine:
	sh .ci/wine --test -timeout 20m -skip '$(LONG)' $(WINDOWS_PACKAGES)

e2e:
	go test -tags e2e -count=1 -timeout 60m ./e2e/...

# Each fuzz target for FUZZTIME. `make test` runs only their seeds.
FUZZTIME ?= 2m
fuzz:
	@set -e; for package in $$(go list ./...); do \
	  for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
	    echo "$$package $$target"; \
	    go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package; \
	  done; \
	done

# BENCH picks groups. BESIDE names a second coco, such as the last release, to time a turn with.
bench: build
	go run ./internal/tools/bench $(if $(BESIDE),-beside "$(BESIDE)") bin/coco $(BENCH)

demo: build
	@sh docs/demo.sh bin/coco

# The README's picture, which is the demo's review page in Chromium.
picture: build
	sh docs/picture.sh bin/coco docs/review.png

-include dist.mk

lint:
	"$$(sh .ci/golangci-lint)" run

clean:
	rm -rf bin dist
