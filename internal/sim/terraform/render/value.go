package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

// Value spells a value as `terraform console` and `terraform output` do.
func Value(value cty.Value) string { return valueAt(value, "") }

func valueAt(value cty.Value, indent string) string {
	t := value.Type()
	switch {
	case value.HasMark(lang.Sensitive):
		return "(sensitive value)"
	case value.IsMarked():
		return "(ephemeral value)"
	case !value.IsKnown():
		return "(known after apply)"
	case value.IsNull():
		return null(t)
	case t == cty.String && strings.Contains(value.AsString(), "\n"):
		return multiline(value.AsString(), indent)
	case t.IsPrimitiveType():
		return primitive(value)
	}
	keyed := t.IsObjectType() || t.IsMapType()
	var body strings.Builder
	for key, element := range value.Elements() {
		text := valueAt(element, indent+"  ")
		if keyed {
			fmt.Fprintf(&body, "\n%s  %q = %s", indent, key.AsString(), text)
		} else {
			fmt.Fprintf(&body, "\n%s  %s,", indent, text)
		}
	}
	if body.Len() > 0 {
		body.WriteString("\n" + indent)
	}
	text := "[" + body.String() + "]"
	if keyed {
		text = "{" + body.String() + "}"
	}
	if t.IsCollectionType() {
		return "to" + kindName(t) + "(" + text + ")"
	}
	return text
}

func primitive(value cty.Value) string {
	switch value.Type() {
	case cty.String:
		return strconv.Quote(value.AsString())
	case cty.Number:
		return lang.NumberText(value)
	}
	return strconv.FormatBool(value.True())
}

// kindName is the first word of a type's name: list, for a list of strings.
func kindName(t cty.Type) string {
	name, _, _ := strings.Cut(t.FriendlyName(), " ")
	return name
}

func null(t cty.Type) string {
	switch {
	case t == cty.DynamicPseudoType:
		return "null"
	case t.IsPrimitiveType():
		return "to" + kindName(t) + "(null)"
	case t.IsCollectionType():
		return fmt.Sprintf("to%s(null) /* of %s */", kindName(t), t.ElementType().FriendlyName())
	}
	return "null /* " + t.FriendlyName() + " */"
}

func multiline(text, indent string) string {
	lines := strings.Split(text, "\n")
	taken := map[string]bool{}
	for _, line := range lines {
		taken[strings.TrimSpace(line)] = true
	}
	marker := "EOT"
	for taken[marker] {
		marker += "_"
	}
	opening := "<<"
	if indent != "" {
		opening = "<<-"
	}
	return opening + marker + "\n" + indent + strings.Join(lines, "\n"+indent) + "\n" + indent + marker
}

// Type spells a type as the console's type function does.
func Type(t cty.Type) string { return typeAt(t, "") }

func typeAt(t cty.Type, indent string) string {
	var body strings.Builder
	switch {
	case t.IsCollectionType():
		return kindName(t) + "(" + typeAt(t.ElementType(), indent) + ")"
	case t.IsObjectType():
		for _, name := range sortedKeys(t.AttributeTypes()) {
			fmt.Fprintf(&body, "\n%s    %s: %s,", indent, name, typeAt(t.AttributeType(name), indent+"    "))
		}
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes() {
			fmt.Fprintf(&body, "\n%s    %s,", indent, typeAt(element, indent+"    "))
		}
	default:
		return t.FriendlyName()
	}
	if body.Len() > 0 {
		body.WriteString("\n" + indent)
	}
	if t.IsObjectType() {
		return "object({" + body.String() + "})"
	}
	return "tuple([" + body.String() + "])"
}
