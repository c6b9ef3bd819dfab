# One program for each folder of tests. CK_RUN_CASE=NAME build/unit-tests runs one file's.
.PHONY: test sanitize

TESTS = $(BUILD)/unit-tests $(BUILD)/service-tests $(BUILD)/queue-tests $(BUILD)/sample-tests

$(BUILD)/unit-tests: $(call objects,$(call sources,tests/unit))
$(BUILD)/service-tests: $(call objects,$(call sources,tests/service))
$(BUILD)/sample-tests: $(call objects,$(call sources,tests/sample))
$(TESTS): $(call objects,$(call sources,tests/support)) $(BUILD)/libstele.a
	$(LINK) $(shell pkg-config --libs check)

# The sample's tests alone need trained weights, and so the network, once.
test: all $(TESTS) $(BUILD)/fault-run sample weed
	@scripts/run-tests.sh $(BUILD)/unit-tests tests/unit
	@scripts/run-tests.sh $(BUILD)/service-tests tests/service
	@PATH="$$PATH:$(SEAWEEDFS)/bin" scripts/run-tests.sh $(BUILD)/queue-tests tests/queue
	@$(BUILD)/stele models list >/dev/null 2>&1 || $(BUILD)/stele models fetch
	@scripts/run-tests.sh $(BUILD)/sample-tests tests/sample
	@$(TEST_LAST)

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# The CUDA module cannot be instrumented, so it is not built a second time.
sanitize:
	@UBSAN_OPTIONS=print_stacktrace=1 \
		$(MAKE) test CUDA=0 BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g1 $(SANITIZERS)'
