# shellcheck shell=bash
# Installs the programs that CI needs, once for each list, and puts them on the PATH.

from_debian=(binutils-mingw-w64-x86-64 chromium firefox-esr g++ gcc gcc-arm-none-eabi iproute2 qemu-user texlive-latex-recommended wine wine64 zip)
from_conda=(docker-compose etcd go-task golangci-lint kubernetes-client kubernetes-server minio-server mypy openssh ruff shellcheck temporalio-cli)
# Ant follows MuJoCo 3.3.2, which conda-forge pairs with Gymnasium 1 only for this Python.
for_python=(python=3.11 fmpy-base 'gymnasium>=1' imageio mujoco-python=3.3.2 onnx onnxruntime)
# The Python package is built, checked and run with these.
for_notebook=(python=3.11 fmpy-base 'gymnasium>=1' hatchling ipykernel nbclient pandas pandas-stubs pip)
# Without the version, conda-forge gives an OpenModelica that cannot build an FMU.
for_modelica=('omcompiler>=1.26' c-compiler cmake make zip)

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

# modelica_fmu FOLDER NAME prints the file of the FMU that FOLDER/build.mos makes of NAME.mo.
modelica_fmu() {
	local folder modelica
	folder="$cache/fmu-$({ echo "${for_modelica[@]}"; cat "$1/build.mos" "$1/$2.mo"; } | sha256sum | cut -c 1-12)"
	if [ ! -e "$folder/complete" ]; then
		modelica=$(conda_environment "${for_modelica[@]}") || return
		rm -rf "$folder"
		mkdir -p "$folder"
		cp "$1/build.mos" "$1/$2.mo" "$folder"
		# omc exits with 0 whatever happens.
		(cd "$folder" && PATH="$modelica/bin:$PATH" omc build.mos >&2 && [ -e "$2.fmu" ]) || return
		touch "$folder/complete"
	fi
	echo "$folder/$2.fmu"
}

TANK_FMU=$(modelica_fmu "$(dirname "${BASH_SOURCE[0]}")/../examples/fmu" Tank)
export TANK_FMU
tools=$(conda_environment "${from_conda[@]}")
# conda-forge's MuJoCo finds its plug-ins through this variable.
CONDA_PREFIX=$(conda_environment "${for_python[@]}")
notebook=$(conda_environment "${for_notebook[@]}")
export NOTEBOOK_PYTHON="$notebook/bin/python"
export CONDA_PREFIX EVOLANE_PYTHON="$CONDA_PREFIX/bin/python" PATH="$PATH:$tools/bin"
