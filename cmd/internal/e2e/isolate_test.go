//go:build e2e && linux

package e2e

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/store/storetest"
)

const (
	clientsVariable  = "CAIRN_E2E_CLIENTS"
	isolatedVariable = "CAIRN_E2E_ISOLATED"
	clientWait       = 5 * time.Minute
)

func TestMain(m *testing.M) {
	if !filepath.IsAbs(os.Getenv(clientsVariable)) {
		log.Fatalf("set %s to the absolute path of the folder where npm installed .ci/clients/package.json", clientsVariable)
	}
	if os.Getenv(isolatedVariable) == "" {
		if err := rerunIsolated(); err != nil {
			log.Fatal(err)
		}
		return
	}
	if err := raiseLoopback(); err != nil {
		log.Fatal(err)
	}
	cairntest.Main(m)
}

func rerunIsolated() error {
	// The binary is built inside, where no module can be downloaded.
	if out, err := exec.Command("go", "list", "-deps", "../../cairn").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	suite := exec.Command("/proc/self/exe", os.Args[1:]...)
	suite.Env = append(os.Environ(), isolatedVariable+"=1")
	suite.Stdout = os.Stdout
	suite.Stderr = os.Stderr
	suite.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Getuid() != 0 {
		suite.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		suite.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		suite.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	if err := suite.Run(); err != nil {
		return fmt.Errorf("the suite, in a network namespace of its own: %w", err)
	}
	return nil
}

// raiseLoopback refuses a namespace in which anything is up already, since that one is not new.
func raiseLoopback() error {
	links, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.Flags&net.FlagUp != 0 {
			return fmt.Errorf("%s is up, so the suite is not isolated", link.Name)
		}
	}
	socket, socketErr := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	request, err := unix.NewIfreq("lo")
	if err = errors.Join(socketErr, err); err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

// A user is a fresh home folder and an environment made from nothing.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T, env ...string) user {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	// Claude Code shares sockets with its other processes through this folder. Their paths must be short.
	temporary, err := os.MkdirTemp("", "e2e")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	path := strings.Join([]string{filepath.Dir(cairntest.Binary()), filepath.Dir(node), "/usr/bin", "/bin"}, ":")
	return user{t, home, append(env, "HOME="+home, "TMPDIR="+temporary, "PATH="+path, "LANG=C.UTF-8", "DO_NOT_TRACK=1")}
}

// with gives the same user with more variables.
func (u user) with(env ...string) user {
	u.env = slices.Concat(u.env, env)
	return u
}

// atHome is for the files in the user's home folder, and for running cairn there as that user.
func (u user) atHome() *cairntest.Repo {
	return &cairntest.Repo{Repo: storetest.Repo{T: u.t, Dir: u.home, Env: u.env}}
}

// command is a program of the npm install, by its path under node_modules.
// The end of the context kills it and its children, which have a process group of their own.
func (u user) command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(ctx, clientWait)
	u.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, filepath.Join(os.Getenv(clientsVariable), "node_modules", program), args...)
	command.Dir = dir
	command.Env = u.env
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	return command
}

// run runs a program of the npm install, which must succeed.
func (u user) run(dir, program string, args ...string) string {
	u.t.Helper()
	out, err := u.command(u.t.Context(), dir, program, args...).CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		u.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}
