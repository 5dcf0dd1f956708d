package settings

import (
	"reflect"
	"slices"

	"github.com/spf13/viper"
)

// assignment is one checked value for one setting.
type assignment struct {
	field   field
	written *node
	value   reflect.Value
}

// layer holds the settings of one source.
type layer []*assignment

func (l *layer) add(f field, spelt string, written *node) error {
	if first := l.get(f.key); first != nil {
		return written.from.errorf("%s sets %q, which is already set at %v", quote(spelt), f.key, first.written.from)
	}
	a := &assignment{f, written, reflect.New(f.typ).Elem()}
	*l = append(*l, a)
	return decode(written, a.value, f.key)
}

func (l layer) get(key string) *assignment {
	if i := slices.IndexFunc(l, func(a *assignment) bool { return a.field.key == key }); i >= 0 {
		return l[i]
	}
	return nil
}

// applyTo sets the fields of the struct that target points to, and skips the settings of others.
func (l layer) applyTo(target any) {
	for _, a := range l {
		if a.field.owner == reflect.TypeOf(target).Elem() {
			a.field.in(target).Set(a.value)
		}
	}
}

// merge returns the value in force for each setting. Later layers beat earlier ones.
func merge(layers ...layer) layer {
	v := viper.New()
	for _, a := range slices.Concat(layers...) {
		v.Set(a.field.key, a)
	}
	var merged layer
	for _, key := range slices.Sorted(slices.Values(v.AllKeys())) {
		merged = append(merged, v.Get(key).(*assignment))
	}
	return merged
}
