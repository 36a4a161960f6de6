package command

import (
	"github.com/tfdojo/tfdojo/internal/sim/cache"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// Cache spares a command the parsing of what an earlier one has read or written. No result depends on it.
// The zero value keeps nothing.
type Cache struct {
	files  *config.Cache
	locks  *cache.Table[install.Lock]
	states *cache.Table[*state.State]
	plans  *cache.Table[*engine.Plan]
}

// NewCache returns an empty cache. Its sizes are of text; what is parsed from that takes up to fifty times as much.
func NewCache() Cache {
	return Cache{
		files:  config.NewCache(256 << 10),
		locks:  cache.New[install.Lock](16 << 10),
		states: cache.New[*state.State](64 << 10),
		plans:  cache.New[*engine.Plan](128 << 10),
	}
}

// Clone returns a cache that starts with the same entries, and changes apart from this one.
func (c Cache) Clone() Cache {
	return Cache{files: c.files.Clone(), locks: c.locks.Clone(), states: c.states.Clone(), plans: c.plans.Clone()}
}

// decodeState reads a state file. The result is shared, and must not be changed.
func (r *run) decodeState(raw []byte) (*state.State, error) {
	if parsed, found := r.Cache.states.Find("", raw); found {
		return parsed, nil
	}
	parsed, err := state.Decode(raw)
	if err == nil {
		r.Cache.states.Put("", raw, parsed)
	}
	return parsed, err
}
