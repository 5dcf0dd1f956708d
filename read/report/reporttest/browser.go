//go:build integration

package reporttest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// Browser is a tab of headless Chromium, driven through the DevTools protocol on a pipe.
type Browser struct {
	Page
	// Errors holds what the console complained of, and Requests each address that was asked for.
	Errors, Requests []string

	commands, replies *os.File
	reader            *bufio.Reader
	session           string
	calls             int
}

// NewBrowser starts Chromium, and ends it with the test.
func NewBrowser(t testing.TB) *Browser {
	t.Helper()
	profile, err := os.MkdirTemp("", "chromium")
	Check(t, err)
	flags := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking " +
		"--disable-component-update --disable-sync --hide-scrollbars --remote-debugging-pipe")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // It does not start as root otherwise.
	}
	cmd := exec.Command("chromium", append(flags, "--user-data-dir="+profile, "about:blank")...)
	b := &Browser{}
	b.Page = Page{t, b.evaluate}
	theirIn, commands, err := os.Pipe()
	Check(t, err)
	replies, theirOut, err := os.Pipe()
	Check(t, err)
	b.commands, b.replies, b.reader, cmd.ExtraFiles = commands, replies, bufio.NewReader(replies), []*os.File{theirIn, theirOut}
	Check(t, cmd.Start())
	_, _ = theirIn.Close(), theirOut.Close()
	t.Cleanup(func() {
		// Chromium quits when its pipe closes.
		_, _ = commands.Close(), replies.Close()
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_, _ = cmd.Wait(), os.RemoveAll(profile)
	})
	var tab struct{ TargetID, SessionID string }
	b.Call("Target.createTarget", map[string]any{"url": "about:blank"}, &tab)
	b.Call("Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		b.Call(domain+".enable", nil, nil)
	}
	return b
}

// Call sends a command, and notes the events that come before its reply.
func (b *Browser) Call(method string, parameters map[string]any, result any) {
	b.t.Helper()
	b.calls++
	command, err := json.Marshal(struct {
		ID      int            `json:"id"`
		Session string         `json:"sessionId,omitempty"`
		Method  string         `json:"method"`
		Params  map[string]any `json:"params,omitempty"`
	}{b.calls, b.session, method, parameters})
	Check(b.t, err)
	_, err = b.commands.Write(append(command, 0))
	Check(b.t, err)
	Check(b.t, b.replies.SetReadDeadline(time.Now().Add(2*time.Minute)))
	for {
		line, err := b.reader.ReadBytes(0)
		Check(b.t, err)
		var m struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
			Params        struct{ Request struct{ URL string } }
		}
		Check(b.t, json.Unmarshal(line[:len(line)-1], &m))
		switch {
		case m.Method == "Network.requestWillBeSent":
			b.Requests = append(b.Requests, m.Params.Request.URL)
		case m.Method == "Log.entryAdded" || m.Method == "Runtime.exceptionThrown" || m.Method == "Runtime.consoleAPICalled":
			b.Errors = append(b.Errors, fmt.Sprintf("%.500s", line))
		case m.ID == b.calls && m.Error != nil:
			b.t.Fatalf("%s: %s", method, m.Error)
		case m.ID == b.calls:
			if result != nil {
				Check(b.t, json.Unmarshal(m.Result, result))
			}
			return
		}
	}
}

// Open loads a page into a window of a width.
func (b *Browser) Open(address string, width int) {
	b.t.Helper()
	b.Call("Emulation.setDeviceMetricsOverride", map[string]any{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.Call("Page.navigate", map[string]any{"url": address}, nil)
	b.Await(`location.href != "about:blank" && document.readyState == "complete"`)
}

func (b *Browser) evaluate(expression string) any {
	b.t.Helper()
	var reply struct{ Result struct{ Value any } }
	b.Call("Runtime.evaluate", map[string]any{"expression": expression, "returnByValue": true}, &reply)
	return reply.Result.Value
}

// Press presses and releases a key, such as "Tab".
func (b *Browser) Press(key string, code int) {
	b.t.Helper()
	for _, kind := range []string{"keyDown", "keyUp"} {
		b.Call("Input.dispatchKeyEvent", map[string]any{"type": kind, "key": key, "windowsVirtualKeyCode": code}, nil)
	}
}

// CheckPage adds to [Page.CheckLayout] console errors, and requests that do not start with the prefix.
func (b *Browser) CheckPage(prefix string) {
	b.t.Helper()
	b.CheckLayout()
	for _, address := range b.Requests {
		if !strings.HasPrefix(address, prefix) && !strings.HasPrefix(address, "data:") {
			b.t.Errorf("an outside request: %s", address)
		}
	}
	if len(b.Errors) > 0 || len(b.Requests) == 0 {
		b.t.Errorf("%d requests, and console errors: %q", len(b.Requests), b.Errors)
	}
}
