package grade

import (
	"errors"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// Replay plays a scenario with files up to and including one step. It returns the world after that
// step and what the step did, or did before the simulator gave up.
func (e *Exercise) Replay(files course.Files, to verdict.StepRef) (world *lab.World, command string, result lab.Result, err error) {
	scenario := to.In(e.spec)
	if scenario == nil {
		return nil, "", result, errors.New("there is no such step")
	}
	answer, err := e.admit(files)
	if err != nil {
		return nil, "", result, err
	}
	run, err := answer.begin(scenario, to.Variant)
	if err != nil {
		return nil, "", result, err
	}
	err = run.play(scenario.Steps[:scenario.StepIndex(to.Step)+1], func(done *played) {
		world = done.world
		command = done.command
		result = done.result
		// Typed again, its lines must run as one script, as they did here.
		if !done.step.Runbook && len(Pasted(command)) > 1 {
			command = "{\n" + command + "\n}"
		}
	})
	if result.Halt != nil {
		err = nil
	}
	return world, command, result, err
}
