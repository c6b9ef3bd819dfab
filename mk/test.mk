# One program for each folder of tests. CK_RUN_CASE=NAME build/unit-tests runs one file's.
.PHONY: test sanitize test-rest

TESTS = $(BUILD)/unit-tests $(BUILD)/service-tests $(BUILD)/queue-tests $(BUILD)/sample-tests

$(BUILD)/unit-tests: $(call objects,$(call sources,tests/unit))
$(BUILD)/unit-tests: private override LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc # For shortage.c.
$(BUILD)/service-tests: $(call objects,$(call sources,tests/service))
$(BUILD)/sample-tests: $(call objects,$(call sources,tests/sample))
$(TESTS): $(call objects,$(call sources,tests/support)) $(BUILD)/libstele.a
	$(LINK) $(shell pkg-config --libs check)

# The slowest come first, so that the cores finish together. ONLY=unit/mask picks some, and SKIP drops some.
SLOWEST = browser/page queue/shared sample/restore unit/strokes unit/auto service/lifecycle unit/search
ALL_CASES = $(patsubst tests/%.c,%,$(shell grep -l '^TESTS' tests/*/*.c))
ONLY ?= $(SLOWEST) $(filter-out $(SLOWEST),$(ALL_CASES))

# The sample's and the browser's tests alone need trained weights, and so the network, once.
test: all $(TESTS) $(BUILD)/fault-run sample weed
	@$(BUILD)/stele models list >/dev/null 2>&1 || $(BUILD)/stele models fetch
	@PATH="$$PATH:$(SEAWEEDFS)/bin" scripts/run-tests.sh $(BUILD) $(filter-out $(SKIP) $(NEEDS_WEED),$(ONLY))

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# Sanitized, these would take CI past ten minutes, so QUICK=1 leaves them out. It keeps the parsers,
# and whole jobs with and without a reading.
HEAVY = sample/restore queue/shared $(addprefix service/,detect lifecycle operation restore train_ocr) \
	$(addprefix unit/,auto compare core detect evidence exemplars face glyph_sources glyphs height learned) \
	$(addprefix unit/,lpips metrics search strokes surface train_ocr widths)

# What `make sanitize QUICK=1` leaves out or cuts short, so that CI need not run the others twice.
SHORTENED = $(patsubst tests/%.c,%,$(shell grep -lwE 'SLOW|SANITIZED' tests/*/*.c))
test-rest:
	@$(MAKE) test ONLY='$(filter browser/page $(HEAVY) $(SHORTENED),$(ONLY))'

# The CUDA module cannot be instrumented, so it is not built a second time; and the browser's tests
# would only go through the same C again.
sanitize:
	@UBSAN_OPTIONS=print_stacktrace=1 \
		$(MAKE) test SKIP='browser/page $(SKIP) $(if $(QUICK),$(HEAVY))' CUDA=0 BUILD=$(BUILD)/sanitize CFLAGS='-Og -g1 $(SANITIZERS)'
