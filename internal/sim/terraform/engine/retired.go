package engine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// explainRetired amends the errors about arguments that the provider once had. Only the newest
// schema is known, so under a version that still has such an argument it is not simulated.
func (i *instance) explainRetired(diags hcl.Diagnostics) hcl.Diagnostics {
	for index, diag := range diags {
		quoted := strings.Split(diag.Detail, `"`)
		unsupported := diag.Summary == "Unsupported argument" || diag.Summary == "Unsupported block type"
		if !unsupported || len(quoted) < 2 || i.at.Mode != addr.Managed {
			continue
		}
		name := quoted[1]
		removedIn := i.Providers[i.provider.Source].Retired[i.at.Type][name]
		if removedIn == 0 {
			continue
		}
		version, _, _ := strings.Cut(i.Locked[i.provider.Source], ".")
		if major, err := strconv.Atoi(version); err == nil && major < removedIn {
			const what = "%s on %s, which version %d of the provider removed"
			diags[index] = config.NotSimulated(*diag.Subject, what, name, i.at.Type, removedIn)[0]
		} else {
			diag.Detail += fmt.Sprintf(
				" Version %d of the provider removed it, and its upgrade guide says what to write instead.", removedIn)
		}
	}
	return diags
}
