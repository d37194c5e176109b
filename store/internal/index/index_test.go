package index

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/schemas/seeded"
)

// In these tests a record's file is its Doc as JSON.
func describeJSON(_ schemas.Ref, data []byte) (doc Doc) {
	if err := json.Unmarshal(data, &doc); err != nil {
		return Doc{Problem: &schemas.Problem{Code: schemas.ProblemInvalid, Cause: err.Error()}}
	}
	return doc
}

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t testing.TB) string {
	dir := t.TempDir()
	for _, name := range []string{localDir, "contract", "tasks", "knowledge", "deadends"} {
		must(t, os.Mkdir(filepath.Join(dir, name), 0o777))
	}
	return dir
}

func put(t fataler, x *Index, ref schemas.Ref, doc Doc) {
	data, err := json.Marshal(doc)
	must(t, err)
	must(t, os.WriteFile(x.path(ref), data, 0o666))
}

func note(n int) schemas.Ref { return schemas.Ref{Kind: schemas.KindNote, ID: fmt.Sprint("n", n)} }

// prose draws words as language does: a few very often, most seldom.
func prose(random *rand.Rand, words int) string {
	zipf := rand.NewZipf(random, 1.1, 2, 5000)
	text := make([]string, words)
	for i := range text {
		n := zipf.Uint64()
		text[i] = string([]rune{'b' + rune(n%20), 'o', 'b' + rune(n/20%20), 'b' + rune(n/400), 'x'})
	}
	return strings.Join(text, " ")
}

func fill(t testing.TB, notes int) *Index {
	x := Open(folder(t), notRejected, describeJSON)
	random := rand.New(rand.NewPCG(1, 2))
	t.Cleanup(x.Close)
	for n := range notes {
		put(t, x, note(n), Doc{Status: schemas.Candidate, Time: time.Unix(int64(n+1), 0), Text: prose(random, 5+n%40)})
	}
	x.Sweep()
	return x
}

// fromFiles is the index of a folder, made with no help from a saved one.
func fromFiles(dir string) *Index {
	x := Open(dir, notRejected, describeJSON)
	x.opened, x.closed = true, true
	x.Sweep()
	return x
}

func answers(x *Index) []any {
	all := []any{x.Problems(), x.Identical("same"), x.Successors("n1"), x.Listed(schemas.KindNote, schemas.Superseded)}
	for _, kind := range schemas.Kinds {
		all = append(all, x.Listed(kind, ""))
	}
	for _, query := range []schemas.Query{
		{}, {Text: "retry"}, {Text: "the cache of parseUserConfig 迁移"}, {Text: "cache retry limit", Rare: true},
		{Statuses: []string{schemas.Candidate}}, {Places: []glob.Place{{Path: "a/b"}}}, {Places: []glob.Place{{Path: "a/c.go"}}, ProjectWide: true, Text: "cache"},
	} {
		query.Limit = 4
		all = append(all, x.Find(query))
	}
	return all
}

func TestAnIndexKeptUpToDateEqualsARebuiltOne(t *testing.T) {
	refs := rapid.Custom(func(t *rapid.T) schemas.Ref {
		return schemas.Ref{Kind: rapid.SampledFrom(schemas.Kinds[1:]).Draw(t, "kind"), ID: note(rapid.IntRange(0, 5).Draw(t, "id")).ID}
	})
	some := func(t *rapid.T, most int, of string) []string {
		return rapid.SliceOfN(rapid.SampledFrom(strings.Fields(of)), 0, most).Draw(t, "words")
	}
	docs := rapid.Custom(func(t *rapid.T) Doc {
		return Doc{
			Status:     rapid.SampledFrom([]string{schemas.Candidate, schemas.Verified, schemas.Rejected}).Draw(t, "status"),
			Scope:      some(t, 2, "a a/b a/b/** a/c.go **/*.go z/*.md"),
			Supersedes: some(t, 2, "n0 n1 n2 n3"),
			Identity:   strings.Join(some(t, 1, "same"), ""),
			Time:       time.Unix(int64(rapid.IntRange(1, 3).Draw(t, "time")), 0),
			Text:       strings.Join(some(t, 12, "the retry retries cache limit userConfig 数据库迁移 of"), " "),
		}
	})
	seeded.Check(t, 25, func(r *rapid.T) {
		x := Open(folder(t), notRejected, describeJSON)
		defer func() { x.Close() }()
		x.Sweep()
		report := func(r *rapid.T, ref schemas.Ref) {
			if rapid.Bool().Draw(r, "watched") {
				x.Touch(ref, ref)
			} else {
				x.Sweep(ref.Kind)
			}
		}
		write := func(r *rapid.T) {
			ref := refs.Draw(r, "ref")
			put(r, x, ref, docs.Draw(r, "doc"))
			report(r, ref)
		}
		r.Repeat(map[string]func(*rapid.T){
			"write": write, "write again": write,
			"break or remove": func(r *rapid.T) {
				ref := refs.Draw(r, "ref")
				must(r, os.WriteFile(x.path(ref), []byte("<<<<<<<"), 0o666))
				if rapid.Bool().Draw(r, "remove") {
					must(r, os.Remove(x.path(ref)))
				}
				report(r, ref)
			},
			"save while running": func(*rapid.T) {
				x.updating.Lock()
				defer x.updating.Unlock()
				if x.saving == nil {
					x.saveInBackground()
				}
			},
			"restart": func(*rapid.T) {
				x.Close()
				x.Release()
				x = Open(x.dir, notRejected, describeJSON)
				x.Sweep()
			},
			"": func(r *rapid.T) {
				if got, want := answers(x), answers(fromFiles(x.dir)); !reflect.DeepEqual(got, want) {
					r.Fatalf("kept up to date:\n%+v\nrebuilt:\n%+v", got, want)
				}
			},
		})
	})
}

func TestPruningFindsExactlyTheBest(t *testing.T) {
	const notes = 3000
	x := fill(t, notes)
	random := rand.New(rand.NewPCG(3, 4))
	for n := 0; n < notes; n += 97 {
		put(t, x, note(n), Doc{Status: schemas.Verified, Text: prose(random, 20)})
		x.Touch(note(n))
	}
	for i := range 60 {
		query := schemas.Query{Text: prose(random, 1+i%30), Limit: notes}
		if i%5 == 0 {
			query.Statuses = []string{schemas.Verified}
		}
		all := x.Find(query).Cards
		query.Limit = 10
		if got, want := x.Find(query).Cards, all[:min(len(all), 10)]; !reflect.DeepEqual(got, want) {
			t.Fatalf("%q:\ngot  %v\nwant %v", query.Text, got, want)
		}
	}
}

func TestASavedIndexSparesTheNextProcessAllParsing(t *testing.T) {
	first := fill(t, 200)
	first.Close()
	put(t, first, note(7), Doc{Text: "changed"})
	var read []schemas.Ref
	next := Open(first.dir, notRejected, func(ref schemas.Ref, data []byte) Doc {
		read = append(read, ref)
		return describeJSON(ref, data)
	})
	next.Sweep()
	if !slices.Equal(read, []schemas.Ref{note(7)}) || len(next.Listed(schemas.KindNote, "")) != 200 {
		t.Fatalf("parsed %v", read)
	}
}

func TestDamageNeverChangesAnAnswer(t *testing.T) {
	first := fill(t, 40)
	first.Close()
	good, err := os.ReadFile(first.file())
	must(t, err)
	query := schemas.Query{Text: "bobbx cobbx dobbx", Limit: 10}
	want := first.Find(query)
	seeded.Check(t, 25, func(r *rapid.T) {
		bad := slices.Clone(good)
		at := rapid.IntRange(0, len(good)-1).Draw(r, "place")
		bad[at] ^= 0x55
		if rapid.Bool().Draw(r, "cut") {
			bad = bad[:at]
		}
		x := Open(first.dir, notRejected, describeJSON)
		running := rapid.Bool().Draw(r, "while mapped")
		defer x.Release()
		if running {
			must(r, os.WriteFile(x.file(), good, 0o666))
			must(r, os.Chtimes(x.file(), time.Time{}, time.Unix(1, 0)))
			x.Sweep()
		}
		must(r, os.WriteFile(x.file(), bad, 0o666))
		if !running {
			x.Sweep()
		}
		if got := x.Find(query); len(got.Cards) != 10 || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %v", got)
		}
	})
}

func TestAnIndexFromAnotherFolderIsNotRead(t *testing.T) {
	other := fill(t, 20)
	other.Close()
	planted, err := os.ReadFile(other.file())
	must(t, err)
	x := Open(folder(t), notRejected, describeJSON)
	must(t, os.WriteFile(x.file(), planted, 0o666))
	x.Sweep(schemas.KindTask)
	if x.Fault() == nil || len(x.Listed(schemas.KindNote, "")) > 0 {
		t.Fatal("the planted index was believed")
	}
}

func TestReadersSeeEveryRecordWhileItIsSavedAndMerged(t *testing.T) {
	x := fill(t, 100)
	var readers sync.WaitGroup
	done := make(chan struct{})
	for range 2 {
		readers.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(100 * time.Microsecond):
				}
				x.Find(schemas.Query{Text: "bobbx rewritten", Limit: 5})
				if total := x.Find(schemas.Query{}).Total; total != 100 {
					t.Errorf("saw %d records", total)
				}
			}
		})
	}
	for n := range 600 {
		put(t, x, note(n%100), Doc{Text: fmt.Sprint("rewritten ", n)})
		x.Touch(note(n % 100))
	}
	close(done)
	readers.Wait()
}

// notRejected stands in for policy: a note replaces what it names unless it was rejected.
func notRejected(newer, _ schemas.Card) bool { return newer.Status != schemas.Rejected }
