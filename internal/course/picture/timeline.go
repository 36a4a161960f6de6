package picture

// Timeline shows when things happened, in seconds from the first of them.
type Timeline struct {
	Origin
	Seconds float64  `json:"seconds"`
	Lanes   []Lane   `json:"lanes"`
	Text    []string `json:"text"`
}

// Lane is what happened to one subject.
type Lane struct {
	Subject string `json:"subject"`
	Spans   []Span `json:"spans"`
}

// Span is one event.
type Span struct {
	Kind   string  `json:"kind"`
	Detail string  `json:"detail,omitempty"`
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	Failed bool    `json:"failed,omitempty"`
}
