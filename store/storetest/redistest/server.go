// Package redistest runs a Redis server of its own, on loopback, for a test.
package redistest

import (
	"net"
	"os/exec"
	"testing"
	"time"
)

// Server is a running redis-server that keeps nothing on disk.
type Server struct {
	Address string
	args    []string
	process *exec.Cmd
}

// Available reports whether redis-server is installed.
func Available() bool {
	_, err := exec.LookPath("redis-server")
	return err == nil
}

// Start runs a server with these further arguments until the test ends. It skips the test where none is installed.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	if !Available() {
		t.Skip("redis-server is not on PATH")
	}
	listener := listen(t)
	address := listener.Addr().String()
	_ = listener.Close()
	host, port, _ := net.SplitHostPort(address)
	server := &Server{Address: address, args: append([]string{"--bind", host, "--port", port, "--save", "", "--dir", t.TempDir()}, args...)}
	t.Cleanup(server.Stop)
	server.Restart(t)
	return server
}

// URL is the value for CAIRN_REDIS_URL.
func (s *Server) URL() string { return "redis://" + s.Address }

// Restart starts the server again, empty, on the same port.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Stop()
	process := exec.Command("redis-server", s.args...)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	s.process = process
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		conn, err := net.Dial("tcp", s.Address)
		if err == nil {
			_ = conn.Close()
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("redis-server did not start: %v", err)
		}
	}
}

// Stop kills the server.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// Silent gives the URL of a server that takes connections and never answers.
func Silent(t testing.TB) string {
	t.Helper()
	listener := listen(t)
	t.Cleanup(func() { _ = listener.Close() })
	return "redis://" + listener.Addr().String()
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}
