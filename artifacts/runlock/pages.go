package runlock

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/evolane/evolane/internal/secret"
)

// Pages says how to reach the web UI of a Temporal server of ours.
type Pages struct {
	URL   string
	Token secret.Token
}

// Link adds the token to an address, if that is one of these pages. Any other server must not get it.
func (p Pages) Link(address string) string {
	if address != p.URL && !strings.HasPrefix(address, p.URL+"/") || p.URL == "" {
		return address
	}
	return p.Token.Link(address)
}

// The file goes with the server's database.
func pagesFile(data, id string) string { return filepath.Join(Database(data, id), "pages") }

// Leave tells the owner's other processes, and nobody else.
func (p Pages) Leave(data, id string) error {
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return os.WriteFile(pagesFile(data, id), text, 0o600)
}

// FindPages is false unless the batch runs from this folder, under this account.
func FindPages(data, id string) (p Pages, found bool) {
	text, err := os.ReadFile(pagesFile(data, id))
	if !Held(data, id) || err != nil || json.Unmarshal(text, &p) != nil {
		return Pages{}, false
	}
	return p, true
}
