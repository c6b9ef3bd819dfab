BUILD ?= build
CFLAGS ?= -O2 -g

PACKAGES = libmicrohttpd libuv jansson libpng vips sqlite3 libcurl gsl libcrypto libutf8proc
STELE_CFLAGS = -std=c17 -D_GNU_SOURCE -I. -Wall -Wextra -Werror -fopenmp -MMD -MP \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LDLIBS = -fopenmp -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -ldnnl -ldl -lm

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

LIBRARY = $(call objects,$(filter-out server/main.c,$(call sources,kernels engine api server)))
SUPPORT = $(call objects,$(call sources,tests/support))

$(BUILD)/stele: $(BUILD)/server/main.o $(BUILD)/libstele.a
	$(CC) $(CFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/libstele.a: $(LIBRARY)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/unit-tests: $(call objects,$(call sources,tests/unit))
$(BUILD)/service-tests: $(call objects,$(call sources,tests/service))
$(BUILD)/unit-tests $(BUILD)/service-tests: $(SUPPORT) $(BUILD)/libstele.a
	$(CC) $(CFLAGS) -o $@ $(filter %.o,$^) $(BUILD)/libstele.a $(LDLIBS) $(shell pkg-config --libs check)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(STELE_CFLAGS) $(CFLAGS) -c -o $@ $<

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
