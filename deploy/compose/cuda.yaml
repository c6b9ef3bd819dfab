# With GPUs: docker compose -f compose.yaml -f cuda.yaml up -d
services:
  weights:
    image: stele-cuda
    build:
      args: {FLAVOUR: cuda}

  stele:
    image: stele-cuda
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
