package remote

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"
)

// Lease is a value that runs out. The server's clock decides when, so machines need not agree on the time.
type Lease struct {
	Value string
	Left  time.Duration
}

// A project's leases are one hash. Each field holds its end in the server's milliseconds, a space, and its value.
const swapScript = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local current, last = '', now + ARGV[4]
local fields = redis.call('HGETALL', KEYS[1])
for i = 1, #fields, 2 do
  local ends, value = string.match(fields[i + 1], '^(%d+) (.*)$')
  if not ends or tonumber(ends) <= now then
    redis.call('HDEL', KEYS[1], fields[i])
  elseif fields[i] == ARGV[1] then
    current = value
  else
    last = math.max(last, tonumber(ends))
  end
end
if current ~= ARGV[2] then return 0 end
if ARGV[3] == '' then
  redis.call('HDEL', KEYS[1], ARGV[1])
else
  redis.call('HSET', KEYS[1], ARGV[1], string.format('%.0f ', now + ARGV[4]) .. ARGV[3])
  redis.call('PEXPIREAT', KEYS[1], string.format('%.0f', last))
end
return 1`

// Leases gives the project's live leases by name, in one round trip.
func (c *Client) Leases(ctx context.Context) (map[string]Lease, error) {
	var now time.Time
	var fields map[string]string
	err := c.call(ctx, func(ctx context.Context, conn redis.Conn) error {
		// A failed Send breaks the connection, which Do then reports.
		_ = conn.Send("TIME")
		_ = conn.Send("HGETALL", c.key("claims"))
		replies, err := redis.Values(redis.DoContext(conn, ctx, ""))
		if err != nil {
			return err
		}
		clock, err := redis.Values(replies[0], nil)
		if err != nil {
			return err
		}
		var seconds, micros int64
		if _, err := redis.Scan(clock, &seconds, &micros); err != nil {
			return err
		}
		now = time.Unix(seconds, micros*1000)
		fields, err = redis.StringMap(replies[1], nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	leases := make(map[string]Lease, len(fields))
	for name, field := range fields {
		ends, value, _ := strings.Cut(field, " ")
		millis, _ := strconv.ParseInt(ends, 10, 64)
		if left := time.UnixMilli(millis).Sub(now); left > 0 {
			leases[name] = Lease{Value: value, Left: left}
		}
	}
	return leases, nil
}

// Swap replaces a lease, only if its value is still old, and reports whether it did. An empty value stands for no lease.
func (c *Client) Swap(ctx context.Context, name, old string, next Lease) (swapped bool, err error) {
	if c.misconfigured == nil && !c.writesLeases {
		return false, ErrReadOnly
	}
	err = c.call(ctx, func(ctx context.Context, conn redis.Conn) (err error) {
		swapped, err = redis.Bool(redis.DoContext(conn, ctx, "EVAL", swapScript, 1, c.key("claims"), name, old, next.Value, next.Left.Milliseconds()))
		return err
	})
	return swapped, err
}
