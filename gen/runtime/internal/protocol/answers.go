package protocol

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tenon/tenon/gen/runtime/internal/engine"
)

// A call's request state holds the answers given so far, so that any replica
// can go on with it. It needs a checksum but no secret: it holds only what the
// client said, and the client could as well have said something else.

func sealAnswers(name string, answers map[string]engine.Answer) string {
	data, _ := json.Marshal(answers) // Values is the only raw field, and readAnswers encoded it
	body := base64.RawURLEncoding.EncodeToString(data)
	return body + "." + checksum(name, body)
}

func checksum(name, body string) string {
	sum := sha256.Sum256([]byte(name + "." + body))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

// readAnswers joins the answers in a request's state with its new ones.
func readAnswers(name, state string, responses mcp.InputResponseMap) (map[string]engine.Answer, error) {
	var answers map[string]engine.Answer
	if state != "" {
		body, sum, _ := strings.Cut(state, ".")
		data, err := base64.RawURLEncoding.DecodeString(body)
		if err != nil || sum != checksum(name, body) || json.Unmarshal(data, &answers) != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid requestState: send it back unchanged, or start again without it"}
		}
	}
	if answers == nil && len(responses) > 0 {
		answers = map[string]engine.Answer{}
	}
	for key, response := range responses {
		answers[key] = answerOf(response)
	}
	return answers, nil
}

func answerOf(response mcp.InputResponse) engine.Answer {
	answer := engine.Answer{Accepted: true}
	switch response := response.(type) {
	case *mcp.ElicitResult:
		if answer.Accepted = response.Action == "accept"; answer.Accepted {
			answer.Values = json.RawMessage("{}")
		}
		if answer.Accepted && response.Content != nil {
			answer.Values, _ = json.Marshal(response.Content) // it was decoded from JSON
		}
	case *mcp.CreateMessageWithToolsResult:
		for _, block := range response.Content {
			if text, ok := block.(*mcp.TextContent); ok {
				answer.Text += text.Text
			}
		}
	case *mcp.ListRootsResult:
		for _, root := range response.Roots {
			if root != nil {
				answer.Roots = append(answer.Roots, root.URI)
			}
		}
	}
	return answer
}
