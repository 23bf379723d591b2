# Installing and packaging. The Makefile defines VERSION and BUILD.

PREFIX    ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
DIST      ?= dist

.PHONY: install cross dist

# The binary is renamed into place, so a hook that runs meanwhile finds a whole one.
install: build
	@mkdir -p "$(DESTDIR)$(PREFIX)/bin" && test -w "$(DESTDIR)$(PREFIX)/bin" || \
	  { echo "cannot write to $(DESTDIR)$(PREFIX)/bin; choose another place with PREFIX=" >&2; exit 1; }
	install -m 755 bin/coco "$(DESTDIR)$(PREFIX)/bin/.coco.new"
	mv -f "$(DESTDIR)$(PREFIX)/bin/.coco.new" "$(DESTDIR)$(PREFIX)/bin/coco"
	mkdir -p "$(DESTDIR)$(PREFIX)/share/doc/coco/docs"
	install -m 755 docs/demo.sh "$(DESTDIR)$(PREFIX)/share/doc/coco/docs/demo.sh"
	@set -e; coco="$$PWD/bin/coco"; mkdir -p "$(DESTDIR)$(PREFIX)/share"; cd "$(DESTDIR)$(PREFIX)/share"; \
	  mkdir -p bash-completion/completions zsh/site-functions fish/vendor_completions.d; \
	  "$$coco" completion bash >bash-completion/completions/coco; \
	  "$$coco" completion zsh >zsh/site-functions/_coco; \
	  "$$coco" completion fish >fish/vendor_completions.d/coco.fish
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo "Add $(PREFIX)/bin to your PATH." ;; esac

cross:
	@set -e; for platform in $(PLATFORMS); do \
	  echo "build $$platform"; \
	  GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o "bin/$$platform/" ./cmd/coco; \
	done

dist: build cross
	sh .ci/pack '$(VERSION)' "$(DIST)" $(PLATFORMS)
