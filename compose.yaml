# One web process and two workers on a shared queue: fill in .env, then run `docker compose up --build`.
name: helmproof

x-helmproof: &helmproof
  build: .
  env_file: .env
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # HELMPROOF_DRAIN_SECONDS, and the time to hand back what is left.
  stop_grace_period: 30s
  depends_on:
    valkey: { condition: service_healthy }

x-environment: &environment
  HOST: 0.0.0.0
  PORT: "3000"
  REDIS_URL: redis://valkey:6379
  # Not published, so only this network reaches it.
  HELMPROOF_METRICS_HOST: 0.0.0.0
  HELMPROOF_METRICS_PORT: "9464"

services:
  web:
    <<: *helmproof
    environment: { <<: *environment, HELMPROOF_ROLE: web }
    ports: ["3000:3000"]

  worker:
    <<: *helmproof
    environment: { <<: *environment, HELMPROOF_ROLE: worker }
    volumes: ["cache:/var/cache/helmproof"]
    deploy:
      replicas: 2
      resources: { limits: { memory: 6g } }

  valkey:
    image: valkey/valkey:8-alpine
    command: [valkey-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: ["queue:/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s

volumes:
  cache:
  queue:
