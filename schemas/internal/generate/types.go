package main

import "github.com/cairn/cairn/schemas"

// messages are the input and result of each tool.
var messages = map[string]struct{ input, result any }{
	"brief":        {schemas.BriefInput{}, schemas.BriefResult{}},
	"cache-lookup": {schemas.CacheLookupInput{}, schemas.CacheLookupResult{}},
	"checkpoint":   {schemas.CheckpointInput{}, schemas.CheckpointResult{}},
	"deadend":      {schemas.DeadendInput{}, schemas.LearnResult{}},
	"learn":        {schemas.LearnInput{}, schemas.LearnResult{}},
	"recall":       {schemas.RecallInput{}, schemas.RecallResult{}},
	"handoff":      {schemas.HandoffInput{}, schemas.HandoffResult{}},
	"review":       {schemas.ReviewInput{}, schemas.ReviewResult{}},
}

// records are the files that Cairn stores or exports.
var records = map[string]any{
	"item":         schemas.Item{},
	"note":         schemas.Note{},
	"observations": schemas.Observations{},
	"project":      schemas.Project{},
	"task":         schemas.Task{},
}
