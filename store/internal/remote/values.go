package remote

import (
	"context"
	"fmt"
	"time"

	"github.com/gomodule/redigo/redis"
)

// MaxValueBytes bounds a shared value, both ways.
const MaxValueBytes = 4 << 20

// valueLife bounds what a server with no eviction policy has to keep.
const valueLife = 30 * 24 * time.Hour

var errTooLarge = fmt.Errorf("a shared value is limited to %d MiB", MaxValueBytes>>20)

// Get gives the value under a key, and whether there is one. Anyone with access may have written it: verify it.
func (c *Client) Get(ctx context.Context, key string) ([]byte, bool, error) {
	var value []byte
	err := c.call(ctx, func(ctx context.Context, conn redis.Conn) (err error) {
		value, err = redis.Bytes(redis.DoContext(conn, ctx, "GETRANGE", c.key("value:"+key), 0, MaxValueBytes))
		return err
	})
	if len(value) > MaxValueBytes {
		return nil, false, errTooLarge
	}
	return value, len(value) > 0, err
}

// Put stores a value, which must not be empty. A read-only client gives ErrReadOnly.
func (c *Client) Put(ctx context.Context, key string, value []byte) error {
	switch {
	case c.misconfigured == nil && c.ReadOnly():
		return ErrReadOnly
	case len(value) > MaxValueBytes:
		return errTooLarge
	}
	return c.call(ctx, func(ctx context.Context, conn redis.Conn) error {
		_, err := redis.DoContext(conn, ctx, "SET", c.key("value:"+key), value, "PX", valueLife.Milliseconds())
		return err
	})
}
