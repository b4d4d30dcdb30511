# NOT RUN: this file has not been started. The same parts are tested without containers.
#
# Put beside it:
#   .env          PUBLIC_HOST, ISSUER, LOGIN_CLIENT_ID, LOGIN_CLIENT_SECRET, STORE_KEY and STORE_PASSWORD
#   servers.json  { "mcpServers": { … } }
#   tls/          cert.pem and key.pem, for PUBLIC_HOST
name: mcpmoor

x-gateway: &gateway
  build:
    context: ../../..
    dockerfile: examples/team/docker/Dockerfile
  command:
    - serve
    - --http=0.0.0.0:8808
    - --public-url=https://${PUBLIC_HOST:?}/mcp
    - --jwt-issuer=${ISSUER:?}
    - --jwt-scope=mcp:use
    - --login-client-id=${LOGIN_CLIENT_ID:?}
    - --store=redis://valkey:6379
    - --mcp-config=/etc/mcpmoor/servers.json
    - --settings=/etc/mcpmoor/settings.json
    - --audit=/var/log/mcpmoor/audit.jsonl
  environment:
    MCPMOOR_LOGIN_CLIENT_SECRET: ${LOGIN_CLIENT_SECRET:?}
    MCPMOOR_STORE_KEY: ${STORE_KEY:?}
    MCPMOOR_STORE_PASSWORD: ${STORE_PASSWORD:?}
  volumes:
    - ./servers.json:/etc/mcpmoor/servers.json:ro
    - ../settings.json:/etc/mcpmoor/settings.json:ro
    - audit:/var/log/mcpmoor
  # Reaps what the servers leave behind.
  init: true
  # Longer than the drain.
  stop_grace_period: 35s
  restart: unless-stopped
  depends_on: [valkey]

services:
  gateway-1: *gateway
  gateway-2: *gateway

  valkey:
    image: valkey/valkey:9
    command:
      - valkey-server
      - --requirepass
      - ${STORE_PASSWORD:?}
      - --appendonly
      - 'yes'
      - --maxmemory-policy
      - noeviction
    volumes:
      - valkey:/data
    restart: unless-stopped

  nginx:
    image: nginx:1.28
    ports: ['443:443']
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ../proxy.conf:/etc/nginx/mcpmoor-proxy.conf:ro
      - ./tls:/etc/nginx/tls:ro
    restart: unless-stopped
    depends_on: [gateway-1, gateway-2]

volumes:
  audit:
  valkey:
