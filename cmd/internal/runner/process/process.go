// Package process runs one command with no shell, and ends its whole tree when it must stop.
package process

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os/exec"
	"slices"
	"time"
)

// MarkVariable is set to a fresh value for each run, by which its detached descendants are found.
const MarkVariable = "CAIRN_RUN"

// lingering is how long a command's children may hold its output open after it has ended.
const lingering = time.Second

// Command is what to run. Its standard input is empty.
type Command struct {
	Path           string
	Argv           []string
	Dir            string
	Env            []string
	Stdout, Stderr io.Writer
}

// End is how a command that started came to its end.
type End struct {
	ExitCode int    // -1 unless it exited by itself
	Signal   string // the signal that ended it, if it was not ours
	Stopped  bool   // ctx ended it
}

// Run runs a command until it ends or ctx does. The error says why it could not start.
func Run(ctx context.Context, c Command) (End, error) {
	t := &tree{mark: MarkVariable + "=" + rand.Text()}
	command := exec.CommandContext(ctx, c.Path)
	command.Args = c.Argv
	command.Dir = c.Dir
	command.Env = append(slices.Clone(c.Env), t.mark)
	command.Stdout = c.Stdout
	command.Stderr = c.Stderr
	command.WaitDelay = lingering

	started := make(chan struct{})
	stopped := false
	command.Cancel = func() error {
		<-started
		stopped = true
		t.end()
		return nil
	}
	err := t.start(command)
	close(started)
	if err != nil {
		if command.Process != nil {
			err = errors.Join(err, command.Process.Kill(), command.Wait())
		}
		if ctx.Err() != nil {
			return End{ExitCode: -1, Stopped: true}, nil
		}
		return End{ExitCode: -1}, err
	}

	_ = command.Wait() // The state below says all that matters.
	end := End{ExitCode: command.ProcessState.ExitCode(), Signal: signalOf(command.ProcessState)}
	if stopped {
		end = End{ExitCode: -1, Stopped: true}
	} else if end.Signal != "" || ctx.Err() != nil {
		t.end()
	}
	t.release()
	return end, nil
}
