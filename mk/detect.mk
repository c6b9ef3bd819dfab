# Without errno and traps, the square roots and comparisons of detection vectorise.
$(BUILD)/engine/detect/%.o: override CFLAGS += -fno-math-errno -fno-trapping-math
