# The service, as user 10001. docs/deployment.md says how to run it.
#   docker build -t stele .
#   docker build -t stele-cuda --build-arg FLAVOUR=cuda .
ARG FLAVOUR=cpu

FROM debian:forky-slim AS package
WORKDIR /src
COPY scripts/setup.sh scripts/packages.txt scripts/
RUN scripts/setup.sh compiler run build deb
COPY . .
RUN make deb

FROM debian:forky-slim AS cpu
COPY --from=package /src/build/stele_*.deb /tmp/
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/stele stele \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /tmp/stele_*.deb \
    && rm -r /tmp/stele_*.deb /var/lib/apt/lists/*
USER 10001
ENV STELE_MODELS=/var/lib/stele/models STELE_DATA=/var/lib/stele/data STELE_LISTEN=0.0.0.0:8080
VOLUME /var/lib/stele
EXPOSE 8080
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["stele"]
CMD ["serve"]

# NVIDIA's image has GCC 13, which suits nvcc and the module but cannot build the program.
FROM nvidia/cuda:13.0.2-cudnn-devel-ubuntu24.04 AS module
WORKDIR /src
COPY . .
RUN make build/libstele-cuda.so
# What the module links, and what cuDNN loads in turn.
RUN mkdir /libraries && cp --dereference --target-directory /libraries \
    /usr/lib/*-linux-gnu/libcudnn*.so.9 /usr/local/cuda/lib64/libcublas*.so.13 \
    /usr/local/cuda/lib64/libnvrtc.so.13 /usr/local/cuda/lib64/libnvrtc-builtins.so.13.0

FROM cpu AS cuda
COPY --from=module /libraries/ /usr/lib/
COPY --from=module /src/build/libstele-cuda.so /usr/lib/stele/
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility

FROM ${FLAVOUR}
