# `make bench` times every feature, on CASE if that is given, and then what `make bench-step` does: an
# evaluation with its L-BFGS step, whose variables tests/bench/run.sh lists.
.PHONY: bench bench-step

DEVICE ?= cpu

$(BUILD)/bench-step: $(BUILD)/tests/bench/step.o
$(BUILD)/bench-loss: $(BUILD)/tests/bench/loss.o
$(BUILD)/bench-step $(BUILD)/bench-loss: $(call objects,tests/bench/case.c $(call sources,tests/core)) \
		$(BUILD)/libstele.a
	$(LINK)

bench: all weights sample
	@scripts/setup.sh bench
	@tests/bench/features.sh $(BUILD) $(CASE)
	@$(MAKE) bench-step

bench-step: all $(BUILD)/bench-step $(BUILD)/bench-loss
	@tests/bench/run.sh $(BUILD)/bench-step $(DEVICE)

# For tests/bench/training.sh and tests/peers/training.py.
$(BUILD)/bench-training: $(call objects,tests/bench/training.c $(call sources,tests/core)) \
		$(BUILD)/libstele.a
	$(LINK)

# For tests/bench/metrics.sh.
$(BUILD)/bench-metrics: $(BUILD)/tests/bench/metrics.o $(BUILD)/libstele.a
	$(LINK)
