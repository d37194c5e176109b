package runner

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/cairn/cairn/cmd/internal/runner/process"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/secrets"
)

const transcripts = schemas.Folder + "/local/transcripts"

// unavailable is why a run gave no result.
type unavailable struct{ reason, detail string }

func (u *unavailable) Error() string { return u.detail }

// execute runs the command, and gives what was observed and where its transcript is.
func (a *attempt) execute(ctx context.Context) (o schemas.Observation, transcript string) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var output *capture
	output = newCapture(a.node.Case, func() {
		stop(&unavailable{schemas.ReasonOutputLimit, fmt.Sprintf("it printed more than %d MiB", output.limit>>20)})
	})
	redact := redactorFor(a.env.all)
	if a.Stdout != nil {
		output.copyTo(a.Stdout, a.Stderr, redact)
	}

	began := time.Now()
	var end process.End
	var err error
	if a.Transcript {
		transcript = transcripts + "/" + url.QueryEscape(a.node.Name) + ".log"
		end, err = a.transcribe(running, output, a.project.Path(transcript), redact)
	} else {
		end, err = a.spawn(running, output)
	}

	o = a.identity
	o.At = time.Now().UTC()
	o.DurationMs = time.Since(began).Milliseconds()
	o.ExitCode = end.ExitCode
	clean := func(text string) string { return a.places.hide(redact(text)) }
	if a.node.Open {
		var dropped int64
		o.Output, o.DroppedBytes = output.stdout.end(keptOfStream, clean)
		o.Stderr, dropped = output.stderr.end(keptOfStream, clean)
		o.DroppedBytes += dropped
	} else {
		o.Output, o.DroppedBytes = output.both.end(keptOfCheck, func(text string) string { return clean(plainText(text)) })
		o.Result = a.storable(output.result(), redact)
	}
	if why, ok := errors.AsType[*unavailable](err); ok {
		o.Outcome = schemas.Unavailable
		o.Reason = why.reason
		o.Detail = why.detail
		o.ExitCode = -1
	} else {
		matrix.Conclude(&o, a.node.Case, output.found)
	}
	if o.Reason == schemas.ReasonTranscript {
		transcript = ""
	}
	argv := append([]string(nil), a.node.Run...)
	secrets.RedactFields(&argv)
	o.Command = clean(matrix.CommandLine(argv))
	o.Detail = clean(o.Detail)
	return o, transcript
}

// storable takes secrets and this machine's folders out of a result, which stays JSON.
func (a *attempt) storable(result json.RawMessage, redact func(string) string) string {
	secrets.RedactFields(&result)
	if redacted := []byte(redact(string(result))); json.Valid(redacted) {
		result = redacted
	}
	return string(inJSON(result, a.places.hide))
}

// spawn gives an *unavailable unless the command exited by itself.
func (a *attempt) spawn(ctx context.Context, output *capture) (process.End, error) {
	defer output.flush()
	if a.unstartable != nil {
		return process.End{}, &unavailable{schemas.ReasonStartFailed, a.unstartable.Error()}
	}
	env := a.env.all.entries()
	if len(a.provided) > 0 {
		file, err := a.writeProviders()
		defer os.RemoveAll(file)
		if err != nil {
			return process.End{}, &unavailable{schemas.ReasonStartFailed, "its providers' results cannot be handed to it: " + disk.Cause(err)}
		}
		env = append(env, providersVariable+"="+file)
	}
	if !a.node.Open || a.node.Timeout != "" {
		limit, _ := matrix.Timeout(a.node.Timeout) // A case with a bad one has a Fault.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, &unavailable{schemas.ReasonTimeout, fmt.Sprintf("it was still running after %s", limit)})
		defer cancel()
	}

	end, err := process.Run(ctx, process.Command{Path: a.program, Argv: a.node.Run, Dir: a.dir, Env: env, Stdout: &output.stdout, Stderr: &output.stderr})
	why, ours := errors.AsType[*unavailable](context.Cause(ctx))
	switch {
	case err != nil:
		return end, &unavailable{schemas.ReasonStartFailed, fmt.Sprintf("%q cannot be started: %s", a.node.Run[0], disk.Cause(err))}
	case ours && (end.Stopped || why.reason == schemas.ReasonOutputLimit):
		return end, why
	case end.Stopped:
		return end, errCancelled
	case end.Signal != "":
		return end, &unavailable{schemas.ReasonSignal, "it was ended by " + end.Signal}
	}
	return end, nil
}

var errCancelled = &unavailable{schemas.ReasonCancelled, "it was interrupted"}

func (a *attempt) writeProviders() (string, error) {
	file, err := os.CreateTemp("", "cairn-providers-*.json")
	if err != nil {
		return "", err
	}
	shown := make(map[string]schemas.Provided, len(a.provided))
	for name, provided := range a.provided {
		provided.Result = inJSON(provided.Result, a.places.show)
		shown[name] = provided
	}
	return file.Name(), errors.Join(json.NewEncoder(file).Encode(shown), file.Close())
}

// transcribe is spawn, with all of the output written to a file.
func (a *attempt) transcribe(ctx context.Context, output *capture, path string, redact func(string) string) (process.End, error) {
	failed := func(err error) error {
		return &unavailable{schemas.ReasonTranscript, "its transcript cannot be written in " + transcripts + ": " + disk.Cause(err)}
	}
	if err := a.project.EnsureLocal(); err != nil {
		return process.End{}, failed(err)
	}
	if err := disk.MakeDir(filepath.Dir(path)); err != nil {
		return process.End{}, failed(err)
	}
	_ = os.Remove(path) // With O_EXCL, a symlink in its place is never followed.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return process.End{}, failed(err)
	}
	transcript := bufio.NewWriter(file)
	output.copyTo(transcript, transcript, redact)
	end, err := a.spawn(ctx, output)
	if lost := errors.Join(transcript.Flush(), file.Close()); lost != nil && err == nil {
		err = failed(lost)
	}
	return end, err
}
