package trail

import (
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

// summaryBytes is the end of an output, in which a tool sums up.
const summaryBytes = 2000

// These are compiled on first use, since every hook starts this program.
var (
	failureReport = lazy.Regexp(`(?m)^\W*(FAIL(ED|URES?)?\b|panic: |Traceback \(most|error(\[\w+\])?: |not ok |npm (ERR!|error) |make\S*: \*\*\* |\w+Error: )` +
		`|\b[1-9]\d* (failed|failing|failures?|errors?)\b|BUILD FAIL|: error[ :]`)
	successReport = lazy.Regexp(`(?m)^\W*(ok|OK|PASS)\b|\b(passed|passing|0 failures|BUILD SUCCESS\w*)\b`)
)

// outcomeOf is how a command ended. Agents often pipe a test run through tail, which always succeeds,
// so where the status is hidden or not reported, only the output can show a failure.
func outcomeOf(command schemas.Command, output string) schemas.CommandOutcome {
	switch {
	case command.Outcome == schemas.CommandFailed, command.Outcome == schemas.CommandSucceeded && !command.Masked:
		return command.Outcome
	case output != "" && failureReport().MatchString(summaryOf(output)):
		return schemas.CommandFailed
	default:
		return ""
	}
}

func reportsSuccess(output string) bool { return successReport().MatchString(summaryOf(output)) }

func summaryOf(output string) string { return output[max(len(output)-summaryBytes, 0):] }

// unfiltered is a command line without what only trims its output, which differs from run to run.
func unfiltered(line string) string {
	for _, mark := range []string{" 2>&1", "|", "; echo "} {
		line, _, _ = strings.Cut(line, mark)
	}
	return strings.TrimSpace(line)
}
