version: "3"

tasks:
  build:
    desc: Build bin/evolane
    cmd: go build -o bin/ ./cmd/evolane

  test:
    desc: Run the tests that need only Go
    cmd: go test ./...

  ci:
    desc: Run all that CI does
    cmd: bash .ci/run

  bench:
    desc: Time evolane, beside MuJoCo and Gymnasium if the Python in EVOLANE_PYTHON has them
    deps: [build]
    cmd: |
      python=${EVOLANE_PYTHON:-python3}
      if "$python" -c 'import gymnasium, mujoco' 2>/dev/null; then
        bin/evolane bench --format json {{.CLI_ARGS}} | "$python" scripts/compare_mujoco.py
      else
        echo "$python lacks gymnasium or mujoco, so evolane is timed alone" >&2
        bin/evolane bench {{.CLI_ARGS}}
      fi

  cluster:
    desc: Run MinIO, a scheduler and a worker on loopback until Ctrl-C. Flags after -- go to the worker
    deps: [build]
    cmd: PATH="$PWD/bin:$PATH" bash deploy/local.sh {{.CLI_ARGS}}

  reproduce:
    desc: Run both papers' experiments and write reports to reproduction/. Run it again to go on after a stop
    cmds:
      - task: reproduce:komura
      - task: reproduce:akaike

  reproduce:komura:
    desc: Komura et al. on CartPole, HalfCheetah and Ant, in about two CPU-hours
    cmds:
      - for: [cartpole-swingup, halfcheetah-v4, ant-v4-short]
        task: example
        vars: {NAME: "{{.ITEM}}", BASELINE: mbeann}
      - for: [cartpole-steps, cartpole-ranks, cartpole-dynamics, halfcheetah-steps, halfcheetah-ranks, halfcheetah-dynamics, ant-steps]
        task: example
        vars: {NAME: "{{.ITEM}}"}

  reproduce:ant:
    desc: Komura et al. on Ant with all five methods and the full budget, which takes many CPU-hours
    cmds:
      - task: example
        vars: {NAME: ant-v4, BASELINE: mbeann}

  reproduce:akaike:
    desc: Akaike et al. on the robot and tic-tac-toe
    cmds:
      - for: [robot-light, tictactoe]
        task: example
        vars: {NAME: "{{.ITEM}}", BASELINE: neat}
      - task: example
        vars: {NAME: tictactoe-strong, BASELINE: dneat-c}

  example:
    internal: true
    deps: [build]
    cmds:
      - |
        if bin/evolane status {{.NAME}} >/dev/null 2>&1; then
          bin/evolane resume {{.NAME}}
        else
          bin/evolane run examples/{{.NAME}}.yaml --name {{.NAME}} {{.CLI_ARGS}}
        fi
      - bin/evolane report {{.NAME}} {{if .BASELINE}}--baseline {{.BASELINE}}{{end}} --out reproduction/{{.NAME}}

  release:
    desc: Build archives and wheels for Linux, macOS and Windows in dist/. TARGETS="linux/amd64" picks some, and PYTHON names one that has hatchling
    vars:
      TARGETS: '{{.TARGETS | default "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64"}}'
      PYTHON: '{{.PYTHON | default "python3"}}'
      VERSION:
        sh: git describe --tags --always --dirty
    cmds:
      - rm -rf dist
      - for: {var: TARGETS}
        task: archive
        vars:
          PYTHON: "{{.PYTHON}}"
          OS: "{{dir .ITEM}}"
          ARCH: "{{base .ITEM}}"
          NAME: 'evolane-{{.VERSION}}-{{replace "/" "-" .ITEM}}'
      - cd dist && shasum -a 256 evolane-* > SHA256SUMS

  archive:
    internal: true
    cmds:
      - CGO_ENABLED=0 GOOS={{.OS}} GOARCH={{.ARCH}} go build -buildvcs=true -trimpath -ldflags=-s -o dist/{{.NAME}}/ ./cmd/evolane
      - GOOS={{.OS}} GOARCH={{.ARCH}} bash scripts/licences.sh > dist/{{.NAME}}/THIRD_PARTY_LICENSES
      - cd python && WHEEL_TARGET={{.OS}}/{{.ARCH}} WHEEL_BINARY=../dist/{{.NAME}}/evolane{{if eq .OS "windows"}}.exe{{end}} "{{.PYTHON}}" -m hatchling build -t wheel -d ../dist
      - git archive HEAD LICENSE README.md CHANGELOG.md docs examples deploy | tar -x -C dist/{{.NAME}}
      - cd dist && {{if eq .OS "windows"}}zip -qr {{.NAME}}.zip{{else}}tar -czf {{.NAME}}.tar.gz{{end}} {{.NAME}} && rm -r {{.NAME}}
