# Without errno and traps, the square roots and comparisons of alignment vectorise.
$(BUILD)/engine/align/%.o: override CFLAGS += -fno-math-errno -fno-trapping-math
