package locomotion

import (
	"fmt"
	"slices"

	"github.com/evolane/evolane/envs/physics"
)

func (r *Robot) doubt() error {
	err := r.engine.Undecided()
	if err != nil && r.File != "" {
		return fmt.Errorf("%s: %w", r.File, err)
	}
	return err
}

func (r *Robot) notes() []string {
	notes := slices.Clone(r.engine.Model().Notes)
	if i := slices.IndexFunc(r.Keyframes, func(k keyframe) bool { return k.Name != "" }); i >= 0 && r.rules.Start.Keyframe == "" {
		notes = append(notes, fmt.Sprintf("episodes start at qpos0: to start at the model's keyframe, set options.start.keyframe to %q", r.Keyframes[i].Name))
	}
	for n, s := range r.settings {
		if s.places[0].Parameter == physics.GeomFriction && r.overruled(n) {
			notes = append(notes, fmt.Sprintf("options.%s does not always count, since a contact has the friction of its <pair>, or of the geom "+
				"with the higher priority, or else the larger of the two: set both geoms, or geoms.friction", s.key))
		}
	}
	return notes
}

// overruled says whether a setting of friction can be so low that the model's own values decide all contacts.
func (r *Robot) overruled(n int) bool {
	model := r.engine.Model()
	order := model.GeomOrder()
	least := func(s setting, geom int) (float64, bool) {
		i := slices.IndexFunc(s.places, func(at place) bool { return at.Parameter == physics.GeomFriction && order[at.index] == geom })
		return s.least[max(i, 0)], i >= 0
	}
	for _, pair := range model.Pairs {
		for _, geom := range pair.FrictionOf {
			low, own := least(r.settings[n], geom)
			prevails := func(other int) bool {
				isSet := slices.ContainsFunc(r.settings, func(s setting) bool { _, set := least(s, other); return set })
				return !isSet && model.Geoms[other].Friction > low
			}
			if own && !slices.ContainsFunc(pair.FrictionOf, prevails) {
				return false
			}
		}
	}
	return true
}
