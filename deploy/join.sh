#!/usr/bin/env bash
# Runs a worker that reaches the head node's loopback servers through SSH.
#
#   source evolane-cluster/env
#   deploy/join.sh [SSH OPTIONS] USER@HEAD
#
# The worker takes its settings from EVOLANE_* variables. SIGTERM or Ctrl-C drains it.
set -euo pipefail

[ $# -gt 0 ] || { echo "usage: $0 [SSH OPTIONS] USER@HEAD" >&2; exit 2; }
temporal=${EVOLANE_TEMPORAL:?first source the env file of the cluster}
s3=${EVOLANE_S3_ENDPOINT#http://}
head=("$@")
private=$(mktemp -d)
worker=

tunnel() { ssh -S "$private/socket" -o BatchMode=yes -o ServerAliveInterval=10 "$@" "${head[@]}"; }

# forward HOST:PORT prints a local address that leads there. Other workers may share this host.
forward() {
	for _ in {1..20}; do
		local address=127.0.0.1:$((20000 + RANDOM % 10000))
		tunnel -O forward -L "$address:$1" 2>/dev/null && echo "$address" && return
	done
	echo "cannot forward a local port to $1" >&2
	return 1
}

stop() {
	[ -z "$worker" ] || { kill "$worker" 2>/dev/null && wait "$worker"; } || true
	tunnel -O exit 2>/dev/null || true
	rm -rf "$private"
}
trap stop EXIT
trap 'exit 0' INT TERM HUP

tunnel -M -N -f
while true; do
	local_temporal=$(forward "$temporal")
	local_s3=$(forward "$s3")
	# Job control keeps Ctrl-C from the worker, which would take our SIGTERM for a second one.
	set -m
	evolane worker --temporal "$local_temporal" --s3-endpoint "http://$local_s3" </dev/null &
	set +m
	worker=$!
	while tunnel -O check 2>/dev/null; do
		kill -0 "$worker" 2>/dev/null || { wait "$worker"; exit; }
		sleep 1
	done
	# Another user of this host could now listen on the tunnel's ports, so the worker must go.
	kill -KILL "$worker" 2>/dev/null || true
	worker=
	echo "the tunnel broke: connecting again" >&2
	rm -f "$private/socket"
	until tunnel -M -N -f; do sleep 5; done
done
