//go:build integration

package reporttest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// offline keeps Firefox from looking up any name, and from its own updates and checks.
const offline = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("dom.push.connection.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
`

// Firefox is a headless Firefox, driven through its Marionette protocol.
type Firefox struct {
	Page
	connection net.Conn
	reader     *bufio.Reader
}

// NewFirefox starts Firefox, and ends it with the test.
func NewFirefox(t testing.TB) *Firefox {
	t.Helper()
	profile, err := os.MkdirTemp("", "firefox")
	Check(t, err)
	Check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(offline), 0o600))
	cmd := exec.Command("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	Check(t, cmd.Start())
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), os.RemoveAll(profile) })
	var port []byte
	for began := time.Now(); len(port) == 0 && time.Since(began) < 2*time.Minute; time.Sleep(100 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	if len(port) == 0 {
		t.Fatal("Firefox did not start")
	}
	f := &Firefox{}
	f.connection, err = net.Dial("tcp", "127.0.0.1:"+string(port))
	Check(t, err)
	t.Cleanup(func() { _ = f.connection.Close() })
	f.Page, f.reader = Page{t, f.evaluate}, bufio.NewReader(f.connection)
	f.receive() // Its greeting.
	f.call("WebDriver:NewSession", map[string]any{})
	return f
}

// receive reads a message, which follows its length and a colon.
func (f *Firefox) receive() []byte {
	f.t.Helper()
	Check(f.t, f.connection.SetReadDeadline(time.Now().Add(2*time.Minute)))
	var length int
	_, err := fmt.Fscanf(f.reader, "%d:", &length)
	Check(f.t, err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.reader, message)
	Check(f.t, err)
	return message
}

func (f *Firefox) call(command string, parameters map[string]any) any {
	f.t.Helper()
	request, err := json.Marshal([]any{0, 1, command, parameters})
	Check(f.t, err)
	_, err = fmt.Fprintf(f.connection, "%d:%s", len(request), request)
	Check(f.t, err)
	var failure any
	var result struct{ Value any }
	if Check(f.t, json.Unmarshal(f.receive(), &[]any{nil, nil, &failure, &result})); failure != nil {
		f.t.Fatalf("%s: %v", command, failure)
	}
	return result.Value
}

// Open loads a page into a window of a width, which is at least 500.
func (f *Firefox) Open(address string, width int) {
	f.t.Helper()
	f.call("WebDriver:SetWindowRect", map[string]any{"width": width, "height": 900})
	f.call("WebDriver:Navigate", map[string]any{"url": address})
}

func (f *Firefox) evaluate(expression string) any {
	f.t.Helper()
	return f.call("WebDriver:ExecuteScript", map[string]any{"script": "return (" + expression + ")", "args": []any{}})
}
