package aws

import "fmt"

// Error is a refusal by AWS.
type Error struct {
	// Code is AWS's own, such as "InvalidGroup.Duplicate".
	Code    string
	Message string
}

// Refuse returns an Error.
func Refuse(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return "api error " + e.Code + ": " + e.Message }
