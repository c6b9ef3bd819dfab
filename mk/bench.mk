# `make bench` times an evaluation with its L-BFGS step; tests/bench/run.sh lists its variables.
.PHONY: bench

DEVICE ?= cpu

$(BUILD)/bench-step: $(BUILD)/tests/bench/step.o
$(BUILD)/bench-loss: $(BUILD)/tests/bench/loss.o
$(BUILD)/bench-step $(BUILD)/bench-loss: $(call objects,tests/bench/case.c $(call sources,tests/core)) \
		$(BUILD)/libstele.a
	$(LINK)

bench: all $(BUILD)/bench-step $(BUILD)/bench-loss
	@tests/bench/run.sh $(BUILD)/bench-step $(DEVICE)

# For tests/bench/training.sh and tests/peers/training.py.
$(BUILD)/bench-training: $(call objects,tests/bench/training.c $(call sources,tests/core)) \
		$(BUILD)/libstele.a
	$(LINK)
