package render

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// Sources holds the files that diagnostics point into, by the name in their ranges.
type Sources map[string]*hcl.File

// Diagnostic is a diagnostic with its source lines, in Terraform's JSON form.
type Diagnostic struct {
	Severity string   `json:"severity"`
	Summary  string   `json:"summary"`
	Detail   string   `json:"detail"`
	Address  string   `json:"address,omitempty"`
	Range    *span    `json:"range,omitempty"`
	Snippet  *snippet `json:"snippet,omitempty"`
}

type span struct {
	Filename string   `json:"filename"`
	Start    position `json:"start"`
	End      position `json:"end"`
}

type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Byte   int `json:"byte"`
}

type snippet struct {
	Context        *string     `json:"context"`
	Code           string      `json:"code"`
	StartLine      int         `json:"start_line"`
	HighlightStart int         `json:"highlight_start_offset"`
	HighlightEnd   int         `json:"highlight_end_offset"`
	Values         []statement `json:"values"`
}

type statement struct {
	Traversal string `json:"traversal"`
	Statement string `json:"statement"`
}

// Describe adds the source lines and the values that a diagnostic is about.
func (s Sources) Describe(diag *hcl.Diagnostic) Diagnostic {
	d := Diagnostic{Severity: "error", Summary: diag.Summary, Detail: diag.Detail}
	if diag.Severity == hcl.DiagWarning {
		d.Severity = "warning"
	}
	if about, ok := hcl.DiagnosticExtra[engine.About](diag); ok {
		d.Address = about.Addr.String()
	}
	if diag.Subject == nil {
		return d
	}
	at := *diag.Subject
	d.Range = &span{Filename: at.Filename, Start: position(at.Start), End: position(at.End)}
	if file := s[at.Filename]; file != nil && at.Start.Byte <= at.End.Byte && at.End.Byte <= len(file.Bytes) {
		d.Snippet = excerpt(file, at, diag.Context)
		d.Snippet.Values = statements(diag)
	}
	return d
}

func excerpt(file *hcl.File, subject hcl.Range, context *hcl.Range) *snippet {
	shown := subject
	if context != nil && context.Filename == subject.Filename && context.End.Byte <= len(file.Bytes) {
		shown = hcl.RangeOver(subject, *context)
	}
	src := file.Bytes
	from := bytes.LastIndexByte(src[:shown.Start.Byte], '\n') + 1
	to := max(shown.End.Byte-1, shown.Start.Byte)
	rest, _, _ := bytes.Cut(src[to:], []byte("\n"))
	code := strings.TrimSuffix(string(src[from:to+len(rest)]), "\r")
	s := &snippet{
		Code:           code,
		StartLine:      shown.Start.Line,
		HighlightStart: min(subject.Start.Byte-from, len(code)),
		HighlightEnd:   min(subject.End.Byte-from, len(code)),
	}
	if nav, ok := file.Nav.(interface{ ContextString(offset int) string }); ok {
		if name := nav.ContextString(subject.Start.Byte - 1); name != "" {
			s.Context = &name
		}
	}
	return s
}

// statements says what each reference in the failing expression came to.
func statements(diag *hcl.Diagnostic) []statement {
	found := []statement{}
	if diag.Expression == nil || diag.EvalContext == nil {
		return found
	}
	for _, traversal := range diag.Expression.Variables() {
		if one, ok := statementAbout(traversal, diag.EvalContext); ok && !slices.Contains(found, one) {
			found = append(found, one)
		}
	}
	slices.SortFunc(found, func(a, b statement) int { return strings.Compare(a.Traversal, b.Traversal) })
	return found
}

// statementAbout describes the longest start of a reference that has a value.
func statementAbout(traversal hcl.Traversal, ctx *hcl.EvalContext) (statement, bool) {
	for length := len(traversal); length > 1; length-- {
		start := traversal[:length]
		if value, diags := start.TraverseAbs(ctx); !diags.HasErrors() {
			return statement{Traversal: traversalText(start), Statement: describeValue(value)}, true
		}
	}
	return statement{}, false
}

func traversalText(traversal hcl.Traversal) string {
	var path cty.Path
	for _, step := range traversal[1:] {
		if index, ok := step.(hcl.TraverseIndex); ok {
			path = path.Index(index.Key)
		} else {
			path = path.GetAttr(addr.StepName(step))
		}
	}
	rest := state.PathString(path)
	if rest != "" && !strings.HasPrefix(rest, "[") && !strings.HasPrefix(rest, ".") {
		rest = "." + rest
	}
	return traversal.RootName() + rest
}

func describeValue(value cty.Value) string {
	t := value.Type()
	switch {
	case value.HasMark(lang.Sensitive):
		return "has a sensitive value"
	case value.IsMarked():
		return "has an ephemeral value"
	case !value.IsKnown() && t == cty.DynamicPseudoType:
		return "will be known only after apply"
	case !value.IsKnown():
		return "is a " + t.FriendlyName() + ", known only after apply"
	case value.IsNull():
		return "is null"
	case t.IsPrimitiveType():
		return "is " + primitive(value)
	case t.IsObjectType() && value.LengthInt() == 1:
		return fmt.Sprintf("is object with 1 attribute %q", sortedKeys(t.AttributeTypes())[0])
	case t.IsObjectType():
		return fmt.Sprintf("is object with %d attributes", value.LengthInt())
	case value.LengthInt() == 0:
		return "is empty " + t.FriendlyName()
	}
	return fmt.Sprintf("is %s with %d %s", t.FriendlyName(), value.LengthInt(), plural(value.LengthInt(), "element"))
}

// Text is the diagnostic as a person reads it.
func (d Diagnostic) Text(style Style) string {
	var out strings.Builder
	color := Red
	label := "Error:"
	if d.Severity == "warning" {
		color = Yellow
		label = "Warning:"
	}
	fmt.Fprintf(&out, "%s %s\n\n", style.Paint(Bold+";"+color, label), style.Paint(Bold, d.Summary))
	if d.Address != "" {
		fmt.Fprintf(&out, "  with %s,\n", d.Address)
	}
	if d.Range != nil {
		d.writeSource(&out, style)
	}
	if style == Plain {
		return "\n" + out.String() + strings.TrimPrefix(Wrap(d.Detail)+"\n", "\n")
	}
	var framed strings.Builder
	for line := range strings.Lines(out.String() + wrapAt(d.Detail, width-2) + "\n") {
		framed.WriteString(style.Paint(color, "│") + " " + line)
	}
	return style.Paint(color, "╷") + "\n" + framed.String() + style.Paint(color, "╵") + "\n"
}

func (d Diagnostic) writeSource(out *strings.Builder, style Style) {
	fmt.Fprintf(out, "  on %s line %d", d.Range.Filename, d.Range.Start.Line)
	s := d.Snippet
	if s == nil {
		out.WriteString(":\n  (source code not available)\n\n")
		return
	}
	if s.Context != nil {
		out.WriteString(", in " + *s.Context)
	}
	out.WriteString(":\n")
	highlighted := style.Paint(underline, s.Code[s.HighlightStart:s.HighlightEnd])
	code := s.Code[:s.HighlightStart] + highlighted + s.Code[s.HighlightEnd:]
	for i, line := range strings.Split(code, "\n") {
		fmt.Fprintf(out, "%4d: %s\n", s.StartLine+i, strings.TrimSuffix(line, "\r"))
	}
	if len(s.Values) > 0 {
		fmt.Fprintf(out, "    %s\n", style.Paint(Gray, "├────────────────"))
	}
	for _, value := range s.Values {
		fmt.Fprintf(out, "    %s %s %s\n", style.Paint(Gray, "│"), style.Paint(Bold, value.Traversal), value.Statement)
	}
	out.WriteString("\n")
}
