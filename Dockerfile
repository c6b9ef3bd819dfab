# The CPU service. It listens on loopback only, so it runs on the host's network:
#   docker build -t stele .
#   docker run --rm -v stele:/var/lib/stele stele models fetch
#   docker run --network host -v stele:/var/lib/stele stele
FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/setup.sh scripts/packages.txt scripts/
RUN scripts/setup.sh build
COPY . .
RUN make && strip build/stele && scripts/runtime-packages.sh build/stele >build/packages

FROM debian:12-slim
COPY --from=build /src/scripts/setup.sh /src/scripts/packages.txt /src/build/packages /tmp/setup/
RUN /tmp/setup/setup.sh run \
    && xargs -a /tmp/setup/packages apt-get install --yes --no-install-recommends \
    && rm -r /tmp/setup /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/stele stele
COPY --from=build /src/build/stele /usr/local/bin/
USER 10001
ENV STELE_MODELS=/var/lib/stele/models STELE_DATA=/var/lib/stele/data
VOLUME /var/lib/stele
ENTRYPOINT ["stele"]
CMD ["serve"]
