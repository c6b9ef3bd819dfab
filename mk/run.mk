# From a fresh machine to a running service.
.PHONY: setup weights sample run

# These goals install missing packages before anything is compiled.
SETUP = $(if $(filter run test sanitize weights install deb,$(MAKECMDGOALS)),setup)
SETUP += $(if $(MAKECMDGOALS)$(call ask,--modversion),,setup)

setup: compiler
	@scripts/setup.sh run build $(if $(filter test sanitize,$(MAKECMDGOALS)),test)

# Offline, the weights that are already installed will do.
weights: $(BUILD)/stele
	@$(BUILD)/stele models fetch || \
		{ $(BUILD)/stele models list && echo "Carrying on with the installed weights."; }

# Not from the library, which holds the sample.
$(BUILD)/draw-sample: $(call objects,$(call sources,sample) engine/image/plane.c engine/image/filter.c engine/align/skeletons.c)
	$(LINK)

sample: $(BUILD)/sample/image.png
$(BUILD)/sample/image.png: $(BUILD)/draw-sample
	$< $(@D)

run: all weights sample
	@exec scripts/run.sh $(BUILD)
