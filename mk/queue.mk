# make fault-run [SEED=1] [KILLS=200]   kills daemons and workers, on SQLite and then on PostgreSQL and S3
.PHONY: fault-run weed

SEED ?= 1
KILLS ?= 200
SEAWEEDFS = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/stele/seaweedfs

$(BUILD)/queue-tests: $(call objects,$(call sources,tests/queue) tests/service/client.c tests/service/process.c)

$(BUILD)/fault-run: $(call objects,tests/faults/main.c tests/service/client.c tests/service/process.c \
		$(addprefix tests/queue/,faults.c servers.c) \
		$(addprefix tests/support/,pictures.c program.c scratch.c weights.c)) $(BUILD)/libstele.a
	$(LINK) $(shell pkg-config --libs check)

# The tests' S3 server. Debian has none, and conda-forge has this one. Where it cannot be had, the
# tests that need it are left out, but never in CI.
HAS_WEED = $(shell PATH="$$PATH:$(SEAWEEDFS)/bin"; command -v weed)
NEEDS_WEED = $(if $(HAS_WEED)$(shell command -v micromamba)$(CI),,queue/shared)

weed:
ifeq ($(NEEDS_WEED),)
	$(if $(HAS_WEED),,micromamba create --yes --quiet --prefix $(SEAWEEDFS) --channel conda-forge seaweedfs)
else
	@echo "Leaving out the tests on PostgreSQL and S3: they need SeaweedFS's weed, or micromamba to install it."
endif

fault-run: all $(BUILD)/fault-run weed
	@$(BUILD)/fault-run $(SEED) $(KILLS) 1
	@PATH="$$PATH:$(SEAWEEDFS)/bin" $(BUILD)/fault-run $(SEED) $(KILLS) 3
