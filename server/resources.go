package server

import (
	"context"
	"errors"
	"net/url"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/resources"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

const (
	jsonType = "application/json"
	// maxCompletions is the protocol's limit.
	maxCompletions = 100
)

// addResources sends every URI to one handler, so it does not matter which of mcp-go's templates matches.
func (s *Server) addResources(hooks *mcpserver.Hooks) {
	for _, view := range resources.Views() {
		if view.URI() != "" {
			s.mcp.AddResource(mcp.NewResource(view.URI(), view.Name, mcp.WithResourceDescription(view.Description), mcp.WithMIMEType(jsonType)), s.readResource)
		}
		if view.Template() != "" {
			s.mcp.AddResourceTemplate(mcp.NewResourceTemplate(view.Template(), view.Name, mcp.WithTemplateDescription(view.Description), mcp.WithTemplateMIMEType(jsonType)), s.readResource)
		}
	}
	// A template matches escaped text only, and people type ids as they read them.
	hooks.AddBeforeReadResource(func(_ context.Context, _ any, request *mcp.ReadResourceRequest) {
		if parsed, err := url.Parse(request.Params.URI); err == nil {
			request.Params.URI = parsed.String()
		}
	})
	// A resource's handler has no way of its own to ask for input.
	hooks.AddAfterReadResource(func(_ context.Context, _ any, _ *mcp.ReadResourceRequest, result *mcp.ReadResourceResult) {
		if len(result.Contents) == 0 {
			*result = *askForRoots().ResourceResult()
		}
	})
}

// readResource gives no contents only when it needs the client's roots.
func (s *Server) readResource(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	c := callerOf(ctx)
	uri := request.Params.URI
	data, err := guarded(s, "resources/read", func() ([]byte, error) {
		return resources.Read(s.snapshots(ctx, c, &request.Params.InputResponses), policy.Caller{Client: c.client, Agent: c.agent}, uri)
	})
	switch {
	case errors.Is(err, errNeedRoots):
		return nil, nil
	case err != nil:
		return nil, protocolError(c, err)
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: jsonType, Text: string(data)}}, nil
}

func (s *Server) snapshots(ctx context.Context, c caller, answers *mcp.InputResponses) resources.Open {
	return func() (*store.Snapshot, error) {
		project, err := s.find(ctx, c, "", answers)
		if err != nil {
			return nil, err
		}
		return project.Snapshot(), nil
	}
}

// CompleteResourceArgument completes a variable of a resource template.
func (s *Server) CompleteResourceArgument(ctx context.Context, template string, argument mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	return s.complete(func() ([]string, error) {
		return resources.Complete(s.snapshots(ctx, callerOf(ctx), nil), template, argument.Name, argument.Value)
	}), nil
}

// complete offers nothing where it fails: the read that follows will name the cause.
func (s *Server) complete(find func() ([]string, error)) *mcp.Completion {
	values, _ := guarded(s, "completion/complete", find)
	return &mcp.Completion{Values: values[:min(len(values), maxCompletions)], Total: len(values), HasMore: len(values) > maxCompletions}
}

// codedError is an error with its JSON-RPC code.
type codedError struct {
	code    int
	message string
}

func (e codedError) Error() string { return e.message }

func (e codedError) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, e.code, e.message, nil)
}

// protocolError is for the requests whose result has no isError.
func protocolError(c caller, err error) error {
	code := mcp.INTERNAL_ERROR
	_, badInput := errors.AsType[*schemas.InputError](err)
	switch missing := errors.Is(err, resources.ErrNotFound); {
	case missing && !c.modern:
		code = mcp.RESOURCE_NOT_FOUND
	case missing || badInput:
		code = mcp.INVALID_PARAMS
	}
	return mcpserver.NewHandlerError(codedError{code, secrets.Showable(err.Error())})
}
