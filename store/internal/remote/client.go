// Package remote shares results and leases between machines through Redis or Valkey.
// Nothing connects until a call needs to, and no call outlasts a short timeout.
package remote

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/cairn/cairn/schemas"
)

// The environment variables that configure sharing.
const (
	EnvURL      = "CAIRN_REDIS_URL"
	EnvReadOnly = "CAIRN_REDIS_READONLY"
	EnvTimeout  = "CAIRN_REDIS_TIMEOUT"
)

const (
	defaultTimeout  = 500 * time.Millisecond
	idleConnections = 4
)

// Client is one project's part of a server. It is safe for concurrent use.
type Client struct {
	*server
	projectID string
	stateDir  string
}

// server is what the projects of one process share.
type server struct {
	pool          *redis.Pool
	name          string // a digest of the host, safe to show and to put in a file's name
	secret        string
	timeout       time.Duration
	writesResults bool
	writesLeases  bool
	misconfigured error
	timedOutAt    atomic.Int64
}

// Config is the value of each environment variable.
type Config struct{ URL, ReadOnly, Timeout string }

// FromEnv gives the process's client, or nil when no URL is set. Scope it with For.
var FromEnv = sync.OnceValue(func() *Client {
	return New(Config{URL: os.Getenv(EnvURL), ReadOnly: os.Getenv(EnvReadOnly), Timeout: os.Getenv(EnvTimeout)})
})

// New gives a client, or nil when there is no URL. A bad setting fails each call and not the program,
// so that local work goes on.
func New(config Config) *Client {
	address := strings.Trim(config.URL, " \t\r\n\"'")
	if address == "" {
		return nil
	}
	s := &server{timeout: defaultTimeout}
	s.misconfigured = cmp.Or(s.setAddress(address), s.setReadOnly(config.ReadOnly), s.setTimeout(config.Timeout))
	return &Client{server: s}
}

// For keeps the client to one project's keys. Processes that give the same stateDir
// learn from each other that the server is slow; the folder need not exist.
func (c *Client) For(projectID, stateDir string) *Client {
	if c == nil {
		return nil
	}
	return &Client{server: c.server, projectID: projectID, stateDir: stateDir}
}

// ReadOnly reports whether this machine only reads shared results.
func (c *Client) ReadOnly() bool { return !c.writesResults }

func (s *server) setAddress(address string) error {
	parsed, err := url.Parse(address)
	// The parser's error quotes the URL, and a stray / ? or # moves part of a password into the host or path.
	if err != nil || !slices.Contains([]string{"redis", "rediss", "valkey", "valkeys"}, parsed.Scheme) || parsed.Host == "" ||
		strings.Trim(parsed.Path, "/0123456789") != "" || strings.Contains(parsed.RawQuery+parsed.Fragment, "@") {
		return errors.New(EnvURL + " must look like redis://[user:password@]host[:port][/db] (rediss:// for TLS), with the password percent-encoded")
	}
	password, _ := parsed.User.Password()
	s.secret = cmp.Or(password, parsed.User.Username())
	s.name = schemas.ShortDigest(8, parsed.Host)
	s.pool = &redis.Pool{
		MaxIdle:     idleConnections,
		IdleTimeout: time.Minute,
		DialContext: func(ctx context.Context) (redis.Conn, error) {
			return redis.DialURLContext(ctx, address, redis.DialTLSHandshakeTimeout(s.timeout), redis.DialWriteTimeout(s.timeout))
		},
	}
	return nil
}

func (s *server) setReadOnly(mode string) error {
	switch strings.ToLower(strings.TrimSpace(mode)) {
	case "", "0", "false", "no", "off":
		s.writesResults, s.writesLeases = true, true
	case "results":
		s.writesLeases = true
	case "1", "true", "yes", "on":
	default:
		return errors.New(EnvReadOnly + " must be 1, 0 or results")
	}
	return nil
}

func (s *server) setTimeout(text string) error {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return errors.New(EnvTimeout + " must be a time with its unit, such as 500ms or 2s")
	}
	s.timeout = timeout
	return nil
}

func (c *Client) key(name string) string { return "cairn:" + c.projectID + ":" + name }
