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
	// lastByte, if set, says when the call's reply had arrived. The rest of the call's time is the client's.
	lastByte func() time.Time

	times  []time.Duration
	served []time.Duration // to the reply's last byte
	spent  time.Duration
	bytes  int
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
			if round > 0 {
				r.record(start, took, size)
			}
			if r.after != nil {
				r.after()
			}
		}
	}
	return nil
}

func (r *row) record(start time.Time, took time.Duration, size int) {
	r.times = append(r.times, took)
	r.spent += took
	r.bytes += size
	if r.lastByte != nil && !r.lastByte().IsZero() {
		r.served = append(r.served, r.lastByte().Sub(start))
	}
}

func median(times []time.Duration) float64 { return percentile(times, 0.5) }

// percentile is in milliseconds.
func percentile(times []time.Duration, share float64) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return sorted[int(share*float64(len(sorted)-1)+0.5)].Seconds() * 1000
}
