//go:build unix

package storetest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// nobody is the id of the user and the group that own nothing.
const nobody = 65534

// Unprivileged reports whether file permissions bind this process. They do not bind root, so
// there it runs the calling test again as another user, and the caller must return.
// The other run gets the given environment too.
func Unprivileged(t *testing.T, env ...string) bool {
	t.Helper()
	if os.Geteuid() != 0 {
		return true
	}
	// The test binary and t.TempDir both lie in folders that only root may enter.
	dir, err := os.MkdirTemp("", "unprivileged-")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	program, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	copied := filepath.Join(dir, "test")
	if err := errors.Join(os.WriteFile(copied, program, 0o755), os.Chown(dir, nobody, nobody)); err != nil {
		t.Fatal(err)
	}
	again := exec.Command(copied, "-test.v", "-test.run=^"+t.Name()+"$")
	again.Dir = dir
	again.Env = append(Env(dir), append(env, "TMPDIR="+dir)...)
	again.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := again.CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name())) {
		t.Fatalf("as user %d: %v\n%s", nobody, err, out)
	}
	return false
}
