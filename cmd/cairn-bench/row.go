package main

import (
	"fmt"
	"slices"
	"time"
)

// row is one call that is timed again and again, each time with new arguments.
type row struct {
	via, name string
	// job names what peers are compared on: rows with the same job and interface stand side by side.
	job string
	// prepare makes the arguments, outside the timing, and gives the call, which gives its reply's size.
	prepare func() func() (int, error)
	// after, if set, cleans up outside the timing.
	after func()

	times []time.Duration
	spent time.Duration
	bytes int
}

// leastSamples are taken however slow the call is.
const leastSamples = 5

// interleave times every row once a round, in a new order, so that reads meet
// the writes around them and all rows meet the same machine.
func (f *fixture) interleave(rows []*row, rounds int) error {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !f.only.MatchString(r.via + " " + r.name) })
	// Round 0 warms up, and is not counted.
	for round := range rounds + 1 {
		f.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for _, r := range rows {
			if r.spent > f.patience && len(r.times) >= leastSamples {
				continue
			}
			call := r.prepare()
			start := time.Now()
			size, err := call()
			took := time.Since(start)
			if err != nil {
				return fmt.Errorf("%s %s: %w", r.via, r.name, err)
			}
			if r.after != nil {
				r.after()
			}
			if round > 0 {
				r.times = append(r.times, took)
				r.spent += took
				r.bytes += size
			}
		}
	}
	return nil
}

// percentile is in milliseconds.
func (r *row) percentile(share float64) float64 {
	sorted := slices.Sorted(slices.Values(r.times))
	return sorted[int(share*float64(len(sorted)-1)+0.5)].Seconds() * 1000
}
