package runner

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/store/secrets"
)

const (
	defaultOutputMegabytes = 64
	keptOfCheck            = 32 << 10
	keptOfStream           = 128 << 10
	// window is wider than what is kept, so that a secret which straddles the cut is still seen whole.
	window = schemas.MaxValueBytes
	// longestLine is held back for redaction; a longer one is passed on in pieces.
	longestLine = 64 << 10
)

// tail keeps the end of a stream.
type tail struct {
	data  []byte
	total int64
}

func (t *tail) add(chunk []byte) {
	t.total += int64(len(chunk))
	if len(t.data) > 2*window {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-window:])]
	}
	t.data = append(t.data, chunk...)
}

// end gives the last bytes after clean has seen them, and how many went before those.
func (t *tail) end(limit int, clean func(string) string) (text string, dropped int64) {
	seen := t.data[max(len(t.data)-2*limit, 0):]
	text = clean(string(seen))
	dropped = t.total - int64(len(seen))
	if len(text) <= limit && dropped == 0 {
		return text, 0
	}
	cut := max(len(text)-limit, 0)
	if line := strings.IndexByte(text[cut:], '\n'); line >= 0 && line < limit/2 {
		cut += line + 1
	}
	for cut < len(text) && !utf8.RuneStart(text[cut]) {
		cut++
	}
	return text[cut:], dropped + int64(cut)
}

// capture takes a command's two streams.
type capture struct {
	fragment []byte
	limit    int64
	flooded  func()

	mu             sync.Mutex
	both           tail
	stdout, stderr stream
	found          bool
}

type stream struct {
	*capture
	tail
	copies []*redactor
}

func newCapture(c schemas.Case, flooded func()) *capture {
	megabytes := c.MaxOutputMegabytes
	if megabytes == 0 {
		megabytes = defaultOutputMegabytes
	}
	out := &capture{fragment: []byte(c.Output), limit: int64(min(megabytes, 1<<20)) << 20, flooded: flooded, found: c.Output == ""}
	out.stdout.capture, out.stderr.capture = out, out
	return out
}

func (s *stream) Write(chunk []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.both.total > s.limit {
		return len(chunk), nil
	}
	s.add(chunk)
	s.both.add(chunk)
	// The fragment may lie across two chunks, and far before the part that is kept.
	s.found = s.found || bytes.Contains(s.data[max(len(s.data)-len(chunk)-len(s.fragment), 0):], s.fragment)
	for _, redactor := range s.copies {
		redactor.add(chunk)
	}
	if s.both.total > s.limit {
		s.flooded()
	}
	return len(chunk), nil
}

// copyTo passes both streams on as they come, redacted.
func (c *capture) copyTo(stdout, stderr io.Writer, redact func(string) string) {
	c.stdout.copies = append(c.stdout.copies, &redactor{to: stdout, redact: redact})
	c.stderr.copies = append(c.stderr.copies, &redactor{to: stderr, redact: redact})
}

func (c *capture) flush() {
	for _, redactor := range slices.Concat(c.stdout.copies, c.stderr.copies) {
		redactor.pass(len(redactor.held))
	}
}

// result is the JSON object or list that is all of standard output, or its last line.
func (c *capture) result() json.RawMessage {
	whole := bytes.TrimSpace(c.stdout.data)
	for _, text := range [][]byte{whole, bytes.TrimSpace(whole[bytes.LastIndexByte(whole, '\n')+1:])} {
		var compact bytes.Buffer
		if len(text) > 0 && len(text) <= window && bytes.ContainsAny(text[:1], "{[") && utf8.Valid(text) && json.Compact(&compact, text) == nil {
			return compact.Bytes()
		}
	}
	return nil
}

// redactor passes on whole lines, and whole key blocks, so that no secret is split between two writes.
type redactor struct {
	to     io.Writer
	redact func(string) string
	held   []byte
}

func (r *redactor) add(chunk []byte) {
	r.held = append(r.held, chunk...)
	ready := bytes.LastIndexAny(r.held, "\n\r") + 1
	if begin := bytes.LastIndex(r.held[:ready], []byte("-----BEGIN")); begin >= 0 && !bytes.Contains(r.held[begin:ready], []byte("-----END")) {
		ready = begin
	}
	if len(r.held)-ready > longestLine {
		ready = len(r.held)
	}
	r.pass(ready)
}

func (r *redactor) pass(length int) {
	if length > 0 {
		_, _ = io.WriteString(r.to, r.redact(string(r.held[:length]))) // A transcript reports its failure when it is closed.
		r.held = r.held[:copy(r.held, r.held[length:])]
	}
}

// redactorFor removes what looks like a secret, and the very values of the environment's secret variables.
func redactorFor(env variables) func(string) string {
	// Only the names are judged, by a stand-in value: a passphrase does not look like a secret.
	const shortest, standIn = 8, "q7Zx2Lm9Vb4Rt6Kd1Ws8"
	masked := variables{}
	for name := range env {
		masked[name] = standIn
	}
	secrets.RedactFields(&masked)
	var known []string
	for name, value := range env {
		if masked[name] == secrets.Marker && len(value) >= shortest && !namesFile(value) {
			known = append(known, value)
		}
	}
	slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
	return func(text string) string {
		for _, value := range known {
			text = strings.ReplaceAll(text, value, secrets.Marker)
		}
		text, _ = secrets.Redact(text)
		return text
	}
}

func namesFile(value string) bool {
	_, err := os.Lstat(value)
	return err == nil
}

var escapeSequence = lazy.Regexp("\x1b\\[[0-9;?]*[ -/]*[@-~]")

// plainText is a check's output without the colour and line ends that a tool printed anyway.
func plainText(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapeSequence().ReplaceAllString(text, "")
	}
	return strings.ToValidUTF8(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\uFFFD")
}
