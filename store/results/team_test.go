package results

import (
	"errors"
	"testing"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/remote"
	"github.com/cairn/cairn/store/storetest/redistest"
)

func TestSharedEntriesAreLabelledAndVerified(t *testing.T) {
	t.Setenv(OriginVariable, "nightly\nbuild")
	ctx := t.Context()
	client := remote.New(remote.Config{URL: redistest.Start(t).URL(), Timeout: "20s"}).For("project", "")
	team := NewTeam(client)
	key := NewKey("n", "", "key", nil)
	other := NewKey("n", "", "other", nil)
	run := schemas.Observation{
		Basis: schemas.Basis{Case: "unit"}, Runtime: schemas.Runtime{Platform: "linux/amd64", Search: "of this machine"},
		Outcome: schemas.Passed, Met: true, At: time.Now(),
	}
	run.Evidence = run.EvidenceDigest()
	if err := errors.Join(team.ShareValue(ctx, Value{Key: key, JSON: []byte(`{"n":1.0}`)}), team.ShareObservation(ctx, run)); err != nil {
		t.Fatal(err)
	}

	if value, err := team.Value(ctx, key); err != nil || string(value.JSON) != `{"n":1.0}` || value.Origin != "redis from nightly build" {
		t.Fatalf("%+v, %v", value, err)
	}
	if runs, err := team.Observations(ctx, run.Basis, "linux/amd64"); len(runs) != 1 || runs[0].Runtime.Search != "" {
		t.Fatalf("%+v, %v", runs, err)
	}
	if runs, err := team.Observations(ctx, run.Basis, "darwin/arm64"); len(runs) != 0 || err != nil {
		t.Fatalf("on another platform: %+v, %v", runs, err)
	}

	entry, _, err := client.Get(ctx, KindValue+"-"+key.ID())
	run.Output = "not what the digest covers"
	run.At = time.Now()
	if err := errors.Join(err, client.Put(ctx, KindValue+"-"+other.ID(), entry), team.ShareObservation(ctx, run)); err != nil {
		t.Fatal(err)
	}
	if _, err := team.Value(ctx, other); !errors.Is(err, ErrDamaged) {
		t.Errorf("an entry under another key: %v", err)
	}
	if _, err := team.Observations(ctx, run.Basis, "linux/amd64"); !errors.Is(err, ErrDamaged) {
		t.Errorf("a run with other evidence: %v", err)
	}
}
