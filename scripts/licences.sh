#!/usr/bin/env bash
# Prints the licences and notices of all that the program links, for the system in GOOS and GOARCH.
set -euo pipefail
shopt -s nullglob nocaseglob
cd "$(dirname "$0")/.."

# show NAME FILE
show() {
	printf '\n======== %s ========\n\n' "$1"
	cat "$2"
}

echo "evolane includes the works below. Each Go module's source is at https://pkg.go.dev/MODULE@VERSION."
show "Go" "$(go env GOROOT)/LICENSE"
show "idiomorph" read/dashboard/idiomorph/LICENSE

# A folder between a package and its module's root may have a licence of its own.
format='{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}'
CGO_ENABLED=0 go list -deps -f "$format" ./cmd/evolane | while IFS='|' read -r module root folder; do
	found=
	while [[ $folder == "$root"* ]]; do
		for file in "$folder"/{*licen[cs]e,copying,notice,patents}*; do
			if [[ -f $file && $file != *.go ]]; then
				found=yes
				echo "$module${file#"$root"}|$file"
			fi
		done
		folder=${folder%/*}
	done
	[ -n "$found" ] || echo "$module, which comes with no licence file|/dev/null"
done | LC_ALL=C sort -u | while IFS='|' read -r name file; do show "$name" "$file"; done
