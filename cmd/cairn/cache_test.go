//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/storetest/churn"
)

var cacheChanges = flag.Int("changes", 400, "how many random changes TestNoWrongHit makes")

// TestNoWrongHit stores a description of the files as the value, so a hit can be compared with the truth.
func TestNoWrongHit(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, ".gitignore", "*.ignored\n")
	random := rand.New(rand.NewPCG(1, 2))
	// Many folders take turns, so that stamps grow old enough to be trusted.
	folders := make([]*churn.Folder, 1+*cacheChanges/25)
	for i := range folders {
		folders[i] = churn.New(t, filepath.Join(repo.Dir, fmt.Sprint(i)), random)
	}
	client := repo.Serve()
	hits, refused := 0, 0
	for change := range *cacheChanges {
		if change == *cacheChanges/4 {
			time.Sleep(2100 * time.Millisecond)
		}
		folder := folders[change%len(folders)]
		made := folder.Change()
		in := schemas.CacheLookupInput{Key: "state", Inputs: []string{filepath.Base(folder.Dir) + "/in/**"}}
		truth, _ := json.Marshal(struct{ State string }{schemas.DigestBytes([]byte(folder.State()))})

		out := cairntest.Tool[schemas.CacheLookupResult](client, "cache-lookup", in)
		if out.Status == schemas.CacheHit {
			hits++
			if string(out.Value) != string(truth) {
				t.Fatalf("change %d (%s): a wrong hit", change, made)
			}
			continue
		}
		want := schemas.WriteStored
		in.Ticket, in.Value = out.Ticket, truth
		if random.IntN(8) == 0 {
			time.Sleep(20 * time.Millisecond) // The work outlasts a tick of the kernel's clock.
			folder.EditAndUndo()
			want = schemas.WriteStale
			in.Value = json.RawMessage(`{"State":"seen half way"}`)
			refused++
		}
		if out := cairntest.Tool[schemas.CacheLookupResult](client, "cache-lookup", in); out.Write != want {
			t.Fatalf("change %d (%s): %+v", change, made, out)
		}
	}
	t.Logf("%d changes, %d right hits, %d edits during the work", *cacheChanges, hits, refused)
	if hits == 0 {
		t.Fatal("nothing was ever reused")
	}
}

func TestTheCacheStaysInsideItsLimitAndKeepsWhatIsUsed(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, ".cairn/project.json", `{"schemaVersion": 1, "projectId": "p", "settings": {"cacheMegabytes": 1}}`)
	client := repo.Serve()
	look := func(in schemas.CacheLookupInput) schemas.CacheLookupResult {
		in.KeyOnly = true
		return cairntest.Tool[schemas.CacheLookupResult](client, "cache-lookup", in)
	}
	value := json.RawMessage(`{"text":"` + strings.Repeat("word ", 12<<10) + `"}`)
	for i := range 40 {
		key := fmt.Sprint(i)
		if out := look(schemas.CacheLookupInput{Key: key, Ticket: look(schemas.CacheLookupInput{Key: key}).Ticket, Value: value}); out.Write != schemas.WriteStored {
			t.Fatalf("%d: %s", i, out.Reason)
		}
		if look(schemas.CacheLookupInput{Key: "0"}).Status != schemas.CacheHit {
			t.Fatalf("write %d evicted the value in use", i)
		}
		var size int64
		entries, _ := os.ReadDir(filepath.Join(repo.Dir, ".cairn/local/results"))
		for _, entry := range entries {
			info, _ := entry.Info()
			size += info.Size()
		}
		if size > 1<<20 {
			t.Fatalf("after write %d it has %d bytes", i, size)
		}
	}
	if look(schemas.CacheLookupInput{Key: "1"}).Status != schemas.CacheMiss || look(schemas.CacheLookupInput{Key: "39"}).Status != schemas.CacheHit {
		t.Fatal("eviction did not take the oldest")
	}
}
