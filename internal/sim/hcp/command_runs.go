package hcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (c *cliCall) listRuns() error {
	c.Settle()
	if c.operand(0) != "" && c.named().id == "" {
		return fmt.Errorf("there is no workspace %q", c.operand(0))
	}
	for _, r := range c.state.Runs {
		if c.operand(0) == "" || r.Workspace == c.operand(0) {
			c.p.Printf("%s\t%s\t%s\t%s\t%s\n", r.ID, r.Workspace, r.Status, r.Source, r.Message)
		}
	}
	return nil
}

// chosenRun is the run named, or a workspace's current run, or else its newest.
func (c *cliCall) chosenRun() (*RunState, error) {
	candidates := c.queue(c.named().id)
	for _, r := range slices.Backward(c.state.Runs) {
		if r.ID == c.operand(0) || r.Workspace == c.operand(0) {
			candidates = append(candidates, r)
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("%q is neither a run nor a workspace that has one; `hcp runs` lists them", c.operand(0))
	}
	return candidates[0], nil
}

func (c *cliCall) show() error {
	c.Settle()
	r, err := c.chosenRun()
	if err != nil {
		return err
	}
	c.print(r, r.Log)
	return nil
}

func (c *cliCall) wait() error {
	c.Settle()
	return nil
}

func (c *cliCall) print(r *RunState, log string) {
	c.p.Printf("%s\n", strings.TrimSpace(fmt.Sprintf("%s\n%s in %s: %s", log, r.ID, r.Workspace, r.Status)))
}

// follow waits for a run and prints the rest of its log.
func (c *cliCall) follow(r *RunState) error {
	shown := len(r.Log)
	c.Settle()
	c.print(r, r.Log[shown:])
	if r.Status == Errored {
		return errors.New("the run errored")
	}
	return nil
}

func (c *cliCall) start(w workspace) error {
	message := cmp.Or(c.Value("message"), "Triggered via UI")
	r := &RunState{Run: Run{Source: sourceUI, Message: message, Speculative: c.Has("plan-only")}, AutoApply: w.AutoApply}
	for _, mode := range []string{"destroy", "refresh-only"} {
		if c.Has(mode) {
			r.PlanArgs = append(r.PlanArgs, "-"+mode)
		}
	}
	if err := c.request(w, nil, r); err != nil {
		return err
	}
	return c.follow(r)
}

func (c *cliCall) decide(action runAction) error {
	if action != cancelRun {
		c.Settle()
	}
	r, err := c.chosenRun()
	if err != nil {
		return err
	}
	if err := c.act(r, action); err != nil {
		return err
	}
	return c.follow(r)
}
