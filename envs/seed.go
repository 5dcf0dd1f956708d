package envs

// SeedCutter is a task whose simulators get only a part of an episode's seed.
type SeedCutter interface {
	// CutSeed returns that part, which as a seed gives the same episode.
	CutSeed(seed uint64) uint64
}
