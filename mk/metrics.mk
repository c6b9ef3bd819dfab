# The metrics' inner loops.
$(patsubst %,$(BUILD)/engine/metrics/%.o,fidelity likeness lpips stages trunk): \
	override CFLAGS += -O3 -ffp-contract=fast -fno-math-errno -fno-trapping-math

$(BUILD)/api/archive/markup.o: api/archive/page.css

# For tests/bench/metrics.sh.
$(BUILD)/bench-metrics: $(BUILD)/tests/bench/metrics.o $(BUILD)/libstele.a
	$(LINK)
