# Static checks. clang-tidy leaves a stamp for each file, so a second run checks only what changed.
.PHONY: lint lint-setup format

CODE = $(sort $(shell find kernels engine api server sample tests \
	-name '*.[ch]' -o -name '*.cu' -o -name '*.cuh'))

# Code that includes CUDA's headers is left to nvcc's warnings, so that lint needs no CUDA.
TIDIED = $(filter-out kernels/cuda/% tests/gpu/%,$(filter %.c,$(CODE)))

# At its default depth the path analyser takes most of the time. ANALYZER= restores that.
ANALYZER = -Xclang -analyzer-config -Xclang max-nodes=8000
$(BUILD)/tidy/tests/%: ANALYZER = -Xclang -analyzer-config -Xclang max-nodes=1000

lint-setup:
	@scripts/setup.sh build test lint

lint: $(TIDIED:%=$(BUILD)/tidy/%.ok) | lint-setup
	@clang-format-22 --dry-run --Werror $(CODE)
	shellcheck .ci/run deploy/debian/p* $(wildcard scripts/*.sh tests/*/*.sh)
	shellcheck --shell=bash deploy/completion.bash
	flake8 --max-line-length 110 --extend-ignore E203 tests
	scripts/check-imports.sh
	scripts/check-links.sh

$(BUILD)/tidy/%.ok: % $(filter %.h,$(CODE)) .clang-tidy | lint-setup
	@mkdir -p $(@D)
	@echo TIDY $<
	@clang-tidy-22 --quiet $< -- $(filter-out -M%,$(STELE_CFLAGS)) $(ANALYZER) \
		-Wreserved-identifier -Wno-reserved-macro-identifier -fno-caret-diagnostics
	@touch $@

format: | lint-setup
	@clang-format-22 -i $(CODE)
