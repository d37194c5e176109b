package remote_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/store/internal/remote"
	"github.com/cairn/cairn/store/storetest/redistest"
)

func open(url, readOnly string) *remote.Client {
	return remote.New(remote.Config{URL: url, ReadOnly: readOnly, Timeout: "20s"}).For("project", "")
}

func TestNoURLGivesNoClient(t *testing.T) {
	if client := open(" ", ""); client != nil {
		t.Fatalf("got %v", client)
	}
}

func TestValuesStayInTheirProjectAndSurviveAReconnection(t *testing.T) {
	server := redistest.Start(t)
	client := open(server.URL(), "")
	for range 2 {
		if err := client.Put(t.Context(), "key", []byte("value")); err != nil {
			t.Fatal(err)
		}
		if value, found, err := client.Get(t.Context(), "key"); string(value) != "value" || !found || err != nil {
			t.Fatalf("got %q, %v, %v", value, found, err)
		}
		if _, found, err := client.For("other", "").Get(t.Context(), "key"); found || err != nil {
			t.Fatalf("another project: %v, %v", found, err)
		}
		server.Restart(t)
	}
	if _, _, err := client.For("", "").Get(t.Context(), "key"); !errors.Is(err, remote.ErrNoProject) {
		t.Fatalf("with no project: %v", err)
	}
}

func TestReadOnly(t *testing.T) {
	server := redistest.Start(t)
	for mode, leaseErr := range map[string]error{"TRUE": remote.ErrReadOnly, "results": nil} {
		client := open(server.URL(), mode)
		if err := client.Put(t.Context(), "key", []byte("value")); !errors.Is(err, remote.ErrReadOnly) {
			t.Errorf("%s: put: %v", mode, err)
		}
		if _, err := client.Swap(t.Context(), "task", "", remote.Lease{Value: "a", Left: time.Minute}); !errors.Is(err, leaseErr) {
			t.Errorf("%s: swap: %v", mode, err)
		}
	}
}

func TestSwapComparesAndLeasesRunOut(t *testing.T) {
	client := open(redistest.Start(t).URL(), "")
	swap := func(name, old, value string, left time.Duration, want bool) {
		t.Helper()
		if swapped, err := client.Swap(t.Context(), name, old, remote.Lease{Value: value, Left: left}); swapped != want || err != nil {
			t.Fatalf("%s from %q to %q: %v, %v", name, old, value, swapped, err)
		}
	}
	swap("long", "", "a", time.Hour, true)
	swap("long", "", "b", time.Hour, false)
	swap("long", "a", "b c", time.Hour, true)
	swap("released", "", "a", time.Hour, true)
	swap("released", "a", "", 0, true)
	swap("short", "", "a", time.Millisecond, true)
	time.Sleep(5 * time.Millisecond)
	leases, err := client.Leases(t.Context())
	if long := leases["long"]; err != nil || len(leases) != 1 || long.Value != "b c" || long.Left > time.Hour {
		t.Fatalf("got %v, %v", leases, err)
	}
	swap("short", "", "b", time.Hour, true)
}

func TestASlowServerIsLeftAloneByOtherProcessesToo(t *testing.T) {
	config := remote.Config{URL: redistest.Silent(t), Timeout: "30ms"}
	dir := t.TempDir()
	if _, err := remote.New(config).For("project", dir).Leases(t.Context()); err == nil || !strings.Contains(err.Error(), "within 30ms") {
		t.Fatalf("first call: %v", err)
	}
	if err := remote.New(config).For("project", dir).Ping(t.Context()); !errors.Is(err, remote.ErrResting) {
		t.Fatalf("second call: %v", err)
	}
}

func TestNoErrorHoldsThePassword(t *testing.T) {
	server := redistest.Start(t, "--requirepass", "right")
	if err := open("redis://:right@"+server.Address, "").Ping(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, start := range []string{"redis://:sesame@", "redis://sesame@", "redis:sesame@", "redis://:sesame%@", "redis://:/sesame@", "redis://:sesame#@", "http://:sesame@", ":sesame@"} {
		if err := open(start+server.Address, "").Ping(t.Context()); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: %v", start, err)
		}
	}
}
