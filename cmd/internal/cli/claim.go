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
	var list, asJSON bool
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
	command.Flags().BoolVar(&asJSON, "json", false, "print the structured result")
	command.MarkFlagsMutuallyExclusive("next", "takeover", "list")

	command.RunE = func(command *cobra.Command, args []string) error {
		if in.TaskID = strings.Join(args, ""); in.TaskID != "" && (in.Next || list) {
			return schemas.BadInput("taskId", "it does not go with --next or --list", "leave one out")
		}
		env, err := a.env()
		if err != nil {
			return err
		}
		if list {
			return printClaims(env.Project.Snapshot().Team.Claims(env.Agent), asJSON)
		}
		if in.Length, err = leaseLength(ttl); err != nil {
			return err
		}
		result, err := tools.Claim(command.Context(), env, in)
		if err != nil {
			return err
		}
		return printClaimResult(result, asJSON)
	}
	return command
}

func releaseCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "release [ID]", Short: "Give up a lease on a task", GroupID: groupAgent, Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			env, err := a.env()
			if err != nil {
				return err
			}
			result, err := tools.Release(command.Context(), env, strings.Join(args, ""))
			if err != nil {
				return err
			}
			return printClaimResult(result, asJSON)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the structured result")
	return command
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

func printClaimResult(result schemas.ClaimResult, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(result)
	} else {
		err = printText(claimResultText(result))
	}
	if err == nil && (result.Status == schemas.ClaimHeld || result.Status == schemas.ClaimNoneReady) {
		return exitCode(tools.ExitHold)
	}
	return err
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

func printClaims(claims []schemas.Claim, asJSON bool) error {
	if asJSON {
		return printJSON(struct {
			Claims []schemas.Claim `json:"claims"`
		}{append([]schemas.Claim{}, claims...)})
	}
	var text strings.Builder
	for _, claim := range claims {
		fmt.Fprintf(&text, "%s: %s", plain.Line(claim.TaskID), holding(claim))
		if claim.Unconfirmed {
			text.WriteString("; unconfirmed: " + claim.Remark)
		}
		text.WriteByte('\n')
	}
	return printText(cmp.Or(text.String(), "No task is claimed."))
}
