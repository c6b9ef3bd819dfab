# The numerical core: its flags, and the checks that it shares between back ends.

# Optimised even in sanitizer builds, where these would otherwise take most of the time. Without
# traps, comparisons of floats vectorise; nothing here reads the floating-point flags.
HOT = $(BUILD)/kernels/cpu/%.o $(patsubst %,$(BUILD)/engine/fill/%.o,matches kriging matrix)
$(HOT): override CFLAGS += -O3 -ffp-contract=fast -fno-trapping-math -fno-math-errno

# The loops over planes vectorise too. No product is fused, so every processor rounds them alike.
PLANAR = $(patsubst %,$(BUILD)/engine/%.o,image/plane image/filter image/mean fill/sketch letters/strips object/field)
$(PLANAR): override CFLAGS += -O3 -fno-trapping-math -fno-math-errno

# With UBSan as well as ASan, these loops alone would take CI past ten minutes.
ARITHMETIC = $(HOT) $(patsubst %,$(BUILD)/engine/%.o,image/plane image/filter image/window fill/hand align/match)
$(ARITHMETIC): override CFLAGS += -fno-sanitize=undefined

# The oracle is the measure, not what is measured.
$(BUILD)/tests/core/oracle.o: override CFLAGS += -O2 -fno-sanitize=all

CORE_CHECKS = $(call objects,$(call sources,tests/core))
$(BUILD)/unit-tests: $(CORE_CHECKS)
