# make fuzz [FUZZ=NAME] [FUZZ_SECONDS=600]: libFuzzer on our own parsers, under sanitizers.
.PHONY: fuzz fuzzers

FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600

$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/libstele.a
	$(LINK) -fsanitize=fuzzer

# What a run finds is kept, so the next goes further. A failing input is left beside it.
fuzzed-%: $(BUILD)/fuzz-%
	@mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* tests/fuzz/seeds/$*

.PRECIOUS: $(BUILD)/fuzz-% $(BUILD)/tests/fuzz/%.o

fuzzers: $(FUZZ:%=fuzzed-%)

fuzz:
	@scripts/setup.sh build fuzz
	@$(MAKE) fuzzers CC=clang-22 CUDA=0 BUILD=$(BUILD)/fuzz \
		CFLAGS='-O1 -g1 $(SANITIZERS) -fsanitize=fuzzer-no-link'
