# The metrics' inner loops.
$(patsubst %,$(BUILD)/engine/metrics/%.o,fidelity likeness lpips stages trunk): \
	override CFLAGS += -O3 -ffp-contract=fast -fno-math-errno -fno-trapping-math

$(BUILD)/api/archive/markup.o: api/archive/page.css
