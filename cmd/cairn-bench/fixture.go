package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
)

const (
	sourceFiles = 500
	activeTasks = 50
	checkID     = "probe"
)

// fixture is a git repository of real source files, with records as a team would have committed them.
type fixture struct {
	options
	dir, project string
	text         *corpus
	random       *rand.Rand
	order        []int // of the corpus's sentences; notes take the first, and writes the rest
	notes        []sentence
	files        []string
	written      int
}

func newFixture(o options, text *corpus, dir string, notes int) *fixture {
	f := &fixture{options: o, dir: dir, project: filepath.Join(dir, "project"), text: text, random: rand.New(rand.NewPCG(o.seed, 0))}
	f.order = f.random.Perm(len(text.sentences))
	for range notes {
		f.notes = append(f.notes, f.fresh())
	}
	for _, at := range f.order {
		if file := text.sentences[at].file; len(f.files) < sourceFiles && !slices.Contains(f.files, file) {
			f.files = append(f.files, file)
		}
	}
	return f
}

// fresh gives a passage that no earlier call gave, as long as the corpus lasts.
func (f *fixture) fresh() sentence {
	f.written++
	passage := f.text.passage(f.order[f.written%len(f.order)])
	if f.written >= len(f.order) {
		passage.text += fmt.Sprintf(" (%d)", f.written)
	}
	return passage
}

func (f *fixture) line() string { return f.text.sentences[f.random.IntN(len(f.text.sentences))].text }
func (f *fixture) file() string { return f.files[f.random.IntN(len(f.files))] }

// query has two to four words of one note.
func (f *fixture) query() string {
	return keywords(f.random, f.notes[f.random.IntN(len(f.notes))].text, 2+f.random.IntN(3))
}

// word is one word of a note, so even a peer that needs every word mostly finds ten results.
func (f *fixture) word() string {
	return keywords(f.random, f.notes[f.random.IntN(len(f.notes))].text, 1)
}

func taskID(n int) string { return fmt.Sprintf("task-%04d", n) }
func noteID(n int) string { return fmt.Sprintf("note-%06d", n) }

// activeTask is any active task but the first, which has the long history, unless that is the only one.
func (f *fixture) activeTask() string {
	if f.tasks == 1 {
		return taskID(0)
	}
	return taskID(1 + f.random.IntN(min(activeTasks, f.tasks)-1))
}

func (f *fixture) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = f.project
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(f.dir, "home"), "CAIRN_TOKEN=" + token,
		"ENGRAM_DATA_DIR=" + filepath.Join(f.dir, "engram"), "MEMORY_FILE_PATH=" + filepath.Join(f.dir, "memory.jsonl"),
	}
	return command
}

func (f *fixture) do(program string, args ...string) error {
	_, err := output(f.command(program, args...))
	return err
}

func (f *fixture) commit() error {
	return errors.Join(f.do("git", "add", "--all"),
		f.do("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "--quiet", "--message", "Add files"))
}

func (f *fixture) put(rel string, data []byte, err error) error {
	full := filepath.Join(f.project, rel)
	return errors.Join(err, os.MkdirAll(filepath.Dir(full), 0o777), os.WriteFile(full, data, 0o666))
}

func (f *fixture) build() error {
	for _, file := range f.files {
		data, err := os.ReadFile(filepath.Join(f.text.root, file))
		if err := f.put(file, data, err); err != nil {
			return err
		}
	}
	err := errors.Join(os.MkdirAll(filepath.Join(f.dir, "home"), 0o777), f.do("git", "init", "--quiet"), f.do(f.cairn, "init", "--client", "none"), f.commit())
	if err != nil {
		return err
	}
	project, err := store.Open(f.project, policy.ForStore{})
	if err != nil {
		return err
	}
	if err := errors.Join(f.writeRules(), f.writeNotes(project.Snapshot()), f.writeTasks(project.Snapshot())); err != nil {
		return err
	}
	if err := f.commit(); err != nil || f.rules == 0 {
		return err
	}
	return f.do(f.cairn, "check", checkID)
}

// writeRules scopes all but a few rules to a folder or a file.
func (f *fixture) writeRules() error {
	for n := range f.rules {
		item := &schemas.Item{ID: fmt.Sprintf("rule-%03d", n), Subject: fmt.Sprint("subject-", n), Text: f.line(), Paths: []string{f.file()}}
		switch {
		case n == 0:
			item.ID = checkID
			item.Kind = schemas.ItemCheck
			item.Paths = nil
			item.Run = []string{"git", "--version"}
			item.Inputs = []string{"**/*.go"}
		case n < 5:
			item.Paths = nil
		case n%2 == 0:
			item.Paths[0] = path.Dir(item.Paths[0]) + "/*.go"
		}
		item.Derive()
		item.Approval = &schemas.Approval{By: "bench", Via: schemas.ViaTerminal, Digest: item.Digest, Paths: item.Paths}
		data, err := record.EncodeItem(item, nil)
		if err := f.put(schemas.KindRule.Path(item.ID), data, err); err != nil {
			return err
		}
	}
	return nil
}

// writeNotes makes one note in twenty a dead end, one in five cite a file, and one in four verified.
func (f *fixture) writeNotes(s *store.Snapshot) (err error) {
	for n, passage := range f.notes {
		note := &schemas.Note{ID: noteID(n), Kind: schemas.KindNote, Text: passage.text, CreatedAt: s.Now().Add(-time.Duration(n) * time.Minute)}
		if n%20 == 19 {
			note.Kind = schemas.KindDeadend
			note.Attempt = f.line()
		}
		if n%10 < 7 {
			note.Paths = []string{passage.file}
		}
		if n%5 == 1 {
			note.Cites = make([]schemas.Cite, 1)
			if note.Cites[0], err = s.Cites.Pin(f.file() + ":1-6"); err != nil {
				return err
			}
		}
		if n%4 == 0 {
			note.Status, note.Approval = schemas.Verified, &schemas.Approval{By: "bench", Via: schemas.ViaTerminal, Digest: note.ContentDigest()}
		}
		data, err := record.EncodeNote(note, nil)
		if err := f.put(note.Kind.Path(note.ID), data, err); err != nil {
			return err
		}
	}
	return nil
}

func (f *fixture) writeTasks(s *store.Snapshot) error {
	for n := range f.tasks {
		change, err := task.Apply(s.Facts(), task.New(s.Facts(), taskID(n)), schemas.TaskFields{
			Title: keywords(f.random, f.line(), 5), Origin: f.line(), Progress: f.line(), NextAction: f.line(),
			Pending: []string{f.line(), f.line()}, Completed: []string{f.line(), f.line()}, Risks: []string{f.line()},
			ReadPaths: []string{f.file()}, WriteTargets: []schemas.WriteTargetInput{{Path: f.file()}, {Path: f.file()}},
			Requirements: []schemas.Requirement{{Text: f.line()}}, Evidence: []schemas.EvidenceInput{{Text: f.line()}},
			Decisions: []schemas.DecisionInput{{Value: f.line()}},
		})
		if err != nil {
			return err
		}
		t := change.Task
		task.Observe(s.Facts(), t)
		t.Revision = 1
		t.UpdatedAt = s.Now()
		if n >= activeTasks {
			t.Lifecycle, t.Rules = schemas.Completed, nil
		}
		data, err := record.EncodeTask(t)
		if err := f.put(schemas.KindTask.Path(t.ID), data, err); err != nil {
			return err
		}
	}
	return nil
}
