package cli

import (
	"strings"
	"testing"
)

func TestStatusAndListNameTheBudgetThatBinds(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("b", "--steps", "900", "--evaluations", "900")...)
	if out := u.ok("status", "b"); !strings.Contains(out, "budget 900 steps") {
		t.Error(out)
	}
	if out := u.ok("list", "--format", "json"); !strings.Contains(out, `"step_budget": 900`) {
		t.Error(out)
	}
}
