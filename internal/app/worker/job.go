package worker

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// handlers are the jobs by name. It is filled while the package is initialised.
var handlers = map[string]func(c *child, input []byte) ([]byte, error){}

// job is a function that is called in the parent and runs in a worker. In and Out travel as JSON.
type job[In, Out any] struct{ name string }

// define makes a job. Assign the result to a package variable, and wrap its run in a method of Pool.
func define[In, Out any](name string, work func(*child, In) (Out, error)) job[In, Out] {
	handlers[name] = func(c *child, encoded []byte) ([]byte, error) {
		var input In
		if err := json.Unmarshal(encoded, &input); err != nil {
			return nil, err
		}
		output, err := work(c, input)
		if err != nil {
			return nil, err
		}
		return json.Marshal(output)
	}
	return job[In, Out]{name}
}

// run fails with ErrBusy, with a *sim.Halt if the input took the worker past a limit, or with the
// text of the job's own error.
func (j job[In, Out]) run(ctx context.Context, pool *Pool, learner string, input In) (output Out, err error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return output, err
	}
	encoded, err = pool.do(ctx, learner, j.name, encoded)
	if err != nil {
		return output, err
	}
	err = json.Unmarshal(encoded, &output)
	return output, err
}

// PassedLimit names the limit that a learner's input took a worker past, if that is why a job failed.
func PassedLimit(err error) (limit string, passed bool) {
	halt, halted := errors.AsType[*sim.Halt](err)
	if !halted {
		return "", false
	}
	return halt.What, true
}
