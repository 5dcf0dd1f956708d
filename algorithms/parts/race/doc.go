// Package race picks the better of some controllers by playing them on the same seeds.
// Both of its races rank by [evolve.Score.Beats].
//
// Successive halving plays a whole field, and drops the worse half after each round.
//
// A [Duel] sets one challenger against an [Incumbent] that has played N episodes. After n of them,
//
//	lead = the challenger's mean − the incumbent's,   luck = noise·√((N − n)/(N·n))
//
// and the challenger has lost if lead < −luck, or won if lead > 2·luck. At n = N any lead decides.
package race
