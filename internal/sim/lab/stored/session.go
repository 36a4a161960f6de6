package stored

import "time"

// Clock is the simulated time, and how many random numbers have been drawn.
type Clock struct {
	Elapsed time.Duration `json:"elapsed"`
	Draws   uint64        `json:"draws"`
}

// Session is what one script leaves for the next.
type Session struct {
	Dir       string                   `json:"dir,omitempty"`
	Variables map[string]ShellVariable `json:"variables,omitempty"`
	Functions map[string]string        `json:"functions,omitempty"`
	Status    int                      `json:"status,omitempty"`
}

// ShellVariable is a variable of the Session.
type ShellVariable struct {
	Value    string `json:"value"`
	Exported bool   `json:"exported,omitempty"`
}
