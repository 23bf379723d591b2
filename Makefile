VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
TAGS    := urfave_cli_no_docs
BUILD   := CGO_ENABLED=0 go build -trimpath -tags $(TAGS) -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: build test e2e bench demo lint clean

build:
	$(BUILD) -o bin/coco ./cmd/coco

test:
	go test ./...

e2e:
	go test -tags e2e -count=1 -timeout 30m ./e2e/...

bench: build
	go run ./internal/tools/bench bin/coco $(BENCH)

demo: build
	@sh docs/demo.sh bin/coco

-include dist.mk

lint:
	"$$(sh .ci/golangci-lint)" run

clean:
	rm -rf bin dist
