package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// report is the results for one size.
type report struct {
	options
	notes     int
	rows      []*row
	resident  []string
	idleTicks int
}

func (r *report) add(rows []*row) {
	r.rows = append(r.rows, slices.DeleteFunc(rows, func(timed *row) bool { return len(timed.times) == 0 })...)
}

func (r *report) weigh(when string, servers map[string]*connection) {
	var sizes []string
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		sizes = append(sizes, fmt.Sprintf("%s %.0f", name, servers[name].residentMB()))
	}
	r.resident = append(r.resident, fmt.Sprintf("Resident MB %s: %s.", when, strings.Join(sizes, ", ")))
}

func (r *report) print(out io.Writer) {
	fmt.Fprintf(out, "\n## %d notes, %d rules, %d tasks\n\n", r.notes, r.rules, r.tasks)
	r.printRows(out)
	fmt.Fprintf(out, "\n%s\n", strings.Join(r.resident, "\n"))
	fmt.Fprintf(out, "CPU used by Cairn in %s of idling: %d ms.\n", idleTime, 10*r.idleTicks)
}

func (r *report) printRows(out io.Writer) {
	fmt.Fprintln(out, "| Through | Call | To last byte, median ms | In all, median ms | p99 ms | Text bytes | Samples | Share of peers' medians |\n|---|---|--:|--:|--:|--:|--:|---|")
	for _, timed := range r.rows {
		served := ""
		if len(timed.served) > 0 {
			served = fmt.Sprintf("%.2f", median(timed.served))
		}
		fmt.Fprintf(out, "| %s | %s | %s | %.2f | %.2f | %d | %d | %s |\n", timed.via, timed.name, served,
			median(timed.times), percentile(timed.times, 0.99), timed.bytes/len(timed.times), len(timed.times), r.shares(timed))
	}
}

// shares compares one of Cairn's rows with the peers' rows for the same job, through the same interface.
func (r *report) shares(ours *row) string {
	rivals := map[string][]string{"stdio": {"engram", "server-memory", "project-context"}, "CLI": {"engram CLI", "project-context"}}[ours.via]
	var shares []string
	for _, theirs := range r.rows {
		if ours.job == "" || theirs.job != ours.job || !slices.Contains(rivals, theirs.via) {
			continue
		}
		share := fmt.Sprintf("%.3g of %s", median(ours.times)/median(theirs.times), theirs.via)
		if len(ours.served) > 0 && len(theirs.served) > 0 {
			share += fmt.Sprintf(" (%.3g to last byte)", median(ours.served)/median(theirs.served))
		}
		shares = append(shares, share)
	}
	return strings.Join(shares, ", ")
}
