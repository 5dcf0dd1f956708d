package envs

// Limit is a condition that must never hold after a step. Passing it does not end an episode.
type Limit struct {
	Name string `json:"name"`
	// Condition is an expression, such as "temperature > 365".
	Condition string `json:"condition"`
}

// Limiter is a task whose limits may name variables of its own.
// Those of any other [Stepper] name its observation, its action and its info.
type Limiter interface {
	Task
	// WithLimits returns the task with some [Spec.Limits].
	WithLimits(limits []Limit) (Stepper, error)
}

// As finds an optional interface in a task or simulator, or in one that it wraps with a method Unwrap() any.
func As[I any](wrapper any) (I, bool) {
	found, ok := wrapper.(I)
	if outer, wraps := wrapper.(interface{ Unwrap() any }); wraps && !ok {
		return As[I](outer.Unwrap())
	}
	return found, ok
}
