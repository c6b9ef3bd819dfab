# The checks that the back ends share.

# The oracle is the measure, not what is measured.
$(BUILD)/tests/core/oracle.o: override CFLAGS += -O2 -fno-sanitize=all

CORE_CHECKS = $(call objects,$(call sources,tests/core))
$(BUILD)/unit-tests: $(CORE_CHECKS)
