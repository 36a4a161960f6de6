package editor

import (
	"fmt"

	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// Format does to one file what `terraform fmt` does.
func Format(request protocol.Request) protocol.Formatted {
	text := request.Files[request.File]
	if !isHCL(request.File) {
		return protocol.Formatted{Text: text, Refusal: "Only HCL files can be formatted."}
	}
	formatted, diags := command.Format(request.File, []byte(text))
	if diags.HasErrors() {
		return protocol.Formatted{Text: text, Refusal: fmt.Sprintf("Mend the syntax first: %s.", diags[0].Summary)}
	}
	return protocol.Formatted{Text: string(formatted)}
}
