# The service, as user 10001. docs/deployment.md says how to run it.
#   docker build -t stele .
#   docker build -t stele-cuda --build-arg FLAVOUR=cuda .
ARG FLAVOUR=cpu

FROM debian:12-slim AS cpu-tools
FROM debian:12-slim AS cpu-base
FROM nvidia/cuda:13.0.2-cudnn-devel-ubuntu24.04 AS cuda-tools
FROM nvidia/cuda:13.0.2-cudnn-runtime-ubuntu24.04 AS cuda-base

FROM ${FLAVOUR}-tools AS build
ARG FLAVOUR
WORKDIR /src
COPY scripts/setup.sh scripts/packages.txt scripts/
RUN scripts/setup.sh run build deb
COPY . .
RUN make deb CUDA="$([ "$FLAVOUR" = cuda ] && echo 1 || echo 0)"

FROM ${FLAVOUR}-base
COPY --from=build /src/build/stele_*.deb /tmp/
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
