# The CUDA module, built where nvcc and cuDNN are found. CUDA=0 leaves it out.
# `make gpu-test` needs nothing else but a C compiler: no packages, no weights.
.PHONY: cuda-module gpu-test cudnn-test

NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
CUDA_HOME ?= $(abspath $(dir $(realpath $(NVCC)))..)
CUDNN_HOME ?= $(CUDA_HOME)
CUDNN_HEADERS = $(firstword $(dir $(wildcard \
	$(CUDNN_HOME)/include/cudnn.h /usr/include/cudnn.h /usr/include/*-linux-gnu/cudnn.h)))
CUDA ?= $(if $(and $(NVCC),$(CUDNN_HEADERS)),1,0)

# CUDA 13 takes no host compiler after GCC 15. Without one of these, nvcc tries g++.
CUDAHOSTCXX ?= $(firstword $(foreach version,15 14 13 12,$(shell command -v g++-$(version))))
CUDA_COMPILER = $(NVCC) $(CUDAHOSTCXX:%=-ccbin %)

CUDA_INCLUDES = -isystem $(CUDA_HOME)/include -Xcompiler -idirafter,$(CUDNN_HEADERS)
CUDA_FOLDERS = $(sort $(wildcard $(foreach home,$(CUDNN_HOME) $(CUDA_HOME),$(home)/lib64 $(home)/lib)))
CUDA_LIBS = $(foreach folder,$(CUDA_FOLDERS),-L$(folder) -Xlinker -rpath=$(folder)) -l:libcudnn.so.9

# Turing, Ampere with Ada, and Hopper; the driver compiles the last for anything newer.
CUDA_TARGETS = -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=sm_80 \
	-gencode=arch=compute_90,code=[sm_90,compute_90]
$(BUILD)/module/kernels/cuda/hopper.o: CUDA_TARGETS = -gencode=arch=compute_90a,code=sm_90a

$(BUILD)/module/%.o: %.cu
	@mkdir -p $(@D)
	@echo NVCC $<
	@$(CUDA_COMPILER) -std=c++20 -O3 -I. $(CUDA_INCLUDES) $(CUDA_TARGETS) -MMD -MP $(if $(CI),-Werror all-warnings) \
		-Xcompiler '-fPIC -fvisibility=hidden $(WARNINGS)' -c -o $@ $<

# Without the packages' flags or CFLAGS: a bare host has no packages, and sanitizers break CUDA.
# Such hosts have GCC 13, which knows C23 as c2x.
$(BUILD)/module/%.o: %.c
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) -std=c2x -D_GNU_SOURCE -DSTELE_BARE_HOST -O3 -I. -isystem $(CUDA_HOME)/include \
		-idirafter $(CUDNN_HEADERS) $(WARNINGS) -fPIC -fvisibility=hidden -MMD -MP -c -o $@ $<

bare = $(patsubst %,$(BUILD)/module/%.o,$(basename $(1)))
SHARED_KERNELS = $(call bare,kernels/backend.c kernels/index.c kernels/region.c)
BARE_CORE = $(SHARED_KERNELS) \
	$(call bare,kernels/module.c engine/error.c $(call sources,engine/nn engine/vgg engine/mesa tests/core))

$(BUILD)/libstele-cuda.so: $(call bare,$(wildcard kernels/cuda/*.cu kernels/cuda/*.c)) $(SHARED_KERNELS)
	@echo LINK $@
	@$(CUDA_COMPILER) -shared -o $@ $^ $(CUDA_LIBS) -lcublas

$(BUILD)/gpu-parity: $(call bare,tests/gpu/parity.c)
$(BUILD)/gpu-step: $(call bare,tests/bench/step.c tests/bench/case.c)
$(BUILD)/gpu-parity $(BUILD)/gpu-step: $(BARE_CORE) | $(BUILD)/libstele-cuda.so
	@echo LINK $@
	@$(CC) -o $@ $^ -ldl -lm

$(BUILD)/cudnn-plans: $(call bare,tests/gpu/plans.c kernels/cuda/cudnn_plans.c) $(SHARED_KERNELS)
	@echo LINK $@
	@$(CC) -o $@ $^ $(CUDA_LIBS)

# The second run takes the path of GPUs other than Hopper.
gpu-test: $(BUILD)/gpu-parity $(BUILD)/gpu-step
	$(BUILD)/gpu-parity
	STELE_CUDNN_ONLY=1 $(BUILD)/gpu-parity
	@tests/bench/run.sh $(BUILD)/gpu-step cuda

cudnn-test: $(BUILD)/cudnn-plans
	$<

ifeq ($(CUDA),1)
all cuda-module: $(BUILD)/libstele-cuda.so
test: cudnn-test
endif
