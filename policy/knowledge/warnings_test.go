package knowledge

import "testing"

func TestErrorsMatchWhateverDiffersBetweenRuns(t *testing.T) {
	for _, c := range []struct {
		known, printed string
		same           bool
	}{
		{"panic: assignment to entry in nil map at /a/b.go:12 +0x1d", "ok pkg 0.1s\npanic: assignment to entry in nil map\n\ngoroutine 7:\n\tC:\\c\\d.go:99 +0xfe0", true},
		{"Error: listen EADDRINUSE: address already in use :::3000", "\x1b[31mError\x1b[0m: listen EADDRINUSE: address already in use 127.0.0.1:8080", true},
		{"Mon Jan 5 10:00:01 lock 3f2a9c1e-aaaa-4bbb-8ccc-0123456789ab is held", "Fri Oct 9 23:10:44 lock deadbee7-1111-4222-8333-abcdefabcdef is held", true},
		{`File "app.py", line 3: KeyError: 'user_id'`, "Traceback:\n  File \"views.py\", line 88\nKeyError: 'user_id'", true},
		{"src/a.ts(3,4): error TS2345: Argument is not assignable", "lib/b.ts(90,1): error TS2345: Argument is not assignable", true},
		{"migrate: ERROR: deadlock detected while locking tuple in relation accounts; retry later", "deadlock detected while locking tuple", true},
		{"数据库迁移失败 at 10:01", "12:30 错误：数据库迁移失败", true},
		{"libpq.so.5: cannot open shared object file", "ImportError: libpq.so.5: cannot open shared object file: No such file or directory", true},
		{"ECONNRESET", "Error: read ECONNRESET", true},
		{"HTTP 429", "request failed: HTTP 429", true},

		{"libpq.so.5: cannot open shared object file: No such file or directory", "libGL.so.1: cannot open shared object file: No such file or directory", false},
		{"Cannot find module 'lodash'", "Cannot find module 'express'", false},
		{"TypeError: Cannot read properties of undefined (reading 'map')", "TypeError: Cannot read properties of undefined (reading 'id')", false},
		{"request failed with status 403", "request failed with status 500", false},
		{"undefined: parseConfig", "undefined: writeFile", false},
		{"exit status 1", "FAIL\nexit status 1", false},
		{"timeout", "TestTimeout passed; TestParse failed: wrong token at the end of input", false},
		{"connection pool exhausted", "connection opened\nalpha beta gamma delta epsilon zeta eta theta iota kappa\npool ready\nlambda mu nu xi omicron pi rho\nretries exhausted", false},
	} {
		if got := readOutput(c.printed).repeats(readOutput(c.known)); got != c.same {
			t.Errorf("%q in %q: %v", c.known, c.printed, got)
		}
	}
}

func TestAPlanResemblesAnAttemptAndNotItsTopic(t *testing.T) {
	for _, c := range []struct {
		attempt, plan string
		alike         bool
	}{
		{"Increase the connection pool size", "Try increasing the pool size to 50", true},
		{"Put a mutex around the cache map", "add a mutex to the cache", true},
		{"Use Redis for the session cache", "Try Redis", true},
		{"Use webpack", "Switch to webpack", true},
		{"Upgrade react to 19", "Read the changelog, then upgrade React to 19 and rebuild", true},
		{"用 Redis 做会话缓存", "改用 Redis 做会话缓存", true},

		{"Use Redis for the session cache", "Add tests for the session cache", false},
		{"Use Redis for the session cache", "Fix the session cache", false},
		{"Increase the connection pool size", "Log the connection errors", false},
		{"Upgrade react to 19", "Upgrade eslint", false},
		{"Try again", "Try again", false},
	} {
		if got := resembles(subject(c.plan), c.attempt); got != c.alike {
			t.Errorf("%q and %q: %v", c.attempt, c.plan, got)
		}
	}
}
