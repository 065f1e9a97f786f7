# From the project's folder, with your tokens in .env: docker compose --file docker/compose.yaml up --build --detach
name: thumbwise

services:
  bot:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    env_file:
      - path: ../.env
        required: false
    # These win over .env, whose values are for a bot outside a container.
    environment:
      REDIS_URL: redis://redis:6379
      HOST: 0.0.0.0
      PORT: "3000"
    # For a proxy on this machine that adds TLS. Socket Mode needs no port.
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      redis:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

  # It has no password, so it publishes no port: only the bot reaches it.
  redis:
    image: redis:8-alpine
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - votes:/data
    healthcheck:
      # redis-cli succeeds on an error reply too, such as the one while the file is loading.
      test: redis-cli ping | grep -q PONG
      interval: 5s
      start_period: 60s
    restart: unless-stopped

volumes:
  votes:
