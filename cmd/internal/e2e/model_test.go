//go:build e2e && linux

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/tools"
)

// model stands in for a language model. It makes one call of its script each turn, and keeps the results that it is shown.
// Its place in the script is the number of results in the conversation, so a client's retry changes nothing.
type model struct {
	url    string
	script []cairntest.Step
	// cutOff, if set, answers in place of the turn that would end the conversation.
	cutOff http.HandlerFunc

	mu      sync.Mutex
	opening string // the first request that offered tools
	latest  string // and the last one
	results []string
}

func startModel(t *testing.T, script []cairntest.Step) *model {
	m := &model{script: script}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", m.speak(m.anthropicTurn))
	routes.HandleFunc("POST /v1/responses", m.speak(m.openAITurn))
	routes.HandleFunc("POST /v1/chat/completions", m.speak(m.chatTurn))
	routes.HandleFunc("POST /v1beta/models/{call}", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.PathValue("call"), ":streamGenerateContent") {
			m.speak(m.geminiTurn)(w, r)
		} else {
			http.NotFound(w, r)
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// speak streams a turn's events, each a JSON object whose type, if it has one, names the event.
func (m *model) speak(turn func(request []byte) []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body) // A torn request holds no results, which fails the test.
		m.mu.Lock()
		defer m.mu.Unlock()
		events := turn(request)
		if m.cutOff != nil && m.latest == string(request) && len(m.results) >= len(m.script) {
			m.cutOff(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events {
			var named struct{ Type string }
			_ = json.Unmarshal([]byte(event), &named)
			if named.Type != "" {
				fmt.Fprintf(w, "event: %s\n", named.Type)
			}
			fmt.Fprintf(w, "data: %s\n\n", event)
		}
	}
}

func (m *model) next(request []byte, results []string) (cairntest.Step, bool) {
	m.opening = cmp.Or(m.opening, string(request))
	m.latest = string(request)
	m.results = results
	if len(results) >= len(m.script) {
		return cairntest.Step{}, false
	}
	// In an input, $name stands for the text of that field in the last result, and $trail for the trail that was offered.
	step := m.script[len(results)]
	step.Input = os.Expand(step.Input, func(name string) string {
		if name == "trail" {
			return trailID.FindString(m.opening)
		}
		_, rest, _ := strings.Cut(unescaped(results[len(results)-1]), `"`+name+`":"`)
		value, _, _ := strings.Cut(rest, `"`)
		return value
	})
	return step, true
}

var trailID = regexp.MustCompile(`trail-[0-9a-z]+`)

// unescaped undoes the layers of JSON text that clients put around a result, well enough to search it.
func unescaped(result string) string {
	return strings.ReplaceAll(result, `\`, "")
}

func (m *model) anthropicTurn(request []byte) []string {
	var conversation struct {
		Tools    []json.RawMessage
		Messages []struct {
			Content []struct {
				Type    string
				Content json.RawMessage
				IsError bool `json:"is_error"`
			}
		}
	}
	_ = json.Unmarshal(request, &conversation) // Content that is plain text holds no result, and is passed over.
	var results []string
	for _, message := range conversation.Messages {
		for _, part := range message.Content {
			if part.Type == "tool_result" {
				results = append(results, fmt.Sprintf(`{"isError":%t} %s`, part.IsError, part.Content))
			}
		}
	}

	block := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":"Finished."}`
	stop := "end_turn"
	if len(conversation.Tools) > 0 { // The others are the client's own errands.
		if step, more := m.next(request, results); more {
			block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, len(results), toolName("mcp__cairn__", step.Tool))
			delta = `{"type":"input_json_delta","partial_json":` + strconv.Quote(step.Input) + `}`
			stop = "tool_use"
		}
	}
	return []string{
		fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`, len(results)),
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

// toolName gives one of Cairn's tools its prefix, and leaves a client's own as it is.
func toolName(prefix, name string) string {
	if slices.ContainsFunc(tools.All(), func(tool tools.Tool) bool { return tool.Name == name }) {
		return prefix + name
	}
	return name
}

// openAITurn calls a tool as Codex offers it: from JavaScript, under a name with no hyphen.
func (m *model) openAITurn(request []byte) []string {
	var conversation struct {
		Input []struct {
			Type   string
			Output json.RawMessage
		}
	}
	_ = json.Unmarshal(request, &conversation) // What it cannot read holds no result.
	var results []string
	for _, item := range conversation.Input {
		if item.Type == "custom_tool_call_output" {
			results = append(results, string(item.Output))
		}
	}

	item := `{"type":"message","role":"assistant","id":"last","content":[{"type":"output_text","text":"Finished."}]}`
	if step, more := m.next(request, results); more {
		code := fmt.Sprintf("text(await tools.%s(%s))", strings.ReplaceAll(toolName("mcp__cairn__", step.Tool), "-", "_"), step.Input)
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%d","name":"exec","input":%q}`, len(results), code)
	}
	return []string{
		`{"type":"response.created","response":{"id":"turn"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"turn","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}`,
	}
}

// chatTurn speaks the chat completions API, as Copilot CLI does.
func (m *model) chatTurn(request []byte) []string {
	var conversation struct {
		Tools    []json.RawMessage
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	_ = json.Unmarshal(request, &conversation) // What it cannot read holds no result.
	var results []string
	for _, message := range conversation.Messages {
		if message.Role == "tool" {
			results = append(results, string(message.Content))
		}
	}

	delta := `"content":"Finished."`
	stop := "stop"
	if len(conversation.Tools) > 0 {
		if step, more := m.next(request, results); more {
			function := fmt.Sprintf(`{"name":%q,"arguments":%q}`, toolName("cairn-", step.Tool), step.Input)
			delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":%s}]`, len(results), function)
			stop = "tool_calls"
		}
	}
	return []string{
		`{"id":"turn","choices":[{"index":0,"delta":{"role":"assistant",` + delta + `}}]}`,
		`{"id":"turn","choices":[{"index":0,"delta":{},"finish_reason":"` + stop + `"}],"usage":{"prompt_tokens":1,"completion_tokens":1}}`,
		"[DONE]",
	}
}

func (m *model) geminiTurn(request []byte) []string {
	var conversation struct {
		Tools    []json.RawMessage
		Contents []struct {
			Parts []struct{ FunctionResponse json.RawMessage }
		}
	}
	_ = json.Unmarshal(request, &conversation) // What it cannot read holds no result.
	var results []string
	for _, content := range conversation.Contents {
		for _, part := range content.Parts {
			if part.FunctionResponse != nil {
				results = append(results, string(part.FunctionResponse))
			}
		}
	}

	part := `{"text":"Finished."}`
	if len(conversation.Tools) > 0 {
		if step, more := m.next(request, results); more {
			part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, toolName("mcp_cairn_", step.Tool), step.Input)
		}
	}
	return []string{`{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[` + part + `]}}],"usageMetadata":{"promptTokenCount":1,"totalTokenCount":2}}`}
}

// check fails the test unless each call of the script but the failing test succeeded, and showed what it should.
func (m *model) check(t *testing.T, clientOutput string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.results) != len(m.script) {
		t.Fatalf("the model saw %d results of %d:\n%s", len(m.results), len(m.script), clientOutput)
	}
	for i, step := range m.script {
		result := unescaped(m.results[i])
		failed := strings.Contains(result, `"isError":true`) && !strings.Contains(step.Input, failingTest)
		if failed || !strings.Contains(result, step.Shows) {
			t.Errorf("%s does not show %q: %s", step.Tool, step.Shows, result)
		}
	}
}
