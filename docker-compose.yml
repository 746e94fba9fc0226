# Two replicas, PostgreSQL, Prometheus and Grafana on one machine. See docs/deploying.md.
#
#   docker compose up --build --wait
#   docker compose run --rm -T secrets cat /secrets/client/token
name: skulk

x-replica: &replica
  image: skulk
  pull_policy: never
  environment:
    SKULKD_STORE: postgresql://skulk@postgres/skulk
    SKULKD_TOKENS: /secrets/skulkd/tokens
    PGPASSFILE: /secrets/skulkd/pgpass
  volumes:
    - skulkd-secrets:/secrets/skulkd:ro
  tmpfs: [/tmp]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    secrets: {condition: service_completed_successfully}
    postgres: {condition: service_healthy}
  restart: unless-stopped
  # Calls get ten seconds to end. The health check is the image's.
  stop_grace_period: 20s

services:
  secrets:
    image: skulk
    pull_policy: never
    build: {context: ., dockerfile: deploy/Dockerfile}
    # A new volume belongs to root.
    user: root
    entrypoint: []
    command: [sh, /make-secrets.sh]
    volumes:
      - ./deploy/make-secrets.sh:/make-secrets.sh:ro
      - client-secrets:/secrets/client
      - grafana-secrets:/secrets/grafana
      - postgres-secrets:/secrets/postgres
      - skulkd-secrets:/secrets/skulkd
    read_only: true
    network_mode: none
    healthcheck: {disable: true}

  skulkd-1:
    <<: *replica
    ports: ["127.0.0.1:7455:7455"]

  skulkd-2:
    <<: *replica
    ports: ["127.0.0.1:7465:7455"]

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: skulk
      POSTGRES_DB: skulk
      POSTGRES_PASSWORD_FILE: /secrets/postgres/password
    volumes:
      - postgres-secrets:/secrets/postgres:ro
      - postgres-data:/var/lib/postgresql/data
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      # Over TCP, which opens only once the first start has made the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=skulk]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.5
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus-data:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana/password
      GF_SECURITY_SECRET_KEY__FILE: /secrets/grafana/secret-key
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/skulk.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana-secrets:/secrets/grafana:ro
      - grafana-data:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    depends_on:
      secrets: {condition: service_completed_successfully}
      prometheus: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

volumes:
  client-secrets:
  grafana-secrets:
  postgres-secrets:
  skulkd-secrets:
  grafana-data:
  postgres-data:
  prometheus-data:
