package results

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/internal/remote"
	"github.com/cairn/cairn/store/secrets"
)

// OriginVariable names the label that this machine puts on what it shares or exports.
const OriginVariable = "CAIRN_ORIGIN"

// clockSkew is how far ahead of this machine's clock another's may be.
const clockSkew = 5 * time.Minute

// Team is the entries that are shared through Redis. A nil Team has none, and takes none.
type Team struct{ client *remote.Client }

// NewTeam gives nil for a nil client.
func NewTeam(client *remote.Client) *Team {
	if client == nil {
		return nil
	}
	return &Team{client}
}

// Origin is this machine's label. It names no host and no user, unless the owner sets one.
func Origin() string {
	if ci := os.Getenv("CI"); ci != "" && ci != "false" && ci != "0" {
		return cmp.Or(os.Getenv(OriginVariable), "CI")
	}
	return cmp.Or(os.Getenv(OriginVariable), "a workstation")
}

// Label says how an entry came here, with the sender's own word for where it is from.
func Label(route, claimed string) string {
	claimed, _ = secrets.Redact(claimed)
	if claimed == "" {
		return route
	}
	return route + " from " + plain.Cut(plain.Line(claimed), 60)
}

func checksum(name string, payload []byte) []byte { return seal([]byte(format), name, payload) }

func (t *Team) get(ctx context.Context, name string) ([]byte, error) {
	if t == nil {
		return nil, nil
	}
	data, found, err := t.client.Get(ctx, name)
	if err != nil || !found {
		return nil, err
	}
	size := len(checksum("", nil))
	if len(data) < size || !bytes.Equal(data[:size], checksum(name, data[size:])) {
		return nil, ErrDamaged
	}
	return data[size:], nil
}

func (t *Team) put(ctx context.Context, name string, payload []byte) error {
	return t.client.Put(ctx, name, append(checksum(name, payload), payload...))
}

func (t *Team) writable() bool { return t != nil && !t.client.ReadOnly() }

// Value gives the team's value under a key, or nil. A server that does not answer has none.
func (t *Team) Value(ctx context.Context, key Key) (*Value, error) {
	data, err := t.get(ctx, KindValue+"-"+key.ID())
	if errors.Is(err, ErrDamaged) {
		return nil, err
	}
	if data == nil {
		return nil, nil
	}
	value, err := DecodeValue(data)
	if err != nil || value.Key != key || len(value.JSON) > schemas.MaxValueBytes {
		return nil, ErrDamaged
	}
	value.Origin = Label("redis", value.Origin)
	secrets.RedactFields(&value.JSON)
	return value, nil
}

// ShareValue offers a value to the team.
func (t *Team) ShareValue(ctx context.Context, value Value) error {
	if !t.writable() {
		return nil
	}
	value.Origin = Origin()
	value.Selection = schemas.Selection{}
	return t.put(ctx, KindValue+"-"+value.ID(), value.Encode())
}

func observationsName(basis schemas.Basis, platform string) string {
	return named(KindObservations, basis.Key(), platform)
}

func (t *Team) observations(ctx context.Context, basis schemas.Basis, platform string) (list []schemas.Observation, err error) {
	data, err := t.get(ctx, observationsName(basis, platform))
	if data == nil {
		return nil, err
	}
	if json.Unmarshal(data, &list) != nil || slices.ContainsFunc(list, func(o schemas.Observation) bool {
		return o.Basis != basis || o.Runtime.Platform != platform || Verify(o) != nil
	}) {
		return nil, ErrDamaged
	}
	return Merge(nil, list...), nil
}

// Observations gives the team's runs on a basis and a platform, oldest first.
func (t *Team) Observations(ctx context.Context, basis schemas.Basis, platform string) ([]schemas.Observation, error) {
	list, err := t.observations(ctx, basis, platform)
	for i := range list {
		list[i] = Adopt(list[i], Label("redis", list[i].Origin))
	}
	return list, err
}

// ShareObservation offers a run to the team. A failure goes too, so that an earlier pass stops being the latest.
func (t *Team) ShareObservation(ctx context.Context, observation schemas.Observation) error {
	if !t.writable() || observation.Open || observation.Outcome == schemas.Unavailable || len(observation.Disturbed) > 0 {
		return nil
	}
	observation.Origin = Origin()
	observation.Runtime.Search = ""
	list, err := t.observations(ctx, observation.Basis, observation.Runtime.Platform)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	data, err := json.Marshal(trim(Merge(list, observation)))
	if err != nil {
		return err
	}
	return t.put(ctx, observationsName(observation.Basis, observation.Runtime.Platform), data)
}

// Verify checks that an observation from outside agrees with itself. Who made it, it cannot tell.
func Verify(o schemas.Observation) error {
	switch {
	case o.Outcome != schemas.Passed && o.Outcome != schemas.Failed, (o.Outcome == schemas.Passed) != (o.ExitCode == 0),
		o.Met != (o.Reason == ""), len(o.Disturbed) > 0:
		return errors.New("it is not of a run that ended by itself on steady files")
	case len(o.Output)+len(o.Stderr)+len(o.Result)+len(o.Detail)+len(o.Command) > 2*schemas.MaxValueBytes:
		return errors.New("it is larger than any run's")
	case o.Result != "" && !json.Valid([]byte(o.Result)), o.Evidence != o.EvidenceDigest():
		return errors.New("it does not match its evidence digest")
	case o.At.IsZero() || time.Until(o.At) > clockSkew:
		return errors.New("its time is missing or in the future")
	}
	return nil
}

// Adopt makes a verified observation from outside fit to be stored and shown here.
func Adopt(o schemas.Observation, origin string) schemas.Observation {
	o.Origin = origin
	o.Runtime.Search = ""
	o.Open = false
	o.Runtime.Platform = plain.Cut(plain.Line(o.Runtime.Platform), 40)
	o.Detail = plain.Cut(plain.Line(o.Detail), 400)
	for _, text := range []*string{&o.Output, &o.Stderr, &o.Detail, &o.Command} {
		*text, _ = secrets.Redact(*text)
	}
	o.Evidence = o.EvidenceDigest()
	return o
}
