package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/cairn/cairn/store/disk"
)

// backOff is how long a server that timed out is left alone. A refused connection costs nothing, so it is tried each time.
const backOff = 5 * time.Second

// Why a call was not made.
var (
	ErrNoProject = errors.New("sharing through Redis needs a projectId: run `cairn init` and commit .cairn/project.json")
	ErrReadOnly  = errors.New(EnvReadOnly + " is set, so nothing is written to Redis")
	ErrResting   = errors.New("the Redis server timed out a moment ago, and is left alone for a few seconds")
)

// call runs commands, which must be safe to repeat, on one connection. Its error never holds the password.
func (c *Client) call(ctx context.Context, commands func(context.Context, redis.Conn) error) error {
	switch {
	case c.misconfigured != nil:
		return c.misconfigured
	case c.projectID == "":
		return ErrNoProject
	case c.resting():
		return ErrResting
	}
	deadline := time.Now().Add(c.timeout)
	bounded, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	err := c.onLiveConnection(bounded, commands)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case !time.Now().Before(deadline):
		c.rest()
		return fmt.Errorf("the Redis server did not answer within %s", c.timeout)
	}
	cause := err.Error()
	if c.secret != "" {
		cause = strings.ReplaceAll(cause, c.secret, "***")
	}
	return errors.New("the Redis call failed: " + cause)
}

// onLiveConnection passes over the pooled connections that a restart of the server has closed.
func (c *Client) onLiveConnection(ctx context.Context, commands func(context.Context, redis.Conn) error) error {
	for stale := c.pool.IdleCount(); ; stale-- {
		conn, err := c.pool.GetContext(ctx)
		if err != nil {
			return err
		}
		err = commands(ctx, conn)
		broken := conn.Err() != nil
		_ = conn.Close()
		if !broken || stale == 0 || ctx.Err() != nil {
			return err
		}
	}
}

func (c *Client) marker() string { return filepath.Join(c.stateDir, "redis-slow-"+c.name) }

func (c *Client) rest() {
	now := time.Now().UnixNano()
	c.timedOutAt.Store(now)
	// Without the marker each process merely finds out for itself.
	if c.stateDir != "" && disk.MakeDir(c.stateDir) == nil {
		_ = disk.ReplaceDerived(c.marker(), strconv.AppendInt(nil, now, 10))
	}
}

func (c *Client) resting() bool {
	recent := func(nanos int64) bool { return time.Since(time.Unix(0, nanos)).Abs() < backOff }
	if recent(c.timedOutAt.Load()) {
		return true
	}
	if c.stateDir == "" {
		return false
	}
	text, err := disk.Load(c.marker(), 32)
	if err != nil {
		return false
	}
	if nanos, _ := strconv.ParseInt(string(text), 10, 64); recent(nanos) {
		return true
	}
	_ = os.Remove(c.marker())
	return false
}

// Ping reports why the server cannot be used, if it cannot.
func (c *Client) Ping(ctx context.Context) error {
	return c.call(ctx, func(ctx context.Context, conn redis.Conn) error {
		_, err := redis.DoContext(conn, ctx, "PING")
		if err == nil {
			_, err = redis.DoContext(conn, ctx, "TIME") // Claims need it, and a user with @read and @write alone may not run it.
		}
		return err
	})
}
