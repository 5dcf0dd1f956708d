package embedded

import (
	"crypto/tls"
	"time"

	"go.temporal.io/server/common/rpc/encryption"
)

// everyPort gives one configuration to the frontend, to the services behind it and to their clients.
type everyPort struct{ config *tls.Config }

func (e everyPort) GetInternodeServerConfig() (*tls.Config, error)           { return e.config, nil }
func (e everyPort) GetInternodeClientConfig() (*tls.Config, error)           { return e.config, nil }
func (e everyPort) GetFrontendServerConfig() (*tls.Config, error)            { return e.config, nil }
func (e everyPort) GetFrontendClientConfig() (*tls.Config, error)            { return e.config, nil }
func (e everyPort) GetRemoteClusterClientConfig(string) (*tls.Config, error) { return e.config, nil }

func (everyPort) GetExpiringCerts(time.Duration) (expiring, expired encryption.CertExpirationMap, err error) {
	return nil, nil, nil
}
