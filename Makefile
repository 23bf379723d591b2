VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
TAGS    := urfave_cli_no_docs
BUILD   := CGO_ENABLED=0 go build -trimpath -tags $(TAGS) -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: build test e2e fuzz bench demo picture lint clean

build:
	$(BUILD) -o bin/coco ./cmd/coco

test:
	go test ./...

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
