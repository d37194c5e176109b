package cairntest

// Step is one tool call, with a fragment that its structured result must show.
type Step struct{ Tool, Input, Shows string }

// TourFiles is the repository that Tour needs, for NewRepo.
var TourFiles = []string{"billing/cents.go", "package billing\n\nfunc Round(cents int) int { return cents }\n"}

// Tour calls every tool, in an order in which each has something to say.
var Tour = []Step{
	{"checkpoint", `{"taskId":"refunds","title":"Round refunds","origin":"Round refunds to whole cents","requirements":[{"text":"A refund is whole cents"}],"nextAction":"Write the rounding test","writeTargets":[{"path":"billing/cents.go"}],"decisions":[{"id":"mode","question":"Round half up?"}]}`, "recordDigest"},
	{"learn", `{"statement":"Amounts are integer cents","cites":["billing/cents.go#Round"]}`, "amounts-are-integer"},
	{"deadend", `{"attempt":"Use float64","reason":"It drifts by a cent","paths":["billing"]}`, "use-float64"},
	{"recall", `{"query":"what type is an amount?"}`, "integer cents"},
	{"brief", `{"paths":["billing"]}`, "drifts by a cent"},
	{"handoff", `{"taskId":"refunds"}`, "Round half up?"},
	{"cache-lookup", `{"namespace":"survey","key":"callers","inputs":["billing/**"]}`, "ticket"},
	{"review", `{}`, "cairn review"},
}
