package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/trails"
)

func init() { register(trailsCommand) }

func trailsCommand(a *app) *cobra.Command {
	list := func(c call) (output, error) {
		all := trails.List(c.Project.Snapshot())
		return output{value: &all, text: trailsText(all)}, nil
	}
	show := func(c call) (output, error) {
		if c.arg() == "" {
			return list(c)
		}
		view, err := trails.Show(c.Project.Snapshot(), c.arg())
		return output{value: &view, text: trails.Text(view, math.MaxInt)}, err
	}
	turn := func(on bool) func(call) (output, error) {
		return func(c call) (output, error) {
			if err := trails.SetRecording(c.Project, on); err != nil {
				return output{}, err
			}
			return list(c)
		}
	}
	command := a.reports(&cobra.Command{
		Use: "trails [ID]", Short: "List, show and delete what hooks recorded of conversations", GroupID: groupOwner, Args: cobra.MaximumNArgs(1),
		Long: "A trail holds a conversation's prompts, plan, files, commands, last failure and last message, with secrets redacted.\n" +
			"It lets another conversation go on with the work. It stays in git's folder, and is dropped after 14 days.",
	}, show)
	command.AddCommand(
		a.reports(&cobra.Command{Use: "list", Short: "List the trails", Args: cobra.NoArgs}, list),
		a.reports(&cobra.Command{Use: "show ID", Short: "Show a trail", Args: cobra.ExactArgs(1)}, show),
		a.reports(&cobra.Command{Use: "off", Short: "Record and offer no trails in this clone", Args: cobra.NoArgs}, turn(false)),
		a.reports(&cobra.Command{Use: "on", Short: "Record trails again", Args: cobra.NoArgs}, turn(true)),
		deleteTrailsCommand(a),
	)
	return command
}

func deleteTrailsCommand(a *app) *cobra.Command {
	var all bool
	command := &cobra.Command{Use: "delete ID...", Short: "Delete trails"}
	command.Flags().BoolVar(&all, "all", false, "delete every trail")
	return a.reports(command, func(c call) (out output, err error) {
		var result struct {
			Deleted []string `json:"deleted"`
		}
		switch {
		case all == (len(c.args) > 0):
			return out, schemas.BadInput("ID", "it takes either ids or --all", "give one of the two")
		case all:
			result.Deleted, err = trails.DeleteAll(c.ctx, c.Project)
		default:
			result.Deleted, err = trails.Delete(c.ctx, c.Project, c.args)
		}
		return output{value: &result, text: "Deleted " + plain.Counted(len(result.Deleted), "trail") + "."}, err
	})
}

func trailsText(list schemas.TrailList) string {
	var text strings.Builder
	for _, trail := range list.Trails {
		fmt.Fprintf(&text, "%s  %s\n    %s\n", trail.ID, trails.Standing(trail), plain.Line(trail.Request))
	}
	switch {
	case !list.Recording && len(list.Trails) > 0:
		text.WriteString("Trails are off. `cairn trails delete --all` deletes these, and `cairn trails on` records again.")
	case !list.Recording:
		text.WriteString("Trails are off. `cairn trails on` records again.")
	default:
		fmt.Fprintf(&text, "%s in %s. `cairn trails off` stops the recording.", plain.Counted(len(list.Trails), "trail"), plain.Line(list.Folder))
	}
	return text.String()
}
