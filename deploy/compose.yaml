# deploy/env.sh
# docker compose --env-file evolane-cluster/env -f deploy/compose.yaml up --scale worker=2
name: evolane

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: &database-password ${POSTGRES_PASSWORD:?run deploy/env.sh and pass its file as --env-file}
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [database]
    healthcheck:
      # While it sets itself up, it answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]
      interval: 2s
      retries: 60

  schema:
    image: temporalio/admin-tools:1.31.0
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgres
      SQL_PORT: "5432"
      SQL_USER: temporal
      SQL_PASSWORD: *database-password
    networks: [database]
    entrypoint: [sh, -ec]
    command:
      - |
        for schema in temporal visibility; do
          export SQL_DATABASE=evolane_$$schema
          temporal-sql-tool create
          temporal-sql-tool setup-schema --version 0.0
          temporal-sql-tool update-schema --schema-dir /etc/temporal/schema/postgresql/v12/$$schema/versioned
        done

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      schema: {condition: service_completed_successfully}
    environment:
      DB: postgres12
      DB_PORT: "5432"
      DBNAME: evolane_temporal
      VISIBILITY_DBNAME: evolane_visibility
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *database-password
      NUM_HISTORY_SHARDS: "64"
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/settings.yaml
    volumes: [./temporal.yaml:/etc/temporal/settings.yaml:ro]
    networks: [default, database]
    ports: ["127.0.0.1:${TEMPORAL_PORT:-7233}:7233"]

  namespace:
    image: temporalio/admin-tools:1.31.0
    restart: on-failure
    depends_on: [temporal]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -ec]
    command:
      - temporal operator namespace describe --namespace default || temporal operator namespace create --namespace default

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on: [temporal]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:${UI_PORT:-8233}:8080"]

  s3:
    image: ${MINIO_IMAGE:-minio/minio:RELEASE.2025-01-20T14-49-07Z}
    restart: unless-stopped
    environment:
      MINIO_ROOT_USER: &access-key ${MINIO_ROOT_USER:?run deploy/env.sh and pass its file as --env-file}
      MINIO_ROOT_PASSWORD: &secret-key ${MINIO_ROOT_PASSWORD:?run deploy/env.sh and pass its file as --env-file}
      MINIO_UPDATE: "off"
      MINIO_BROWSER: "off"
    # MinIO takes a folder for a bucket.
    entrypoint: [sh, -ec]
    command: [mkdir -p /data/evolane && exec minio server /data]
    volumes: [s3:/data]
    ports: ["127.0.0.1:${S3_PORT:-9000}:9000"]

  worker:
    build: {context: .., dockerfile: deploy/Dockerfile}
    # A worker exits if it starts before its servers.
    restart: unless-stopped
    depends_on: [temporal, s3]
    environment:
      EVOLANE_TEMPORAL: temporal:7233
      EVOLANE_STORE: s3://evolane/runs
      EVOLANE_S3_ENDPOINT: http://s3:9000
      EVOLANE_WORKERS: ${EVOLANE_WORKERS:-}
      AWS_ACCESS_KEY_ID: *access-key
      AWS_SECRET_ACCESS_KEY: *secret-key
    command: [worker, --listen, ":9464"]
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9464/healthz"]

networks:
  database: {internal: true}

volumes:
  postgres:
  s3:
