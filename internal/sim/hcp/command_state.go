package hcp

import (
	"cmp"
	"strconv"
)

func (c *cliCall) listWorkspaces() error {
	c.Settle()
	for _, w := range c.workspaces() {
		lock := "unlocked"
		if holder := c.lockedBy(w.id); holder != "" {
			lock = "locked by " + holder
		}
		c.p.Printf("%s\t%s\t%d in the queue\t%s\n", w.Name, w.id, len(c.queue(w.id)), lock)
	}
	return nil
}

func (c *cliCall) lockWorkspace(w workspace) error { return c.lockByHand(w.id) }

func (c *cliCall) unlockWorkspace(w workspace) error { return c.unlock(w.id) }

func (c *cliCall) listStates(w workspace) error {
	for _, version := range c.history(w.id) {
		origin := cmp.Or(version.Run, "the CLI")
		if version.RollbackOf != "" {
			origin = "a rollback to " + version.RollbackOf
		}
		c.p.Printf("%s\tserial %d\tfrom %s\n", version.ID, version.Serial, origin)
	}
	return nil
}

func (c *cliCall) rollBackState(w workspace) error {
	history := c.history(w.id)
	id := c.operand(1)
	for i, version := range history {
		if strconv.Itoa(version.Serial) == c.operand(1) || c.operand(1) == "" && i == len(history)-2 {
			id = version.ID
		}
	}
	if err := c.rollBack(w.id, id); err != nil {
		return err
	}
	c.p.Printf("The current state of %s is now a copy of %s. The workspace is still locked.\n", w.Name, id)
	return nil
}
