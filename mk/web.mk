# The page: built into the program, checked by eslint and TypeScript, and tested in Chromium.
.PHONY: lint-web

LEAFLET ?= /usr/share/javascript/leaflet
LEAFLET_LICENCE ?= /usr/share/doc/libjs-leaflet/copyright

WEB = $(sort $(shell find web -name '*.js' -o -name '*.css' -o -name '*.html' -o -name '*.svg'))
SAMPLE = image.png mask.png truth.png exemplar-1.png exemplar-2.png transcription.txt

$(BUILD)/web/files.c: $(WEB) $(BUILD)/sample/image.png scripts/embed.sh mk/web.mk
	@mkdir -p $(@D)
	@scripts/embed.sh $(foreach file,$(WEB),$(file:web/%=%)=$(file)) \
		$(foreach file,$(SAMPLE),sample/$(file)=$(BUILD)/sample/$(file)) \
		leaflet.js=$(LEAFLET)/leaflet.esm.min.js leaflet.css=$(LEAFLET)/leaflet.css >$@

$(BUILD)/web/files.o: $(BUILD)/web/files.c api/web.h
	@echo CC $<
	@$(CC) -std=c23 -I. -c -o $@ $<

$(BUILD)/libstele.a: $(BUILD)/web/files.o

# Only Debian's own node looks there by itself.
lint-web: export NODE_PATH = /usr/share/nodejs
lint-web: | lint-setup
	eslint --ext .js,.mjs web tests/browser tests/bench
	tsc --project web

lint: lint-web
