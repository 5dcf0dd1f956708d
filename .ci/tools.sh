# shellcheck shell=bash
# Installs the programs that CI needs, once for each list, and puts them on the PATH.

from_debian=(binutils-mingw-w64-x86-64 chromium firefox-esr g++ gcc gcc-arm-none-eabi iproute2 qemu-user texlive-latex-recommended wine wine64 zip)
from_conda=(docker-compose etcd go-task golangci-lint kubernetes-client kubernetes-server minio-server mypy openssh ruff shellcheck temporalio-cli)
# Ant follows MuJoCo 3.3.2, which conda-forge pairs with Gymnasium 1 only for this Python.
for_python=(python=3.11 'gymnasium>=1' imageio mujoco-python=3.3.2 onnx onnxruntime)
# The Python package is built, checked and run with these.
for_notebook=(python=3.11 'gymnasium>=1' hatchling ipykernel nbclient pandas pandas-stubs pip)

if ! dpkg --status "${from_debian[@]}" >/dev/null 2>&1; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${from_debian[@]}" >/dev/null
fi

cache="${XDG_CACHE_HOME:-$HOME/.cache}/evolane-ci"
# The linter's cache holds paths, so one that another checkout filled misses this one's nolint comments.
GOLANGCI_LINT_CACHE="$cache/lint-$(pwd -P | sha256sum | cut -c 1-12)"
export GOLANGCI_LINT_CACHE

# conda_environment PACKAGE... prints the folder of an environment that holds them.
conda_environment() {
	local folder
	folder="$cache/$(echo "$@" | sha256sum | cut -c 1-12)"
	if [ ! -e "$folder/complete" ]; then
		rm -rf "$folder"
		micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@" >&2 || return
		touch "$folder/complete"
	fi
	echo "$folder"
}

tools=$(conda_environment "${from_conda[@]}")
# conda-forge's MuJoCo finds its plug-ins through this variable.
CONDA_PREFIX=$(conda_environment "${for_python[@]}")
notebook=$(conda_environment "${for_notebook[@]}")
export NOTEBOOK_PYTHON="$notebook/bin/python"
export CONDA_PREFIX EVOLANE_PYTHON="$CONDA_PREFIX/bin/python" PATH="$PATH:$tools/bin"
