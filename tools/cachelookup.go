package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/files"
	"github.com/cairn/cairn/store/results"
	"github.com/cairn/cairn/store/secrets"
)

func init() {
	register(definition[schemas.CacheLookupInput, schemas.CacheLookupResult]{
		name:  "cache-lookup",
		title: "Reuse a result on unchanged files",
		description: "Before slow work, ask if it was done on exactly these files. A miss gives a ticket: " +
			"to store, repeat the call with it and an object as value. With check: has it passed on the present files?",
		idempotent: true, verbatim: true, positional: "key",
		handle: CacheLookup, render: cacheLookupText,
		exit: func(out schemas.CacheLookupResult) int {
			if out.Status == schemas.CacheHit || out.Write == schemas.WriteStored {
				return ExitReady
			}
			return ExitHold
		},
	})
}

const (
	maxLookupGlobs = 256
	maxLookupLabel = 256
)

// CacheLookup finds or stores a value, or says whether a check is proven.
func CacheLookup(ctx context.Context, env Env, in schemas.CacheLookupInput) (out schemas.CacheLookupResult, err error) {
	if err := checkLookup(in); err != nil {
		return out, err
	}
	s := env.Project.Snapshot()
	if in.Check != "" {
		return lookUpCheck(s, in)
	}

	l := lookup{in: in, cache: s.Checks.Results(), selection: schemas.Selection{Include: in.Inputs}}
	if !in.KeyOnly {
		l.inputs, err = l.cache.Scan(l.selection)
	}
	if _, vanished := errors.AsType[*files.NoMatchError](err); vanished && in.Value != nil {
		return l.notStored(schemas.WriteStale, err.Error()), nil
	}
	if err != nil {
		return out, err
	}
	l.key = results.NewKey(in.Namespace, in.Version, in.Key, l.inputs)
	if in.Value != nil {
		return l.store(ctx)
	}
	return l.find(ctx), nil
}

func checkLookup(in schemas.CacheLookupInput) error {
	switch storing := in.Value != nil; {
	case in.MaxChars != 0 && in.MaxChars < schemas.MinMaxChars:
		return schemas.BadInput("maxChars", fmt.Sprintf("%d cannot hold a reply", in.MaxChars), fmt.Sprintf("give at least %d, or leave it out", schemas.MinMaxChars))
	case in.Check != "" && (storing || in.Ticket != ""):
		return schemas.BadInput("check", "a check's result cannot be stored by a call", "run `"+matrix.RunCommand(in.Check)+"`")
	case in.Check != "" && (in.Key != "" || len(in.Inputs) > 0 || in.KeyOnly):
		return schemas.BadInput("check", "a check has its own key and inputs", "give check alone, or leave it out")
	case in.Check != "":
		return nil
	case strings.TrimSpace(in.Key) == "":
		return schemas.BadInput("key", "it is missing", "give a key that says what is worked out, or a check's id in check")
	case len(in.Namespace) > maxLookupLabel || len(in.Version) > maxLookupLabel:
		return schemas.BadInput("namespace", fmt.Sprintf("it or version is past the limit of %d bytes", maxLookupLabel), "put long text in key")
	case len(in.Inputs) > maxLookupGlobs:
		return schemas.BadInput("inputs", fmt.Sprintf("%d is past the limit of %d", len(in.Inputs), maxLookupGlobs), "name folders or globs")
	case in.KeyOnly && len(in.Inputs) > 0:
		return schemas.BadInput("keyOnly", "it says that no file matters, but inputs names some", "leave out one of them")
	case storing && !bytes.HasPrefix(in.Value, []byte("{")):
		return schemas.BadInput("value", "it is not a JSON object", `wrap it, as in {"result": ...}`)
	case len(in.Value) > schemas.MaxValueBytes:
		return schemas.BadInput("value", fmt.Sprintf("it has %d bytes, past the limit of %d KiB", len(in.Value), schemas.MaxValueBytes>>10), "store a summary")
	case storing && in.Ticket == "":
		return schemas.BadInput("ticket", "a value needs the ticket of the miss that came before the work", "call without value first; force gives a ticket on a hit")
	case !storing && in.Ticket != "":
		return schemas.BadInput("value", "a ticket came with nothing to store", "add the value, or leave out ticket")
	}
	return nil
}

// lookup is one call about a value.
type lookup struct {
	in        schemas.CacheLookupInput
	cache     *store.Results
	selection schemas.Selection
	inputs    *files.Manifest // nil for keyOnly
	key       results.Key
}

func (l lookup) find(ctx context.Context) schemas.CacheLookupResult {
	out := schemas.CacheLookupResult{Status: schemas.CacheMiss, Reason: "force was given"}
	if !l.in.Force {
		value, err := l.cache.Value(ctx, l.key)
		if value != nil {
			return schemas.CacheLookupResult{NextAction: "Use the value.", Status: schemas.CacheHit, Value: value.JSON, Age: age(value.At), Origin: plain.Line(value.Origin)}
		}
		out = l.miss(err)
	}
	out.NextAction = "Work it out, then repeat this call with ticket and value."
	out.Ticket = results.TicketFor(l.key, l.inputs).String()
	return out
}

func (l lookup) miss(err error) schemas.CacheLookupResult {
	if err != nil {
		return schemas.CacheLookupResult{Status: unreadStatus(err), Reason: err.Error()}
	}
	out := schemas.CacheLookupResult{Status: schemas.CacheMiss, Reason: "nothing is stored under this key"}
	if last := l.cache.Own.LastInputs(l.key.Subject); l.inputs != nil && last != "" && last != l.key.Inputs {
		out.Changes = visibleChanges(l.cache.Since(last, l.inputs, l.selection))
		out.Reason = matrix.ChangedFiles(out.Changes) + " changed since it was stored"
	}
	return out
}

func unreadStatus(err error) string {
	if errors.Is(err, results.ErrDamaged) {
		return schemas.CacheInvalid
	}
	return schemas.CacheFailed
}

func (l lookup) store(ctx context.Context) (schemas.CacheLookupResult, error) {
	ticket, wellFormed := results.ParseTicket(l.in.Ticket)
	present := results.TicketFor(l.key, l.inputs)
	if !wellFormed || ticket.Subject != present.Subject {
		return schemas.CacheLookupResult{}, schemas.BadInput("ticket", "it is not from a miss with this namespace, key and version", "copy it exactly, and repeat the other fields unchanged")
	}
	if ticket.State != present.State {
		var changes schemas.Changes
		if l.inputs != nil {
			changes = visibleChanges(l.cache.Showable(l.inputs.WrittenAfter(ticket.Youngest), l.selection))
		}
		out := l.notStored(schemas.WriteStale, matrix.ChangedFiles(changes)+" changed after the ticket was given")
		out.Changes = changes
		return out, nil
	}

	value := results.Value{Key: l.key, Namespace: l.in.Namespace, Version: l.in.Version, Selection: l.selection, At: time.Now().UTC(), JSON: l.in.Value}
	value.Namespace, _ = secrets.Redact(value.Namespace)
	value.Version, _ = secrets.Redact(value.Version)
	redacted := secrets.RedactFields(&value.JSON)
	if err := l.cache.Own.Store(&value, l.inputs); err != nil {
		return l.notStored(schemas.WriteFailed, "the cache cannot be written: "+err.Error()), nil
	}
	out := schemas.CacheLookupResult{NextAction: "Go on.", Status: schemas.CacheMiss, Write: schemas.WriteStored, Redacted: redacted}
	if err := l.cache.Team.ShareValue(ctx, value); err != nil {
		out.Reason = "it was not shared: " + err.Error()
	}
	return out, nil
}

// notStored hands the caller's value back.
func (l lookup) notStored(write, reason string) schemas.CacheLookupResult {
	out := schemas.CacheLookupResult{NextAction: "Use your value; it could not be cached.", Status: schemas.CacheMiss, Write: write, Reason: plain.Line(reason), Value: l.in.Value}
	if write == schemas.WriteStale {
		out.NextAction = "Your value may be out of date. Call again without it for a new ticket."
	}
	out.Redacted = secrets.RedactFields(&out.Value)
	return out
}

func visibleChanges(changes schemas.Changes) schemas.Changes {
	for i, name := range changes.Changed {
		changes.Changed[i] = plain.Visible(name)
	}
	return changes
}

func age(at time.Time) string { return max(time.Since(at), 0).Round(time.Second).String() }

func cacheLookupText(out schemas.CacheLookupResult) string {
	var p markdown
	p.line("Next: %s", out.NextAction)
	p.line("Status: %s", plain.Joined("; ", out.Status, plain.Labelled("write ", out.Write), out.Reason, plain.Labelled("age ", out.Age), out.Origin))
	if out.Ticket != "" {
		p.line("Ticket: %s", out.Ticket)
	}
	if out.Redacted > 0 {
		p.line("Secrets redacted: %d", out.Redacted)
	}
	p.list("Changed", out.Changed)
	if out.MoreChanged > 0 {
		p.line("Changed, not named: %d", out.MoreChanged)
	}
	p.field("Value", string(out.Value))
	for _, state := range out.Cases {
		p.line("- %s: %s", state.Case, state.State)
	}
	if o := out.Observation; o != nil {
		p.line("%s %s %s ago%s, exit code %d. %s", o.Case, o.Outcome, o.Age, matrix.From(o.Origin), o.ExitCode, o.Reason)
		if o.Flaky {
			p.line("It both passed and failed on these files.")
		}
		p.line("Compared: %s. Not compared: %s.", strings.Join(o.Compared, ", "), strings.Join(o.NotCompared, ", "))
		p.field("End of its output", o.Output)
	}
	return p.String()
}
