# make             builds build/stele
# make run         sets everything up, starts the service, and prints a request to try
# make test        sets everything up, and runs the tests; `make sanitize` does so under ASan and UBSan
# make lint        checks format, clang-tidy, shell scripts, imports and links; `make format` mends the first
# make install     installs under PREFIX; `make deb` builds a Debian package
# make clean       removes build/, and leaves weights and jobs alone

BUILD ?= build
CFLAGS ?= -O2 -g

# Every core, unless -j says otherwise or `clean` has to finish first.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc) --no-print-directory
endif
.DELETE_ON_ERROR:

# pkg-config is asked once, and only when a recipe needs it: set-up may have to install it first.
PACKAGES = libmicrohttpd libuv jansson libpng vips sqlite3 libcurl gsl libcrypto libutf8proc libxml-2.0 yaml-0.1
PACKAGES += libtiff-4 libopenjp2 lcms2 zlib librsvg-2.0 libarchive libpq
ask = $(shell pkg-config $(1) $(PACKAGES) 2>/dev/null)
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(call ask,--cflags)))$(PACKAGE_CFLAGS)

# A newer compiler's new warning should stop CI, not a user's first build.
WARNINGS = -Wall -Wextra $(if $(CI),-Werror)
STELE_CFLAGS = -std=c23 -D_GNU_SOURCE -I. $(WARNINGS) -fopenmp -MMD -MP $(PACKAGE_CFLAGS)
LDLIBS = -fopenmp -Wl,--as-needed $(call ask,--libs) -lcsv -ldnnl -ldl -lm
# The whole library, so that a name that is defined twice is an error.
LINK = @echo LINK $@ && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) \
	-Wl,--whole-archive $(filter %.a,$^) -Wl,--no-whole-archive $(LDLIBS)

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

.PHONY: all clean compiler
all: $(BUILD)/stele

LIBRARY = $(filter-out server/main.c kernels/cuda/%,$(call sources,kernels engine api server))

$(BUILD)/stele: $(BUILD)/server/main.o $(BUILD)/libstele.a
	$(LINK)

$(BUILD)/libstele.a: $(call objects,$(LIBRARY))
	@$(RM) $@ && $(AR) rcs $@ $^

include $(sort $(wildcard mk/*.mk))

# Before set-up, so that a refusal does not come after hundreds of packages.
compiler:
	@command -v $(firstword $(CC)) >/dev/null || scripts/setup.sh compiler
	@[ "$$($(CC) -dumpversion | cut -d. -f1)" -ge 16 ] || \
		{ echo "Stele needs GCC 16 or later, which $(CC) is not; docs/install.md says where to get it." >&2; exit 1; }

$(BUILD)/%.o: %.c | compiler $(SETUP)
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) $(STELE_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)
