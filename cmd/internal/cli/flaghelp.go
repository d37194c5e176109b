package cli

// flagHelp describes the input fields that need more words for a person than the tool list has room for.
// A key is a field's name, or "tool.field" where tools mean different things by it.
var flagHelp = map[string]string{
	"taskId":   "The task. Default: the one that you have claimed, or the only active one",
	"maxChars": "The most characters that the reply may take",

	"checkpoint.taskId":     "The task to save, or a new id to create one with",
	"checkpoint.progress":   "Where the work stands",
	"checkpoint.nextAction": "The next step, for whoever resumes",
	"checkpoint.lastError":  "The error that stopped the work, as printed",
	"checkpoint.pending":    "Steps still to do; the task cannot finish before them",
	"checkpoint.risks":      "What may go wrong, for reviewers and later tasks",
	"checkpoint.lifecycle":  "Planned parks the task; completed must pass the finishing gate",

	"learn.statement": "The fact, in a sentence or two",
	"learn.paths":     "Files, folders or globs that it is about. Default: those cited, or the whole project",
	"learn.taskId":    "The task that it was learnt in. Default: the conversation's",
	"learn.asRule":    "Propose it as a rule, for the owner to approve",

	"deadend.attempt":   "What was tried",
	"deadend.reason":    "Why it failed",
	"deadend.error":     "The error, as printed",
	"deadend.retryWhen": "What would make it worth another try",
	"deadend.paths":     "Files, folders or globs that it is about. Default: those cited, or the whole project",
	"deadend.cites":     "The code that it is about: path, path:10-24 or path#Name",
	"deadend.taskId":    "The task that it was tried in. Default: the conversation's",

	"recall.query": "Words to search for",
	"recall.paths": "Find what applies to these files or folders",
	"recall.kind":  "Search only this kind of record",
	"recall.limit": "The most results to give",
	"recall.id":    "Give this record or trail whole",

	"cache-lookup.namespace": "A group of keys, such as a tool's name",
	"cache-lookup.key":       "What the value is stored under",
	"cache-lookup.version":   "Part of the key: change it when the way of computing the value changes",
	"cache-lookup.ticket":    "From the miss, to store a value",
	"cache-lookup.value":     "The value to store, with the ticket",
}
