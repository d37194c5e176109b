package conversation

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
)

// callLifetime allows for a person who is slow to permit a call.
const callLifetime = time.Hour

func callFolder(p *store.Project) string { return filepath.Join(p.Shared(), "calls") }

// CallKey is what both a hook and the server know a call of Cairn's by:
// the client's id for it, or where there is none, its tool and arguments.
func CallKey(id, tool string, arguments json.RawMessage) string {
	if id != "" {
		return schemas.ShortDigest(24, id)
	}
	fields := map[string]any{}
	_ = json.Unmarshal(arguments, &fields) // Arguments that are no object count as none.
	canonical, _ := json.Marshal(fields)   // It sorts the keys.
	return schemas.ShortDigest(24, tool, string(canonical))
}

// BeginCall records which conversation is about to make a call.
func BeginCall(p *store.Project, callKey, conversationKey string) error {
	if err := makeFolder(p, callFolder(p)); err != nil {
		return err
	}
	return save(filepath.Join(callFolder(p), callKey), conversationKey)
}

// EndCall forgets a call. One that is never ended expires.
func EndCall(p *store.Project, callKey string) { _ = os.Remove(filepath.Join(callFolder(p), callKey)) }

// OfCall gives the key of the conversation that is making a call, or "" if no hook has announced it.
func OfCall(p *store.Project, callKey string) string {
	path := filepath.Join(callFolder(p), callKey)
	stamp, err := disk.Lstat(path)
	if err != nil || age(stamp) > callLifetime {
		return ""
	}
	key, _ := load[string](path)
	if !IsTrailID(schemas.TrailPrefix + key) {
		return ""
	}
	return key
}
