package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools"
)

func (s *Server) addTools() {
	for _, tool := range tools.All() {
		s.mcp.AddTool(describe(tool), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result, err := guarded(s, tool.Name, func() (*mcp.CallToolResult, error) { return s.call(ctx, tool, request.Params) })
			if err != nil {
				return mcp.NewToolResultError(secrets.Showable(err.Error())), nil
			}
			return result, nil
		})
	}
}

func describe(tool tools.Tool) mcp.Tool {
	return mcp.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description,
		RawInputSchema: schemas.JSON(tool.Name + ".input"), RawOutputSchema: schemas.JSON(tool.Name + ".output"),
		// No tool destroys: history keeps each revision. None reaches past the project and its configured cache.
		Annotations: mcp.ToolAnnotation{ReadOnlyHint: &tool.ReadOnly, IdempotentHint: &tool.Idempotent, DestructiveHint: new(false), OpenWorldHint: new(false)},
		// Otherwise Claude Code loads a schema only once the model thinks to search for it.
		Meta: mcp.NewMetaFromMap(map[string]any{"anthropic/alwaysLoad": true}),
	}
}

func (s *Server) call(ctx context.Context, tool tools.Tool, params mcp.CallToolParams) (*mcp.CallToolResult, error) {
	c := callerOf(ctx)
	ctx = store.WithAuthor(ctx, cmp.Or(c.client, "an agent")+" (MCP)")
	c.conversation = conversationOf(params)
	params.RawArguments = withoutClientArguments(params.RawArguments)
	session := s.session(ctx, c, params.MultiRoundTripParams)
	reply, err := tool.Call(ctx, session, params.RawArguments)

	if question, asks := errors.AsType[*tools.Question](err); asks && c.modern {
		return s.inputRequest(question, params.InputResponses), nil
	} else if asks {
		session.Ask.Answer = s.elicit(ctx, question)
		reply, err = tool.Call(ctx, session, params.RawArguments)
	}
	if errors.Is(err, errNeedRoots) {
		return askForRoots().ToolResult(), nil
	}
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewTextContent(reply.Text)}, RawStructuredContent: reply.Structured}, nil
}

// withoutClientArguments drops wait_for_previous, which Gemini CLI adds to every tool's schema for itself, and then passes on.
func withoutClientArguments(arguments json.RawMessage) json.RawMessage {
	const name = "wait_for_previous"
	var fields map[string]json.RawMessage
	if !bytes.Contains(arguments, []byte(name)) || json.Unmarshal(arguments, &fields) != nil || fields[name] == nil {
		return arguments
	}
	delete(fields, name)
	rest, _ := plain.Marshal(fields) // Each value was just read as JSON.
	return rest
}

func (s *Server) session(ctx context.Context, c caller, round mcp.MultiRoundTripParams) tools.Session {
	open := func(given string) (*store.Project, error) {
		project, err := s.find(ctx, c, given, &round.InputResponses)
		if err != nil {
			return nil, err
		}
		return project.Project, nil
	}
	return tools.Session{Open: open, Client: c.client, Agent: c.agent, Ask: s.elicitation(c, round), Conversation: c.conversation, Remote: true}
}
