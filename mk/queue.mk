# make fault-run [SEED=1] [KILLS=200]   kills daemons and workers, on SQLite and then on PostgreSQL and S3
.PHONY: fault-run weed

SEED ?= 1
KILLS ?= 200
SEAWEEDFS = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/stele/seaweedfs

$(BUILD)/queue-tests: $(call objects,$(call sources,tests/queue) tests/service/client.c)

$(BUILD)/fault-run: $(call objects,tests/faults/main.c tests/service/client.c \
		$(addprefix tests/queue/,faults.c fleet.c servers.c) \
		$(addprefix tests/support/,pictures.c program.c scratch.c weights.c)) $(BUILD)/libstele.a
	$(LINK) $(shell pkg-config --libs check)

# The tests' S3 server. Debian has none, and conda-forge has this one.
weed:
	@PATH="$$PATH:$(SEAWEEDFS)/bin"; command -v weed >/dev/null || \
		micromamba create --yes --quiet --prefix $(SEAWEEDFS) --channel conda-forge seaweedfs || \
		{ echo "The tests need SeaweedFS's weed on PATH, or micromamba to install it." >&2; exit 1; }

fault-run: all $(BUILD)/fault-run weed
	@$(BUILD)/fault-run $(SEED) $(KILLS) 1
	@PATH="$$PATH:$(SEAWEEDFS)/bin" $(BUILD)/fault-run $(SEED) $(KILLS) 3
