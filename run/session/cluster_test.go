package session

import (
	"testing"
	"time"
)

func TestTemporalCloudGetsFewHeartbeats(t *testing.T) {
	for address, want := range map[ClusterAddress]time.Duration{
		{HostPort: "head:7233"}:                                          2 * time.Second,
		{HostPort: "lab.a1b2c.tmprl.cloud:7233"}:                         time.Minute,
		{HostPort: "eu-west-1.aws.api.temporal.io:7233"}:                 time.Minute,
		{HostPort: "lab.a1b2c.tmprl.cloud:7233", Heartbeat: time.Second}: time.Second,
	} {
		if got := address.heartbeat(); got != want {
			t.Errorf("%s: every %v, want %v", address.HostPort, got, want)
		}
	}
}
