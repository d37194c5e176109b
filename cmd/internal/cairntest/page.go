package cairntest

import (
	"bufio"
	"errors"
	"os/exec"
	"strings"
)

// Page is a running `cairn ui`. It is killed when the test ends.
type Page struct {
	*exec.Cmd
	// Address is what it printed: Origin, and Token in the query.
	Address, Origin, Token string
}

// UI starts `cairn ui` on a free loopback port.
func (r *Repo) UI(args ...string) *Page {
	r.T.Helper()
	var log strings.Builder
	p := &Page{Cmd: r.Command(binary, append([]string{"ui"}, args...)...)}
	p.Stderr = &log
	out, err := p.StdoutPipe()
	if err := errors.Join(err, p.Start()); err != nil {
		r.T.Fatal(err)
	}
	r.T.Cleanup(func() {
		stopForCoverage(p.Process, p.Wait)
		_ = errors.Join(p.Process.Kill(), p.Wait()) // It may have ended already.
		if p.Token == "" || strings.Contains(log.String(), "DATA RACE") || strings.Contains(log.String(), "panic") {
			r.T.Errorf("the page's log:\n%s", &log)
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		r.T.Fatalf("cairn ui printed no address: %v", err)
	}
	p.Address = strings.TrimSpace(line)
	p.Origin, p.Token, _ = strings.Cut(p.Address, "/?token=")
	return p
}
