package mjcf

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

func folder(files map[string]string) ReadFunc {
	return func(path string) (string, error) {
		if text, ok := files[path]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	}
}

func including(files ...string) string {
	return `<mujoco><include file="` + strings.Join(files, `"/><include file="`) + `"/></mujoco>`
}

func TestIncludesAreFoundFromTheMainFileAndThenFromTheirOwn(t *testing.T) {
	model, err := Load(including("./parts/robot.xml"), folder(map[string]string{
		"parts/robot.xml": `<mujoco><worldbody><body><include file="joint.xml"/><include file="geom.xml"/></body></worldbody></mujoco>`,
		"joint.xml":       `<mujocoinclude><joint name="outer"/></mujocoinclude>`,
		"parts/joint.xml": `<mujoco><joint name="inner"/></mujoco>`,
		"parts/geom.xml":  "<mujoco>\n<geom size='1'/></mujoco>",
	}))
	if err != nil {
		t.Fatal(err)
	}
	if joint, geom := model.Bodies[0].Joints[0].Name, model.Geoms[0].Label; joint != "outer" || geom != "line 2 of parts/geom.xml: <geom>" {
		t.Errorf("the joint is %q, and the geom %q", joint, geom)
	}
}

func TestIncludesCannotLoopOrGrow(t *testing.T) {
	always := func(text func(path string) string) ReadFunc {
		return func(path string) (string, error) { return text(path), nil }
	}
	for _, c := range []struct {
		want string
		read ReadFunc
	}{
		{"line 1: <include>: a: file does not exist", folder(nil)},
		{"line 1 of b: <include>: x/../a: this file is included twice", folder(map[string]string{"a": including("b"), "b": including("x/../a")})},
		{"included twice", folder(map[string]string{"a": including("b", "b"), "b": "<mujoco/>"})},
		{"a: XML syntax error on line 2", folder(map[string]string{"a": "<mujoco>\n</a>"})},
		{"needs the attribute file", folder(map[string]string{"a": "<mujoco><include/></mujoco>"})},
		{"the limit is 100 files", always(func(path string) string { return including(path+"/l", path+"/r") })},
		{"the limit is 4194304", always(func(path string) string { return including(path+"a") + strings.Repeat(" ", 1<<20) })},
		{"the limit of 200", always(func(path string) string {
			return strings.Repeat("<a>", 50) + including(path+"a") + strings.Repeat("</a>", 50)
		})},
	} {
		if _, err := Load(including("a"), c.read); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, and want an error with %q", err, c.want)
		}
	}
}
