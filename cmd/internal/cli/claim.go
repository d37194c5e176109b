package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools"
)

func init() {
	register(claimCommand)
	register(releaseCommand)
}

func claimCommand(a *app) *cobra.Command {
	var in tools.ClaimInput
	var ttl string
	var list bool
	command := &cobra.Command{
		Use: "claim [ID]", Short: "Take an expiring, exclusive lease on a task", GroupID: groupAgent, Args: cobra.MaximumNArgs(1),
		Long: "Takes a lease on a task, exclusive across processes and worktrees, and across machines with CAIRN_REDIS_URL.\n" +
			"Checkpoints renew it. The exit code is 1 when the task is held already, or no task is ready.\n" +
			"Agents that share a worktree tell themselves apart with CAIRN_AGENT.",
	}
	command.Flags().BoolVar(&in.Next, "next", false, "take the oldest task that is ready and unclaimed")
	command.Flags().BoolVar(&in.Takeover, "takeover", false, "take it from its holder, and record that in the task")
	command.Flags().StringVar(&ttl, "ttl", "", "the `TIME` that it lasts after each checkpoint, such as 90s or 2h (default 30m)")
	command.Flags().BoolVar(&list, "list", false, "show the live claims, and take none")
	command.MarkFlagsMutuallyExclusive("next", "takeover", "list")

	return a.reports(command, func(c call) (_ output, err error) {
		in.TaskID = c.arg()
		if in.TaskID != "" && (in.Next || list) {
			return output{}, schemas.BadInput("taskId", "it does not go with --next or --list", "leave one out")
		}
		if list {
			claims := c.Project.Snapshot().Team.Claims(c.Agent)
			return output{value: &schemas.ClaimList{Claims: claims}, text: claimsText(claims)}, nil
		}
		if in.Length, err = leaseLength(ttl); err != nil {
			return output{}, err
		}
		return claimOutput(tools.Claim(c.ctx, c.Env, in))
	})
}

func releaseCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "release [ID]", Short: "Give up a lease on a task", GroupID: groupAgent, Args: cobra.MaximumNArgs(1)}
	return a.reports(command, func(c call) (output, error) { return claimOutput(tools.Release(c.ctx, c.Env, c.arg())) })
}

func claimOutput(result schemas.ClaimResult, err error) (output, error) {
	if err != nil {
		return output{}, err
	}
	return output{result, claimResultText(result), holdIf(result.Status == schemas.ClaimHeld || result.Status == schemas.ClaimNoneReady)}, nil
}

func leaseLength(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	length, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || length < time.Millisecond || length > schemas.MaxLease {
		return 0, schemas.BadInput("--ttl", fmt.Sprintf("%q is not a time from 1ms to %.0fh", text, schemas.MaxLease.Hours()), "give a number with s, m or h, such as 45m")
	}
	return length, nil
}

func claimResultText(result schemas.ClaimResult) string {
	var lines []string
	switch id := plain.Line(result.TaskID); result.Status {
	case schemas.ClaimTaken:
		lines = append(lines, "Claimed "+id+" as "+holding(*result.Claim))
	case schemas.ClaimHeld:
		lines = append(lines, id+" is held by "+holding(*result.Claim))
	case schemas.ClaimReleased:
		lines = append(lines, "Released "+id)
	case schemas.ClaimUnclaimed:
		lines = append(lines, "There is no claim to release")
	}
	if result.TakenFrom != "" {
		lines = append(lines, "Taken over from "+plain.Line(result.TakenFrom)+"; the task records it")
	}
	if result.Remark != "" {
		lines = append(lines, "This is unconfirmed: "+result.Remark)
	}
	if result.NextAction != "" {
		lines = append(lines, result.NextAction)
	}
	return strings.Join(lines, ".\n") + "."
}

func holding(claim schemas.Claim) string {
	return fmt.Sprintf("%s (%s), for %s", plain.Line(claim.Holder), plain.Line(cmp.Or(claim.Branch, "no branch")), time.Until(claim.ExpiresAt).Round(time.Second))
}

func claimsText(claims []schemas.Claim) string {
	var text strings.Builder
	for _, claim := range claims {
		fmt.Fprintf(&text, "%s: %s", plain.Line(claim.TaskID), holding(claim))
		if claim.Unconfirmed {
			text.WriteString("; unconfirmed: " + claim.Remark)
		}
		text.WriteByte('\n')
	}
	return cmp.Or(text.String(), "No task is claimed.")
}
