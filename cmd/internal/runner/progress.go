package runner

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/secrets"
)

// How many of its last lines a case shows.
const (
	linesWhenMet   = 10
	linesWhenUnmet = 60
	widestLine     = 400
	refresh        = 200 * time.Millisecond
)

// Progress prints each case as it starts and ends. In a terminal it keeps a last line with those that are running.
type Progress struct {
	// Verbose shows all the output that was kept.
	Verbose bool
	// Estimate gives the usual length of a case in milliseconds, or 0.
	Estimate func(name string) int64

	out   io.Writer
	total int
	live  bool

	mu      sync.Mutex
	running []started
	ended   int
	timer   *time.Timer
}

type started struct {
	name     string
	at       time.Time
	estimate time.Duration
}

// NewProgress reports on so many cases to out.
func NewProgress(out io.Writer, total int) *Progress {
	return &Progress{out: out, total: total, live: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"}
}

// Waiting says that another process is in the way.
func (p *Progress) Waiting(node *matrix.Node) {
	p.print(fmt.Sprintf("%s: waiting for another process\n", plain.Line(node.Name)), func() {})
}

// Started prints the command.
func (p *Progress) Started(node *matrix.Node, why string) {
	command, _ := secrets.Redact(matrix.CommandLine(node.Run))
	entry := started{node.Name, time.Now(), time.Duration(p.Estimate(node.Name)) * time.Millisecond}
	p.print(plain.Line(fmt.Sprintf("%s: running %s (%s)", node.Name, command, why))+"\n", func() { p.running = append(p.running, entry) })
}

// Ended prints the outcome and the end of the output.
func (p *Progress) Ended(result schemas.RunResult) {
	var text strings.Builder
	text.WriteString(plain.Line(result.Case+": "+Summary(result)) + "\n")
	text.WriteString(p.excerpt(result))
	for _, warning := range result.Warnings {
		text.WriteString("  warning: " + plain.Line(warning) + "\n")
	}
	if result.Transcript != "" {
		text.WriteString("  transcript: " + result.Transcript + "\n")
	}
	p.print(text.String(), func() {
		p.running = slices.DeleteFunc(p.running, func(entry started) bool { return entry.name == result.Case })
		p.ended++
	})
}

func (p *Progress) excerpt(result schemas.RunResult) string {
	if strings.TrimSpace(result.Output) == "" {
		return ""
	}
	lines := strings.Split(strings.Trim(result.Output, "\n"), "\n")
	shown := linesWhenUnmet
	switch {
	case p.Verbose:
		shown = len(lines)
	case result.Met:
		shown = linesWhenMet
	}
	var text strings.Builder
	if len(lines) > shown || result.DroppedBytes > 0 {
		text.WriteString("  earlier output is left out; --verbose shows more, and --transcript keeps it all\n")
	}
	for _, line := range lines[max(len(lines)-shown, 0):] {
		if runes := []rune(line); len(runes) > widestLine && !p.Verbose {
			line = string(runes[:widestLine/2]) + " … " + string(runes[len(runes)-widestLine/2:])
		}
		text.WriteString("  | " + plain.Visible(line) + "\n")
	}
	return text.String()
}

// print writes text above the live line, and makes a change to what that line shows.
func (p *Progress) print(text string, change func()) {
	const clearLine = "\r\x1b[K"
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
		fmt.Fprint(os.Stderr, clearLine)
	}
	_, _ = io.WriteString(p.out, text)
	if p.live && len(p.running) > 0 {
		fmt.Fprint(os.Stderr, p.liveLine())
		p.timer = time.AfterFunc(refresh, func() { p.print("", func() {}) })
	}
}

func (p *Progress) liveLine() string {
	parts := make([]string, len(p.running))
	for i, entry := range p.running {
		parts[i] = fmt.Sprintf("%s %s", entry.name, time.Since(entry.at).Truncate(time.Second))
		if entry.estimate >= time.Second {
			parts[i] += fmt.Sprintf(" of about %s", entry.estimate.Round(time.Second))
		}
	}
	width, _, _ := term.GetSize(int(os.Stderr.Fd()))
	if width < 2 {
		width = 80
	}
	return plain.Cut(plain.Line(fmt.Sprintf("[%d/%d] %s", p.ended, p.total, strings.Join(parts, ", "))), width-1)
}

// Summary says on one line how the case ended.
func Summary(r schemas.RunResult) string {
	took := time.Duration(r.DurationMs) * time.Millisecond
	outcome := r.Outcome
	if r.Met && r.Outcome == schemas.Failed {
		outcome = "failed as expected"
	}
	switch {
	case r.Replayed:
		return fmt.Sprintf("%s, replayed from a run of %s, %s ago%s: %s", outcome, took, max(time.Since(r.At), 0).Round(time.Second), matrix.From(r.Origin), r.Command)
	case r.Met:
		return fmt.Sprintf("%s in %s", outcome, took)
	case r.Outcome == schemas.Passed:
		return fmt.Sprintf("not as expected in %s (%s): %s", took, r.Reason, r.Detail)
	case r.Outcome == schemas.Failed:
		return fmt.Sprintf("failed in %s (%s): %s", took, r.Reason, r.Detail)
	}
	return fmt.Sprintf("%s (%s): %s", outcome, r.Reason, r.Detail)
}
