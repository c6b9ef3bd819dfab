# One machine. `docker compose up -d`, and `docker compose logs stele` shows the first key.
name: stele

x-stele: &stele
  image: stele
  volumes: [stele:/var/lib/stele]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  weights:
    <<: *stele
    build: ../..
    # Offline, the weights that are already there will do.
    entrypoint: [sh, -c, "stele models fetch || stele models list"]
    healthcheck: {disable: true}

  stele:
    <<: *stele
    pull_policy: never
    depends_on:
      weights: {condition: service_completed_successfully}
    # Put TLS in front before you publish it further.
    ports: ["127.0.0.1:8080:8080"]
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  stele:
