package merge_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/cairn/cairn/policy/merge"
	"github.com/cairn/cairn/schemas"
)

func parse(t *testing.T, fields string) *schemas.Task {
	t.Helper()
	var task schemas.Task
	if err := json.Unmarshal([]byte("{"+fields+"}"), &task); err != nil {
		t.Fatal(err)
	}
	return &task
}

func TestCases(t *testing.T) {
	for _, c := range []struct{ name, base, earlier, later, want string }{
		{"a step completed on one side is completed",
			`"pending":["a","b"]`, `"pending":["b"],"completed":["a"]`, `"pending":["A.","b","c"]`, `"pending":["b","c"],"completed":["a"]`},
		{"a reopened step stays pending",
			`"completed":["a"]`, `"pending":["a"]`, `"completed":["a"],"risks":["r"]`, `"pending":["a"],"risks":["r"]`},
		{"entries that differ only in letter case are both kept",
			``, `"pending":["use userID"],"completed":["drop Foo"],"risks":["the ID"]`, `"pending":["use userId"],"completed":["drop foo"],"risks":["the id"]`,
			`"pending":["use userID","use userId"],"completed":["drop Foo","drop foo"],"risks":["the ID","the id"]`},
		{"so are answers",
			``, `"decisions":[{"id":"d","value":"userID"}]`, `"decisions":[{"id":"d","value":"userId"}]`,
			`"decisions":[{"id":"d","asked":true,"answers":[{"value":"userID"},{"value":"userId"}]}]`},
		{"a withheld file outlasts the other side's edit of its entry",
			`"evidence":[{"id":"e","url":"u"}]`, `"evidence":[{"id":"e","url":"u","purpose":"design"}]`, `"evidence":[{"id":"e","url":"u","withheld":"ignored"}]`,
			`"evidence":[{"id":"e","url":"u","purpose":"design","withheld":"ignored"}]`},
		{"two answers open the decision",
			`"decisions":[{"id":"db","question":"Which?","asked":true}]`,
			`"decisions":[{"id":"db","question":"Which?","asked":true,"value":"SQLite","source":"s1"}]`,
			`"decisions":[{"id":"db","question":"Which?","asked":true,"value":"Postgres","source":"s2"}]`,
			`"decisions":[{"id":"db","question":"Which?","asked":true,"answers":[{"value":"SQLite","source":"s1"},{"value":"Postgres","source":"s2"}]}]`},
		{"an agent's choice does not answer the other side's question",
			``, `"decisions":[{"id":"db","question":"Which?","asked":true}]`, `"decisions":[{"id":"db","question":"Which?","value":"SQLite"}]`,
			`"decisions":[{"id":"db","question":"Which?","asked":true,"value":"SQLite"}]`},
		{"an answer does not settle another question under its id",
			``, `"decisions":[{"id":"d","question":"Drop it?","asked":true}]`, `"decisions":[{"id":"d","question":"Log it?","asked":true,"value":"yes","source":"s"}]`,
			`"decisions":[{"id":"d","question":"Drop it?\nLog it?","asked":true,"answers":[{"value":"yes","source":"s"}]}]`},
		{"one id for two pieces of evidence keeps both, and what rests on each",
			``, `"evidence":[{"id":"e","path":"a"}]`, `"evidence":[{"id":"e","path":"b"}],"requirements":[{"id":"r","evidenceIds":["e"]}]`,
			`"evidence":[{"id":"e","path":"a"},{"id":"e-` + schemas.ShortDigest(4, "b\x00\x00") + `","path":"b"}],"requirements":[{"id":"r","evidenceIds":["e-` + schemas.ShortDigest(4, "b\x00\x00") + `"]}]`},
		{"evidence that a new requirement rests on is not removed",
			`"evidence":[{"id":"e","path":"a"}]`, ``, `"evidence":[{"id":"e","path":"a"}],"requirements":[{"id":"r","evidenceIds":["e"]}]`,
			`"evidence":[{"id":"e","path":"a"}],"requirements":[{"id":"r","evidenceIds":["e"]}]`},
		{"a file accepted in two versions needs review again",
			`"evidence":[{"id":"e","path":"a","digest":"0"}]`, `"evidence":[{"id":"e","path":"a","digest":"1"}]`, `"evidence":[{"id":"e","path":"a","digest":"2"}]`,
			`"evidence":[{"id":"e","path":"a","digest":"0"}]`},
		{"a remark leaves a completion standing",
			``, `"lifecycle":"completed","completion":{"unverified":true}`, `"progress":"p"`, `"lifecycle":"completed","completion":{"unverified":true},"progress":"p"`},
		{"new work reopens it",
			``, `"lifecycle":"completed","completion":{"waiver":"w"}`, `"pending":["a"]`,
			`"pending":["a"],"removed":[{"field":"lifecycle","id":"completed","revision":3,"text":"One branch completed the task; the merge reopened it, because the other had gone on. Its waiver was: w"}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			earlier := parse(t, c.earlier)
			later := parse(t, c.later)
			want := parse(t, c.want)
			earlier.Revision = 1
			later.Revision = 2
			want.Revision = 3
			if want.IsActive() {
				want.Lifecycle = schemas.Active
			}
			got, err := merge.Tasks(parse(t, c.base), earlier, later)
			if err != nil || got.RecordDigest() != want.RecordDigest() {
				t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
			}
		})
	}
}

func TestTwoProjectsDoNotMerge(t *testing.T) {
	if _, err := merge.Tasks(nil, &schemas.Task{ProjectID: "a"}, &schemas.Task{ProjectID: "b"}); err == nil {
		t.Fatal("merged")
	}
}

// A field added to Task and not to the merge would silently take one side.
func TestEveryFieldIsMerged(t *testing.T) {
	for field := range reflect.TypeFor[schemas.Task]().Fields() {
		switch field.Name {
		case "ID", "Revision", "Lifecycle", "Completion":
			continue
		}
		side := &schemas.Task{}
		set := reflect.ValueOf(side).Elem().FieldByIndex(field.Index)
		fill(set)
		merged, _ := merge.Tasks(nil, side, &schemas.Task{Revision: 9})
		if got := reflect.ValueOf(merged).Elem().FieldByIndex(field.Index); !reflect.DeepEqual(got.Interface(), set.Interface()) {
			t.Errorf("%s: got %v, want %v", field.Name, got, set)
		}
	}
}

func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("x")
	case reflect.Int:
		v.SetInt(1)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), reflect.ValueOf("x"))
	default:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(1, 0)))
		} else {
			fill(v.Field(0))
		}
	}
}
