package lang

import (
	"errors"
	"fmt"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func (h Host) impureFunctions() table {
	all := table{
		"bcrypt":    h.bcryptFunction(),
		"timestamp": onText(func(...string) (string, error) { return h.Sim.Now().Format(time.RFC3339), nil }),
		"uuid":      onText(func(...string) (string, error) { return h.Sim.UUID(), nil }),
	}
	if !h.Applying {
		for name, fn := range all {
			all[name] = function.Unpredictable(fn)
		}
	}
	all["plantimestamp"] = returning(cty.String, func([]cty.Value) (cty.Value, error) {
		if h.PlanTime.IsZero() {
			return cty.UnknownVal(cty.String), nil
		}
		return cty.StringVal(h.PlanTime.Format(time.RFC3339)), nil
	})
	return all
}

// bcryptFunction gives a value of the right form that is new on every call. It is no real hash:
// that would take the host's randomness, and as much time as the caller asks for.
func (h Host) bcryptFunction() function.Function {
	const alphabet = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	return function.New(&function.Spec{
		Params: []function.Parameter{param("str", cty.String)}, VarParam: new(param("cost", cty.Number)),
		Type: function.StaticReturnType(cty.String), RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			cost := int64(10)
			if len(args) > 1 {
				if given, _ := args[1].AsBigFloat().Int64(); given >= 4 {
					cost = given
				}
			}
			if len(args) > 2 || cost > 31 || len(args[0].AsString()) > 72 {
				return cty.NilVal, errors.New("bcrypt takes a string of at most 72 bytes and one cost of at most 31")
			}
			return cty.StringVal(fmt.Sprintf("$2a$%02d$%s", cost, h.Sim.Text(alphabet, 53))), nil
		},
	})
}
