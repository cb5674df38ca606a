# See "A container" in docs/hosting.md.
services:
  pbem:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data", "backups:/backups"]

  proxy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    command: ["caddy", "reverse-proxy", "--from", "${DOMAIN:-localhost}", "--to", "pbem:8000"]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]

volumes:
  data:
  backups:
  certificates:
