package builtin

import (
	"strconv"

	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

func nullProvider() *plainProvider {
	return &plainProvider{Resources: typeModels{"null_resource": {
		Rules: model.Rules{Replace: []string{"triggers"}},
		Create: func(o *op) error {
			o.Values["id"] = strconv.FormatInt(o.Sim.Rand().Int64(), 10)
			return nil
		},
	}}}
}
