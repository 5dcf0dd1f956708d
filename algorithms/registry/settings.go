package registry

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Settings holds every constant of every algorithm. Each reads the [Sections] of its parts.
type Settings struct {
	Population   int        `json:"population" help:"M, the genomes in a generation"`
	Episodes     int        `json:"episodes" help:"episodes whose mean reward is one evaluation"`
	SharedSeeds  int        `json:"shared_seeds" help:"the members of a generation or infill take turns at so many episode seeds; 0 gives each its own"`
	ScaleInputs  bool       `json:"scale_inputs" help:"first play a few episodes at random, and scale each observation by its mean and deviation in those"`
	EpisodeSteps int        `json:"episode_steps" help:"the search cuts its episodes off after so many steps, and the tests of its controller do not; 0 for never"`
	Curriculum   Curriculum `json:"curriculum" help:"promotion through the stages of a task that has them"`
	// Sections points to each section of the registered algorithms, by name. Copies of the settings share them.
	Sections map[string]any `json:"-"`
}

// Section returns one of the settings' sections, such as the [evolve.Mutation] named "mutation".
// It panics if no algorithm has one of that name and type.
func Section[S any](s Settings, name string) *S { return s.Sections[name].(*S) }

// An episode that may pass endlessEpisode is taken to have no natural end. A search learns more from many usual ones.
const endlessEpisode, usualEpisode = 5000, 1000

func emptySettings() Settings {
	s := Settings{Sections: map[string]any{}}
	for name, t := range sectionTypes {
		s.Sections[name] = reflect.New(t).Interface()
	}
	return s
}

// parts points to each top-level setting or section, by name.
func (s *Settings) parts() map[string]any {
	parts := map[string]any{}
	maps.Copy(parts, s.Sections)
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		if name := field.Tag.Get("json"); name != "-" {
			parts[name] = value.Addr().Interface()
		}
	}
	return parts
}

func defaultsOf(a strategy.Algorithm, p evolve.Problem) strategy.Settings {
	s := strategy.Settings{Population: 200, Episodes: 1, Sections: map[string]any{}}
	if p.Costly {
		if s.Population = 50; p.Weights() > 50 {
			s.Population = 100
		}
	}
	a.Defaults(p, &s)
	return s
}

// Defaults returns an algorithm's settings for a task that has no preset. The
// sections that it does not read have the defaults of an algorithm that does.
func Defaults(algorithm string, p evolve.Problem) Settings {
	s, algorithms := emptySettings(), Algorithms()
	slices.Reverse(algorithms)
	if chosen, known := Find(algorithm); known {
		algorithms = append(algorithms, chosen)
	}
	parts := s.parts()
	for _, a := range algorithms {
		defaults := defaultsOf(a, p)
		s.Population, s.Episodes = defaults.Population, defaults.Episodes
		for name, section := range defaults.Sections {
			reflect.ValueOf(parts[name]).Elem().Set(reflect.ValueOf(section))
		}
	}
	s.ScaleInputs, s.Curriculum = p.Costly && p.StepRewards, Curriculum{Every: 10, Episodes: 100, Promote: 0.6}
	if p.StepRewards && p.MaxSteps > endlessEpisode {
		s.EpisodeSteps = usualEpisode
	}
	return s
}

// Sections returns the names of the top-level settings and sections that an algorithm reads.
func Sections(algorithm string, p evolve.Problem) []string {
	a, known := Find(algorithm)
	names := []string{"episodes"}
	if !a.IgnoresPopulation {
		names = append(names, "population")
	}
	if a.SharesSeeds {
		names = append(names, "shared_seeds")
	}
	if p.Stages > 1 {
		names = append(names, "curriculum")
	}
	if p.StepRewards {
		names = append(names, "episode_steps")
	}
	if !known {
		return names
	}
	if !a.ScalesInputs && p.StepRewards {
		names = append(names, "scale_inputs")
	}
	return append(names, slices.Sorted(maps.Keys(defaultsOf(a, p).Sections))...)
}

// of returns what an algorithm reads of the settings.
func (s Settings) of(a strategy.Algorithm, p evolve.Problem) strategy.Settings {
	own, parts := defaultsOf(a, p), s.parts()
	if own.Population, own.Episodes = s.Population, s.Episodes; a.SharesSeeds {
		own.SharedSeeds = s.SharedSeeds
	}
	for name := range own.Sections {
		if part, ok := parts[name]; ok {
			own.Sections[name] = reflect.Indirect(reflect.ValueOf(part)).Interface()
		}
	}
	return own
}

// Resize sets the population. The settings that depend on it change only as far as they must.
func (s *Settings) Resize(population int) {
	s.Population = population
	for _, part := range s.parts() {
		if section, ok := part.(strategy.Resizer); ok {
			section.Resize(population)
		}
	}
}

// MarshalJSON implements [json.Marshaler].
func (s Settings) MarshalJSON() ([]byte, error) {
	parts := s.parts()
	// A batch's digest covers this text, so one from before these settings can be repeated.
	if !s.ScaleInputs {
		delete(parts, "scale_inputs")
	}
	if s.EpisodeSteps == 0 {
		delete(parts, "episode_steps")
	}
	if s.SharedSeeds == 0 {
		delete(parts, "shared_seeds")
	}
	return json.Marshal(parts)
}

// UnmarshalJSON reads stored settings. It skips the sections of algorithms that this program lacks.
func (s *Settings) UnmarshalJSON(data []byte) error {
	*s = emptySettings()
	return s.read(data, false)
}

// Overlay sets what a JSON object names, and refuses a key that is no setting.
func (s *Settings) Overlay(data []byte) error { return s.read(data, true) }

func (s *Settings) read(data []byte, strict bool) error {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	parts := s.parts()
	for name, value := range given {
		decoder := json.NewDecoder(bytes.NewReader(value))
		if strict {
			decoder.DisallowUnknownFields()
		}
		if part, known := parts[name]; known {
			if err := decoder.Decode(part); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		} else if strict {
			return fmt.Errorf("there is no setting %q", name)
		}
	}
	return nil
}
