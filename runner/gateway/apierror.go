package gateway

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"omk-ci/evidence/plain"
)

const maxError = 64 << 10

// apiError is the error object of the chat completions protocol.
type apiError struct {
	Type    string `json:"type,omitempty"`
	Message string `json:"message"`
}

type errorBody struct {
	Error apiError `json:"error"`
}

// parseError takes a body that is no error object, such as a proxy's page, for the message.
func parseError(body []byte) apiError {
	var parsed errorBody
	if json.Unmarshal(body, &parsed) != nil || parsed.Error == (apiError{}) {
		return apiError{Message: string(body)}
	}
	return parsed.Error
}

func writeError(w http.ResponseWriter, status int, problem apiError) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(errorBody{problem}) // fails only if the worker has gone
}

func (e apiError) isQuota() bool {
	return e.Type == "exceeded_current_quota_error" || e.Type == "insufficient_quota" ||
		strings.Contains(strings.ToLower(e.Message), "usage limit")
}

// isContextLimit spots the subscription's way of saying so, which comes with status 401.
func (e apiError) isContextLimit() bool {
	return strings.Contains(e.Message, " supports only ") && strings.Contains(e.Message, " context")
}

func (e apiError) describe(status int) string {
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", status, plain.Line(e.Message, 200)), ": ")
}
