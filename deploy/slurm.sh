#!/usr/bin/env bash
# Each task of the array is a worker. From the folder that holds deploy/:
#
#   source evolane-cluster/env
#   sbatch --array=1-8 deploy/slurm.sh [SSH OPTIONS] USER@HEAD
#
# Without arguments, the workers reach the servers directly.
#SBATCH --job-name=evolane-worker
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=500M
#SBATCH --time=12:00:00
#SBATCH --requeue
# Only this script gets the signal, so the worker drains while its simulators and tunnel live.
#SBATCH --signal=B:TERM@90
set -euo pipefail

export EVOLANE_WORKERS=$SLURM_CPUS_PER_TASK
[ $# -gt 0 ] || exec evolane worker
exec "$SLURM_SUBMIT_DIR/deploy/join.sh" "$@"
