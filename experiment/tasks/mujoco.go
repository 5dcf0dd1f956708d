package tasks

import (
	"context"
	"errors"
	"fmt"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/locomotion"
	"github.com/evolane/evolane/envs/locomotion/robots"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

type mujocoOptions struct {
	Model  experiment.File `json:"model" help:"the robot, as a MuJoCo XML file"`
	Engine string          `json:"engine,omitempty" help:"what moves the robot: evolane (the default), or mujoco, which is slower, needs Python and takes any model"`
	locomotion.Rules
}

func init() {
	for _, robot := range robots.All() {
		catalogue.Register(builtIn(robot.Name, robot.Summary, robot.Task))
	}
	catalogue.Register(catalogue.Kind{
		Name:    "mujoco",
		Summary: "your own robot, from the MuJoCo XML file in options.model",
		Options: func() any { return &mujocoOptions{Rules: locomotion.DefaultRules()} },
		Open: func(ctx context.Context, name string, given any, access catalogue.Access) (envs.Task, error) {
			options := given.(*mujocoOptions)
			if options.Model.Name == "" {
				return nil, errors.New(`the task "mujoco" needs a robot: set options.model to its XML file`)
			}
			if engine := options.Engine; engine != "" && engine != "evolane" && engine != "mujoco" {
				return nil, &evolve.SettingError{Key: "options.engine", Reason: fmt.Sprintf("%.40q is neither evolane nor mujoco", engine)}
			}
			task, err := options.open(ctx, name, access.Python)
			return task, options.explain(err)
		},
	})
}

// GatherParts reads the files that the model names. Only MuJoCo has a use for its meshes and textures.
func (o *mujocoOptions) GatherParts() error {
	if o.Model.ReadPart == nil {
		return nil
	}
	source, err := locomotion.Gather(o.Model.Text, o.Engine == "mujoco", func(path string) ([]byte, error) {
		return o.Model.ReadPart(path, locomotion.MaxFileBytes+1)
	})
	o.Model.SetParts(source.Files)
	return o.explain(err)
}

func (o *mujocoOptions) open(ctx context.Context, name, python string) (envs.Task, error) {
	files, err := o.Model.PartContents()
	if err != nil {
		return nil, err
	}
	source := locomotion.Source{XML: o.Model.Text, Files: files}
	if o.Engine == "mujoco" {
		return locomotion.OnMuJoCo(ctx, name, python, source, o.Rules)
	}
	robot, err := source.Load(o.Rules)
	if err != nil {
		return nil, err
	}
	robot.File = o.Model.Name
	return robot.Task(name), nil
}

// explain points to the rule or the model that is at fault, and to a way out if there is one.
func (o *mujocoOptions) explain(err error) error {
	if err == nil {
		return nil
	}
	advice := ""
	if errors.Is(err, errors.ErrUnsupported) && o.Engine != "mujoco" {
		advice = ". To run it as it is, more slowly, set options.engine to mujoco"
	}
	if rule, ok := errors.AsType[*locomotion.RuleError](err); ok {
		return &evolve.SettingError{Key: "options." + rule.Key, Reason: rule.Problem.Error() + advice}
	}
	return fmt.Errorf("%s: %w%s", o.Model.Name, err, advice)
}
