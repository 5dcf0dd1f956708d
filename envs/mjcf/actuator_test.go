package mjcf

import (
	"strings"
	"testing"
)

// The figures are the last of gainprm plus the last of biasprm, in MuJoCo 3.12 and in 3.3.2.
func TestDampingIsInheritedAsInMuJoCo(t *testing.T) {
	for _, c := range []struct {
		defaults, actuator string
		now, legacy        float64
	}{
		{`position kv="3"`, `position`, -3, -3},
		{`position kv="3"`, `position kv="0"`, 0, -3},
		{`position kv="3"`, `position dampratio="0"`, 0, -3},
		{`damper kv="3"`, `damper`, -3, 0},
		{`damper kv="3"`, `damper kv="0"`, 0, 0},
		{`general gaintype="affine" gainprm="1 2 -4"`, `damper`, -4, 0},
		{`general gainprm="1 2 -4"`, `damper`, 0, 0},
	} {
		text := strings.NewReplacer(`<option/>`, `<default><`+c.defaults+` ctrlrange="0 1"/></default>`, `motor joint="hip" ctrlrange="-1 1"`, c.actuator+` joint="hip"`).Replace(sample)
		legacy, err := LoadLegacy(text, folder(nil))
		if err != nil {
			t.Fatal(err)
		}
		if now, before := load(t, text).Motors[0], legacy.Motors[0]; now.Gain[2]+now.Bias[2] != c.now || before.Gain[2]+before.Bias[2] != c.legacy {
			t.Errorf("<%s> under <%s> is %+v, and was %+v", c.actuator, c.defaults, now, before)
		}
	}
}

func TestADamperIsAlwaysClamped(t *testing.T) {
	model := load(t, strings.Replace(sample, `<option/>`,
		`<default><motor ctrllimited="false"/></default><actuator><damper joint="hip" ctrlrange="0 1"/></actuator>`, 1))
	if damper, motor := model.Motors[0], model.Motors[1]; damper.Unclamped || !motor.Unclamped {
		t.Errorf("the damper is %+v, and the motor %+v", damper, motor)
	}
}
