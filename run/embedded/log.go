package embedded

import (
	"fmt"
	"strings"

	"go.temporal.io/server/common/log/tag"
)

// watchLog drops the server's log but for what the server cannot recover from.
// On a full disk it would retry for ever.
type watchLog struct{ broken func(error) }

func (watchLog) Debug(string, ...tag.Tag) {}
func (watchLog) Info(string, ...tag.Tag)  {}
func (watchLog) Warn(string, ...tag.Tag)  {}

func (w watchLog) Error(_ string, tags ...tag.Tag) {
	for _, t := range tags {
		if text := fmt.Sprint(t.Value()); strings.Contains(text, "disk is full") || strings.Contains(text, "disk I/O error") {
			w.broken(fmt.Errorf("writing Temporal's database: %s", text))
		}
	}
}

func (w watchLog) DPanic(message string, tags ...tag.Tag) { w.Error(message, tags...) }

func (w watchLog) Panic(message string, tags ...tag.Tag) {
	w.Fatal(message, tags...)
	panic(message)
}

func (w watchLog) Fatal(message string, tags ...tag.Tag) {
	for _, t := range tags {
		message += fmt.Sprintf(", %s: %v", t.Key(), t.Value())
	}
	w.broken(fmt.Errorf("the embedded Temporal server failed: %s", message))
}
