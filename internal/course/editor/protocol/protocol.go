// Package protocol holds the editor's questions and their answers. Every offset counts UTF-16 units, as JavaScript does.
package protocol

// Request is a question about one file of a workspace.
type Request struct {
	Files map[string]string `json:"files"`
	File  string            `json:"file"`
	// Offset is the cursor, for Complete and Hover.
	Offset int `json:"offset"`
	// Line is what has been typed at the console, for CompleteCommand.
	Line string `json:"line"`
}

// Problem is something to underline.
type Problem struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	From     int    `json:"from"`
	To       int    `json:"to"`
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
}

// Findings is the answer of Lint.
type Findings struct {
	Problems []Problem `json:"problems"`
}

// Formatted is the answer of Format. Text is unchanged when Refusal says why it could not be formatted.
type Formatted struct {
	Text    string `json:"text"`
	Refusal string `json:"refusal,omitempty"`
}

// Completions offers words to replace the text between From and the cursor.
type Completions struct {
	From    int      `json:"from"`
	Options []Option `json:"options"`
}

// Option is one word on offer.
type Option struct {
	Label string `json:"label"`
	// Kind is "type", "argument", "block", "reference", "function" or "keyword", and empty at the console.
	Kind     string `json:"kind"`
	Detail   string `json:"detail,omitempty"`
	Required bool   `json:"required,omitempty"`
}

// Explanation describes the word between From and To. Its Title is empty when there is nothing to say.
type Explanation struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Title string `json:"title"`
	Text  string `json:"text,omitempty"`
}
