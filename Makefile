GOLANGCI_LINT ?= golangci-lint
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
BUNDLED := darwin/arm64,linux/amd64,windows/amd64

.PHONY: bundle generate test lint bench build dist clean

generate:
	go generate ./...

# TESTFLAGS=-race adds the race detector.
test:
	go test $(TESTFLAGS) ./...

# The linter's cache holds absolute paths, so each checkout keeps its own.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/.lint-cache
lint:
	go run ./cmd/tenongen generate --check
	go run ./cmd/tenongen lint --fail-on-warnings
	$(GOLANGCI_LINT) run

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

# One package at a time, so that nothing else runs beside a benchmark. The peers need node and npm.
bench: build
	TENON_TEST_BIN=$(CURDIR)/bin go test -p 1 -run '^$$' -bench . ./...
	go run -C gen/runtime/peers . stdio
	go run -C gen/runtime/peers . http

dist: $(addprefix dist/,$(PLATFORMS)) bundle

# A host chooses a bundle's program by system alone, so it has one processor for each.
bundle:
	go run ./cmd/tenongen package --platform $(BUNDLED)

dist/%: os = $(*D)
dist/%: name = tenon-$(*D)-$(*F)
dist/%:
	rm -rf dist/$(name) dist/$(name).*
	CGO_ENABLED=0 GOOS=$(os) GOARCH=$(*F) go build -trimpath -ldflags='-s -w' -o dist/$(name)/ ./cmd/...
	cp LICENSE README.md dist/$(name)/
	cd dist && $(if $(filter windows,$(os)),go run ../gen/internal/zipdir $(name),tar -czf $(name).tar.gz $(name))
	rm -rf dist/$(name)

clean:
	rm -rf bin dist
