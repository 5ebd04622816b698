# cp .env.example .env, fill in the three secrets, then: docker compose up -d --scale worker=4
name: collarette

x-collarette: &collarette
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  env_file: [{ path: .env, required: false }]
  environment:
    COLLARETTE_DATA_DIR: /data
    COLLARETTE_DATABASE_URL: postgresql://collarette@postgres:5432/collarette
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    COLLARETTE_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    COLLARETTE_API_KEYS: ${COLLARETTE_API_KEYS:?set owner:key pairs in .env}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  api:
    <<: *collarette
    command: [serve, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    ports: ["${API_ADDRESS:-127.0.0.1:8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.urlopen("http://127.0.0.1:8000/health?of=api", timeout=5)
      interval: 10s
      start_period: 30s

  worker:
    <<: *collarette
    command: [worker, --workers, "1"]
    healthcheck:
      test: [CMD, collarette, worker, --check]
      interval: 60s
      timeout: 20s
      start_period: 60s

  migrate:
    <<: *collarette
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: collarette
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, collarette]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
  redis:
