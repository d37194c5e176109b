//go:build soak && linux

package main

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// TestServeSoak holds 200 subscribed clients of both eras for five minutes, beside 100,000 files.
// Run it with `go test -tags soak -run Soak -v ./cmd/cairn`.
func TestServeSoak(t *testing.T) {
	const clients, files, samples, sampleEvery, callEvery = 200, 100_000, 20, 15 * time.Second, 5 * time.Second
	repo := cairntest.NewRepo(t)
	for i := range files {
		repo.Write(fmt.Sprintf("src/%d/%d.go", i/100, i), "package p\n")
	}
	for i := range 1000 {
		repo.Write(schemas.KindNote.Path(fmt.Sprint("note-", i)), fmt.Sprintf("---\npaths: [src/%d]\n---\nModule %[1]d retries twice.", i))
	}
	repo.Commit("Add a large tree")
	server := repo.ServeHTTP()
	callText(t, server.Connect(), "checkpoint", `{"taskId":"shared","title":"Shared work"}`)

	var calls, notifications atomic.Int64
	var group sync.WaitGroup
	done := make(chan struct{})
	for i := range clients {
		c := server.Connect(eras()[[]string{"2025", "2026"}[i%2]])
		feed := subscribe(t, c, "cairn://tasks/shared")
		group.Go(func() {
			time.Sleep(callEvery * time.Duration(i) / clients)
			for turn, tick := i, time.Tick(callEvery); ; {
				select {
				case <-done:
					return
				case <-feed.uris:
					notifications.Add(1)
				case <-tick:
					turn++
					calls.Add(1)
					if err := soakCall(t, c, turn); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}

	var memory, descriptors []int
	for range samples {
		for range 10 { // Others come and go meanwhile.
			visitor := server.Connect(cairntest.OlderEra())
			subscribeOlder(t, visitor, "cairn://brief")
			noError(t, visitor.Close())
		}
		time.Sleep(sampleEvery)
		open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", server.Process.Pid))
		noError(t, err)
		memory = append(memory, statusKiB(t, server.Process.Pid, "VmRSS")>>10)
		descriptors = append(descriptors, len(open))
	}
	close(done)
	group.Wait()

	t.Logf("%d calls, %d notifications\nresident MiB: %v\ndescriptors: %v", calls.Load(), notifications.Load(), memory, descriptors)
	for name, series := range map[string][]int{"memory": memory, "descriptors": descriptors} {
		if early, late := slices.Max(series[:samples/2]), slices.Max(series[samples*3/4:]); late > early*11/10 {
			t.Errorf("%s grew from %d to %d", name, early, late)
		}
	}
}

func soakCall(t *testing.T, c *cairntest.Client, turn int) (err error) {
	switch {
	case turn%100 == 0:
		_, err = c.Try(t.Context(), "checkpoint", schemas.TaskFields{TaskID: "shared", Progress: time.Now().String()}, nil)
	case turn%2 == 0:
		_, err = c.Try(t.Context(), "brief", schemas.BriefInput{Paths: []string{fmt.Sprint("src/", turn)}}, nil)
	default:
		_, err = c.Try(t.Context(), "recall", schemas.RecallInput{Query: fmt.Sprint("module ", turn)}, nil)
	}
	return err
}
