VERSION ?= 0.2.0
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
# Whoever builds the Debian package maintains it. The default address is marked as none.
DEBFULLNAME ?= The reprove project
DEBEMAIL ?= nobody@reprove.invalid

BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.release=$(VERSION)'
PROGRAMS = ./cmd/reprove ./cmd/reprove-checker
MD2MAN = go run github.com/cpuguy83/go-md2man/v2@v2.0.7
ARCH = $(shell go env GOARCH)
SHARE = $(DESTDIR)$(PREFIX)/share
FILL = sed -e 's/@VERSION@/$(VERSION)/; s/@ARCH@/$(ARCH)/' -e "s/@MAINTAINER@/$(DEBFULLNAME) <$(DEBEMAIL)>/" \
	-e "s/@DATE@/$$(date -R $${SOURCE_DATE_EPOCH:+-u -d @$$SOURCE_DATE_EPOCH})/"

.PHONY: build prove test soak mutants lint bench install dist deb clean

build:
	$(BUILD) -o bin/ $(PROGRAMS)

prove: build
	@scripts/need z3
	bin/reprove check proofs

test:
	@scripts/need z3 maude python3 nvim:neovim $(if $(filter Linux,$(shell uname)),cvc5) $(if $(shell grep -sx ID=debian /etc/os-release),chromium)
	go test ./...

# The long form of the search for false proofs. SEED moves it on to other specifications.
soak:
	@scripts/need z3
	go test ./internal/soak -v -timeout 0 -seed $(or $(SEED),0) -specs 100000 -mutants 100 -infer
	go test ./checker -v -timeout 0 -run Random -seed $(or $(SEED),0) -requests 300000

# Lists the conditions of the checker that no test needs.
mutants:
	go run ./internal/soak/mutate ./checker

lint:
	scripts/lint

# SECTIONS picks some, as in: make bench SECTIONS='chains growth'
bench:
	@scripts/need z3 maude
	@go run ./bench $(SECTIONS)

bin/reprove.1: packaging/man.awk docs/commands.md
	@mkdir -p bin
	awk -f $^ | $(MD2MAN) -out $@

install: build bin/reprove.1
	mkdir -p '$(DESTDIR)$(PREFIX)/bin' '$(SHARE)/man/man1' '$(SHARE)/bash-completion/completions' \
		'$(SHARE)/zsh/vendor-completions' '$(SHARE)/fish/vendor_completions.d'
	install -m 755 bin/reprove bin/reprove-checker '$(DESTDIR)$(PREFIX)/bin'
	gzip -9n < bin/reprove.1 > '$(SHARE)/man/man1/reprove.1.gz'
	ln -sf reprove.1.gz '$(SHARE)/man/man1/reprove-checker.1.gz'
	bin/reprove completion bash > '$(SHARE)/bash-completion/completions/reprove'
	bin/reprove completion zsh > '$(SHARE)/zsh/vendor-completions/_reprove'
	bin/reprove completion fish > '$(SHARE)/fish/vendor_completions.d/reprove.fish'

# An archive for each platform, and their checksums.
dist: $(PLATFORMS:%=archive-%)
	cd dist && shasum -a 256 reprove-$(VERSION)-*.* > SHA256SUMS

archive-%: NAME = reprove-$(VERSION)-$*
archive-%:
	GOOS=$(firstword $(subst -, ,$*)) GOARCH=$(lastword $(subst -, ,$*)) $(BUILD) -o dist/$(NAME)/ $(PROGRAMS)
	cp -R README.md CHANGELOG.md docs proofs examples exercises editors dist/$(NAME)
	$(if $(filter windows-%,$*),scripts/need zip && cd dist && zip -qr $(NAME).zip,cd dist && tar -czf $(NAME).tar.gz) $(NAME)
	rm -r dist/$(NAME)

deb:
	rm -rf dist/deb
	$(MAKE) install DESTDIR=dist/deb PREFIX=/usr
	mkdir -p dist/deb/DEBIAN dist/deb/usr/share/doc/reprove
	cp -R README.md CHANGELOG.md docs proofs examples exercises editors dist/deb/usr/share/doc/reprove
	$(FILL) packaging/control > dist/deb/DEBIAN/control
	$(FILL) packaging/changelog | gzip -9n > dist/deb/usr/share/doc/reprove/changelog.gz
	install -D -m 644 packaging/lintian-overrides dist/deb/usr/share/lintian/overrides/reprove
	chmod -R u=rwX,go=rX dist/deb
	dpkg-deb --root-owner-group --build dist/deb dist/reprove_$(VERSION)_$(ARCH).deb
	rm -r dist/deb

clean:
	rm -rf bin dist
