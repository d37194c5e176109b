package stdio

import (
	"bytes"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
)

// toolResult is mcp.CallToolResult without its MarshalJSON, whose output encoding/json would scan again.
type toolResult struct {
	mcp.Result
	Content []mcp.Content `json:"content"`
}

// encode gives a message as one line. A tool's structured result is compact JSON already, and is copied in as it is.
func encode(message mcp.JSONRPCMessage) ([]byte, error) {
	var structured []byte
	if response, ok := message.(mcp.JSONRPCResponse); ok {
		if result, ok := response.Result.(*mcp.CallToolResult); ok && len(result.RawStructuredContent) > 0 && !result.IsError {
			structured = result.RawStructuredContent
			response.Result = toolResult{result.Result, result.Content}
			message = response
		}
	}
	line := bytes.NewBuffer(make([]byte, 0, 2*len(structured)+bytes.MinRead))
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(message); err != nil {
		return nil, err
	}
	if structured != nil {
		const end = "}}\n" // of the result, the response and the line
		line.Truncate(line.Len() - len(end))
		line.WriteString(`,"structuredContent":`)
		line.Write(structured)
		line.WriteString(end)
	}
	return line.Bytes(), nil
}
