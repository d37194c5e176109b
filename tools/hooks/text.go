package hooks

import (
	"strings"

	decide "github.com/cairn/cairn/policy/hooks"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools"
)

// deliveryText words a delivery. It is empty when that is.
func deliveryText(d decide.Delivery) string {
	if d.Empty() {
		return ""
	}
	text := "From Cairn's records of this project:" + tools.EntriesText("Dead ends with this error", d.Repeated) +
		tools.EntriesText("Notes whose cited code your edit changed", d.Outdated)
	if len(d.Outdated) > 0 {
		text += "If one is now wrong, call `learn` with the correction and its id in supersedes. If it still holds, `learn` the same text and cites again.\n"
	}
	text += tools.EntriesText("Rules", d.Rules) + tools.EntriesText("Dead ends", d.Deadends) + tools.EntriesText("Notes", d.Knowledge)
	if len(d.Policies) > 0 {
		text += "Policies that also apply (`recall` each id): " + plain.Line(strings.Join(d.Policies, ", ")) + "\n"
	}
	if d.More > 0 {
		text += plain.Counted(d.More, "other record") + ": `brief` with the paths."
	}
	return strings.TrimSpace(text)
}
