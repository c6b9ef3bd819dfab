$(BUILD)/api/archive/markup.o: api/archive/page.css

# For tests/bench/metrics.sh.
$(BUILD)/bench-metrics: $(BUILD)/tests/bench/metrics.o $(BUILD)/libstele.a
	$(LINK)
