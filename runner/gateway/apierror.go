package gateway

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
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
	// TPD is the platform's limit of tokens a day, which no run can wait out.
	return e.Type == "exceeded_current_quota_error" || e.Type == "insufficient_quota" ||
		e.says("usage limit", "insufficient balance", "tpd rate limit")
}

func (e apiError) quotaFailure(status int) *record.Failure {
	return record.Failuref(record.ClassQuota, "the account's quota is spent (%s); top it up, or wait until it renews", e.describe(status))
}

// isConcurrencyLimit spots the subscription's rate limit that comes with status 403.
func (e apiError) isConcurrencyLimit() bool { return e.says("concurrent request limit") }

// isAboutModel spots a refusal of the model's name, which the subscription gives with status 401.
func (e apiError) isAboutModel() bool {
	return e.says("model id does not exist", "does not have access to")
}

func (e apiError) says(phrases ...string) bool {
	message := strings.ToLower(e.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// isContextLimit spots the subscription's way of saying so, which comes with status 401.
func (e apiError) isContextLimit() bool {
	return strings.Contains(e.Message, " supports only ") && strings.Contains(e.Message, " context")
}

func (e apiError) describe(status int) string {
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", status, plain.Line(e.Message, 200)), ": ")
}
