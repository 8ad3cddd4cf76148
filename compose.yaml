# `docker compose up -d`, then `docker compose logs sortroom` for the link that creates the first administrator.
services:
  sortroom:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:3000:3000"
    # Docker Desktop knows this name by itself; Docker on Linux must be told.
    extra_hosts:
      - "host.docker.internal:host-gateway"
    env_file:
      - path: .env
        required: false
    volumes:
      - data:/data
    stop_grace_period: 30s

volumes:
  data:
