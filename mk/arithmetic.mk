# The flags of the code that computes.

# Its loops vectorise only without traps and errno, neither of which it reads. No product is fused,
# so every processor rounds them alike.
$(BUILD)/engine/%.o $(BUILD)/kernels/%.o: override CFLAGS += -ftree-vectorize -fno-trapping-math -fno-math-errno

in_engine = $(patsubst %,$(BUILD)/engine/%.o,$(1))

# These are optimised even in sanitizer builds, where they would otherwise take most of the time.
PRODUCTS = $(BUILD)/kernels/cpu/%.o $(call in_engine,fill/hand fill/matches fill/kriging fill/matrix)
METRICS = $(call in_engine,$(addprefix metrics/,fidelity likeness lpips stages trunk))
PLANES = $(call in_engine,image/plane image/filter image/mean image/window fill/sketch letters/strips object/field)
$(PRODUCTS) $(METRICS): override CFLAGS += -O3 -ffp-contract=fast
$(PLANES): override CFLAGS += -O3

# With UBSan as well as ASan, these loops alone would take CI past ten minutes.
$(PRODUCTS) $(call in_engine,image/plane image/filter image/window align/match glyphs/shape): \
	override CFLAGS += -fno-sanitize=undefined
