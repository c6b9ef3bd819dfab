# make install and make uninstall, with PREFIX and DESTDIR; make deb.
.PHONY: install uninstall deb

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)

$(BUILD)/stele.1: $(BUILD)/stele scripts/manual.sh
	@scripts/manual.sh $< >$@

# The program finds the CUDA module beside itself, so both go in a folder of their own.
install: all $(BUILD)/stele.1
	install -D -t "$(ROOT)/lib/stele" $(BUILD)/stele $(if $(filter 1,$(CUDA)),$(BUILD)/libstele-cuda.so)
	install -d "$(ROOT)/bin"
	ln -sf ../lib/stele/stele "$(ROOT)/bin/stele"
	install -D -m 644 -t "$(ROOT)/share/man/man1" $(BUILD)/stele.1
	install -D -m 644 -t "$(ROOT)/share/doc/stele" README.md CHANGELOG.md LICENSE openapi.yaml
	install -D -m 644 -t "$(ROOT)/share/doc/stele/docs" docs/*
	install -m 644 $(LEAFLET_LICENCE) "$(ROOT)/share/doc/stele/LICENSE.leaflet"
	install -D -m 644 deploy/completion.bash "$(ROOT)/share/bash-completion/completions/stele"
	install -D -m 644 deploy/systemd/stele.sysusers "$(ROOT)/lib/sysusers.d/stele.conf"
	sed 's|@BINDIR@|$(PREFIX)/bin|' deploy/systemd/stele.service | \
		install -D -m 644 /dev/stdin "$(ROOT)/lib/systemd/system/stele.service"

uninstall:
	cd "$(ROOT)" && $(RM) -r bin/stele lib/stele lib/sysusers.d/stele.conf \
		lib/systemd/system/stele.service share/man/man1/stele.1 share/doc/stele \
		share/bash-completion/completions/stele

deb: all
	@scripts/setup.sh deb
	@$(RM) -r $(BUILD)/package
	@$(MAKE) --silent install PREFIX=/usr DESTDIR=$(BUILD)/package
	@scripts/deb.sh $(BUILD)/package $(BUILD)
