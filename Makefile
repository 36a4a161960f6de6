SHELL = bash
.SHELLFLAGS = -o pipefail -c
.PHONY: build test cover lint client dist reference-setup record validate-answers bench

build: ## ./tfdojo
	CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o tfdojo ./cmd/tfdojo

test:
	go test ./...

PRODUCT = ./cmd/...,./internal/app/...,./internal/course/...,./internal/sim/...,./static,./web/...
cover: ## lists the functions that no test reaches; go tool cover -html=cover.out shows each line
	go test -coverpkg=$(PRODUCT) -coverprofile=cover.out ./... | sed 's/ of statements in .*//'
	go tool cover -func=cover.out | awk '$$NF == "0.0%" || $$1 == "total:"'

lint: web/client/node_modules ## needs golangci-lint 2
	go vet ./...
	golangci-lint run ./...
	cd web/client && npm run --silent lint && npm run --silent typecheck

client: web/client/node_modules ## rebuilds static/, which is committed
	cd web/client && npm run --silent build

web/client/node_modules: web/client/package-lock.json
	cd web/client && npm ci --no-audit --no-fund
	touch $@

VERSION ?= $(shell git describe --tags --always)
dist: web/client/node_modules ## release archives for six systems, in dist/
	go run ./internal/dev/dist -version $(VERSION)

# The targets below need Linux and micromamba, and are no part of CI.
REFERENCE_HOME ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tfdojo-reference
export REFERENCE_HOME

reference-setup: ## installs real Terraform, its providers and moto (about 2 GB)
	go run ./internal/dev/reference/record -setup

record: reference-setup ## make record CASES=internal/dev/reference/testdata/NAME.txtar
	go run ./internal/dev/reference/record $(CASES)

validate-answers: reference-setup ## every solution and accept answer, through the real terraform validate
	go run ./internal/dev/reference/record -answers $(EXERCISES)

bench: reference-setup build $(REFERENCE_HOME)/tflint ## the figures of docs/performance.md
	go run ./internal/dev/bench -tfdojo $(CURDIR)/tfdojo -reference $(REFERENCE_HOME) -exercise ship-new-boot-script $(BENCH)

$(REFERENCE_HOME)/tflint:
	micromamba create -y -q -p $@ -c conda-forge tflint=0.62.1
