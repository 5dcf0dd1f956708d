// Package provenance says which code and machine produce a result, and whether
// this build can continue another's.
package provenance

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/exact/rng"
)

// Origin is a build on a machine.
type Origin struct {
	Build Build `json:"build"`
	// Numerics is the fingerprint of the arithmetic that results are made with.
	Numerics string `json:"numerics"`
	Host     string `json:"host"`
	Platform string `json:"platform"`
}

// Build identifies a binary.
type Build struct {
	Version string `json:"version"`
	// Commit is empty if the binary was built without version control information.
	Commit string `json:"commit,omitempty"`
	// Modified says that the source had uncommitted changes.
	Modified bool   `json:"modified"`
	Go       string `json:"go"`
}

func (b Build) String() string {
	switch {
	case b.Commit == "":
		return fmt.Sprintf("%s (%s)", b.Version, b.Go)
	case b.Modified:
		return fmt.Sprintf("%s (commit %.12s with uncommitted changes, %s)", b.Version, b.Commit, b.Go)
	}
	return fmt.Sprintf("%s (commit %.12s, %s)", b.Version, b.Commit, b.Go)
}

// Here returns the origin of this process.
func Here() Origin { return here() }

var here = sync.OnceValue(func() Origin {
	host, _ := os.Hostname() // A machine without a name is recorded as one.
	return Origin{Build: thisBuild(), Numerics: fingerprint(), Host: host, Platform: runtime.GOOS + "/" + runtime.GOARCH}
})

const module = "github.com/evolane/evolane"

func thisBuild() Build {
	build := Build{Version: "unversioned", Go: runtime.Version()}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	// In a user's own program evolane is a dependency.
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module && m.Version != "" && m.Version != "(devel)" {
			build.Version = m.Version
		}
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Commit = setting.Value
		case "vcs.modified":
			build.Modified = setting.Value == "true"
		}
	}
	return build
}

// fingerprint hashes what the random streams and elementary functions give on this machine.
func fingerprint() string {
	stream := rng.Key(0).For("fingerprint").Stream()
	var bits []byte
	for range 256 {
		x := 8 * stream.Normal()
		sin, cos := exact.SinCos(x)
		for _, y := range [...]float64{x, sin, cos, exact.Exp(x), exact.Sigmoid(x), exact.Log(math.Abs(x)), math.FMA(x, sin, cos)} {
			bits = binary.LittleEndian.AppendUint64(bits, math.Float64bits(y))
		}
	}
	sum := sha256.Sum256(bits)
	return hex.EncodeToString(sum[:8])
}
