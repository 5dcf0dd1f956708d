package fmu

import (
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/envs/bridge"
)

// mostGrowth is the memory that a process may gain after its first episode, before it is taken to leak.
const mostGrowth = 256 << 20

// setup is what fmu_bridge.py is told. Parameters are set before initialisation, and Starts during it.
type setup struct {
	Folder, Identifier, Token           string
	Version, States, Indicators         int
	Exchange                            bool
	StartTime, Step, Tolerance          float64
	Parameters, Starts, Inputs, Outputs []variable
}

// library is what fmu_bridge.py says of FMPy.
type library struct {
	Version string
	// Platforms holds the name of this one in each version of FMI.
	Platforms map[int]string
}

func (p *plant) setup(folder string) setup {
	exchange := p.Interface == modelExchange || p.coSimulation == ""
	s := setup{
		Folder: folder, Identifier: p.coSimulation, Token: p.token, Version: p.version, States: p.states, Indicators: p.indicators,
		Exchange: exchange, StartTime: p.startTime, Step: p.Step, Tolerance: cmp.Or(p.Tolerance, p.tolerance),
		Inputs: slices.Concat(p.actions, p.inputs), Outputs: p.outputs,
	}
	if exchange {
		s.Identifier = p.exchange
	}
	for _, v := range slices.Concat(p.parameters, p.inputs) {
		if v.isInput() {
			s.Starts = append(s.Starts, v)
		} else {
			s.Parameters = append(s.Parameters, v)
		}
	}
	return s
}

// process runs an FMU in Python, and replaces that between episodes before it wears out.
type process struct {
	python, directory string
	setup             setup
	// lifetime is the most episodes of one script, and substeps the internal steps in a step.
	lifetime, substeps int

	script   *bridge.Script
	episodes int
	// peak is the most memory that the script has held, and settled was that after its first episode.
	peak, settled float64
}

func (p *process) reset(ctx context.Context, values []float64) (outputs []float64, err error) {
	if p.episodes == 1 {
		p.settled = p.peak
	}
	if p.episodes >= p.lifetime || p.peak > p.settled+mostGrowth {
		p.stop()
	}
	if p.script == nil {
		if p.script, err = bridge.StartFMU(ctx, p.python, p.directory, p.setup, &library{}); err != nil {
			return nil, err
		}
	}
	p.episodes++
	outputs, _, err = p.ask(ctx, "reset", append([]float64{float64(p.substeps)}, values...))
	return outputs, err
}

// ask returns the outputs, and whether the FMU has ended its simulation.
func (p *process) ask(ctx context.Context, what string, values []float64) (outputs []float64, ended bool, err error) {
	n := len(p.setup.Outputs)
	reply, err := p.script.Ask(ctx, what, []byte{0}, values, n+2)
	if err != nil {
		p.stop()
		return nil, false, err
	}
	p.peak = reply[n+1]
	return reply[:n], reply[n] != 0, nil
}

func (p *process) stop() {
	if p.script != nil {
		_ = p.script.Close() // It always succeeds.
	}
	p.script, p.episodes, p.peak, p.settled = nil, 0, 0, 0
}
