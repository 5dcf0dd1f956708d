#!/usr/bin/env bash
# Creates FOLDER/env, with a new cluster's addresses and generated passwords, unless it is there.
# Shells and Compose both read it.
set -euo pipefail

folder=${1:-evolane-cluster}
[ -e "$folder/env" ] && exit
password() { od -An -N"$1" -tx1 /dev/urandom | tr -d ' \n'; }
key=$(password 10) secret=$(password 20)
: "${TEMPORAL_PORT:=7233}" "${UI_PORT:=8233}" "${S3_PORT:=9000}"

umask 077
mkdir -p "$folder"
cat >"$folder/env" <<END
export EVOLANE_TEMPORAL=127.0.0.1:$TEMPORAL_PORT
export EVOLANE_TEMPORAL_UI=http://127.0.0.1:$UI_PORT
export EVOLANE_S3_ENDPOINT=http://127.0.0.1:$S3_PORT
export EVOLANE_STORE=s3://evolane/runs
export AWS_ACCESS_KEY_ID=$key
export AWS_SECRET_ACCESS_KEY=$secret
export AWS_SESSION_TOKEN=

# For the servers.
TEMPORAL_PORT=$TEMPORAL_PORT
UI_PORT=$UI_PORT
S3_PORT=$S3_PORT
MINIO_ROOT_USER=$key
MINIO_ROOT_PASSWORD=$secret
POSTGRES_PASSWORD=$(password 20)
END
