package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// formFiller stands for a client's dialog and the person before it.
type formFiller func(message string) (mcp.ElicitationResponse, error)

func (fill *formFiller) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	response, err := (*fill)(request.Params.Message)
	return &mcp.ElicitationResult{ElicitationResponse: response}, err
}

func filling(action mcp.ElicitationResponseAction, content string) formFiller {
	return func(string) (mcp.ElicitationResponse, error) {
		return mcp.ElicitationResponse{Action: action, Content: json.RawMessage(content)}, nil
	}
}

func TestServeReviewTakesOnlyAnExplicitVerdictOnWhatWasShown(t *testing.T) {
	eachConnection(t, func(t *testing.T, connect connect) {
		const note, rule = ".cairn/knowledge/cents.md", ".cairn/contract/tabs.md"
		repo := cairntest.NewRepo(t, note, "Amounts are cents.", rule, "Indent with tabs.", ".cairn/knowledge/wrong.md", "Amounts are floats.")
		var person formFiller
		c := connect(repo, nil, client.WithElicitationHandler(&person))
		review := func(want string, ids ...string) schemas.ReviewResult {
			t.Helper()
			out := cairntest.Tool[schemas.ReviewResult](c, "review", schemas.ReviewInput{IDs: ids})
			if written := strings.Contains(repo.Read(note), "approval"); out.Status != want || written && want != schemas.ReviewSettled && want != schemas.ReviewNothing {
				t.Fatalf("review gave %+v, want %s; the note is\n%s", out, want, repo.Read(note))
			}
			return out
		}
		const yes = `{"verdict1":"approve"}`

		for _, person = range []formFiller{filling("accept", `{}`), filling("accept", `{"verdict1":true}`), filling("accept", `{"verdict1":"skip"}`), filling("decline", yes), filling("cancel", yes)} {
			if out := review(schemas.ReviewUnanswered, "cents"); out.Command != "cairn review knowledge/cents" {
				t.Errorf("the command is %q", out.Command)
			}
		}
		if !mcp.IsModernProtocol(c.ProtocolVersion()) {
			person = func(string) (mcp.ElicitationResponse, error) {
				return mcp.ElicitationResponse{}, errors.New("no dialog")
			}
			review(schemas.ReviewUnanswered, "cents")
		}
		person = func(message string) (mcp.ElicitationResponse, error) {
			repo.Write(note, "Amounts are whole cents.")
			return filling("accept", yes)(message)
		}
		review(schemas.ReviewChanged, "cents")

		person = func(message string) (mcp.ElicitationResponse, error) {
			if !strings.Contains(message, "whole cents") || !strings.Contains(message, "Indent with tabs") {
				t.Errorf("the person is shown:\n%s", message)
			}
			return filling("accept", `{"verdict1":"approve","verdict2":"approve","verdict3":"reject"}`)(message)
		}
		if out := review(schemas.ReviewSettled); len(out.Settled) != 3 || !strings.Contains(repo.Read(note), "elicitation") ||
			!strings.Contains(repo.Read(rule), "elicitation") || !strings.Contains(repo.Read(".cairn/knowledge/wrong.md"), "rejected") {
			t.Errorf("review gave %+v", out)
		}
		review(schemas.ReviewNothing)
	})
}

func TestServeReviewGivesTheCommandWhereItCannotAsk(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, ".cairn/knowledge/cents.md", "Amounts are cents.")
	for _, era := range eras() {
		if out := cairntest.Tool[schemas.ReviewResult](repo.Start().Connect(era), "review", nil); out.Status != schemas.ReviewCannotAsk || out.Command != "cairn review" || len(out.Waiting) != 1 {
			t.Errorf("review gave %+v", out)
		}
	}
}

func TestServeReviewIgnoresAnAnswerThatItDidNotAskFor(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, ".cairn/knowledge/aa.md", "One thing.", ".cairn/knowledge/bb.md", "Another.")
	c := startRaw(t, repo)
	answer := func(state string) (result struct{ ResultType, RequestState string }) {
		quoted, err := json.Marshal(state)
		noError(t, err)
		noError(t, json.Unmarshal(c.ask(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"review","arguments":{"ids":["aa"]},"requestState":%s,`+
			`"inputResponses":{"person":{"action":"accept","content":{"verdict1":"approve"}}},`+
			`"_meta":{%q:"2026-07-28",%q:{"elicitation":{}}}}}`, quoted, mcp.MetaKeyProtocolVersion, mcp.MetaKeyClientCapabilities)).Result, &result))
		return result
	}
	signed := answer("").RequestState
	for _, state := range []string{"", "made.up.{}", strings.Replace(signed, `"aa"`, `"bb"`, 1)} {
		if result := answer(state); result.ResultType != "input_required" || repo.Git("status", "--porcelain") != "" {
			t.Fatalf("the state %q gave %+v", state, result)
		}
	}
	if result := answer(signed); result.ResultType != "complete" || !strings.Contains(repo.Read(".cairn/knowledge/aa.md"), "approval") {
		t.Errorf("the signed state gave %+v", result)
	}
}
