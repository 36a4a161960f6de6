package grade

import (
	"fmt"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Exercise is an exercise that is ready to grade. It is safe for concurrent use.
type Exercise struct {
	spec           *course.Spec
	files, starter course.Files
	// decides and explains are what each check's condition, and its failure, refer to.
	decides, explains []*uses
	want              wanted

	// base and stages are the worlds before the learner's files enter, each built once.
	base   func() (*stage, error)
	stages map[*course.Scenario][]func() (*stage, error)
}

// stage is a world in the middle of a story.
type stage struct {
	world *lab.World
	// state is Terraform's, as the last command to read it left it.
	state *state.State
}

func (s *stage) clone() *stage { return &stage{world: s.world.Clone(), state: s.state} }

func (s *stage) note(result lab.Result) {
	for _, record := range result.Terraform {
		if record.State != nil {
			s.state = record.State
		}
	}
}

// prepared holds exercises by version. A course has far fewer than maxPrepared, unless it is being edited.
var prepared struct {
	sync.Mutex
	byVersion map[string]*Exercise
}

const maxPrepared = 250

// Prepare parses a bundle, or returns what an earlier call made of it.
func Prepare(bundle course.Bundle) (*Exercise, error) {
	prepared.Lock()
	defer prepared.Unlock()
	key := bundle.ID + " " + bundle.Version
	if known := prepared.byVersion[key]; known != nil {
		return known, nil
	}
	spec, problems := course.ParseSpec(bundle)
	if problems != nil {
		return nil, problems[0]
	}
	if prepared.byVersion == nil || len(prepared.byVersion) == maxPrepared {
		prepared.byVersion = map[string]*Exercise{}
	}
	prepared.byVersion[key] = newExercise(spec, bundle.Files)
	return prepared.byVersion[key], nil
}

func newExercise(spec *course.Spec, files course.Files) *Exercise {
	e := &Exercise{
		spec: spec, files: files, starter: course.Below(files, "start"),
		want: wanted{}, stages: map[*course.Scenario][]func() (*stage, error){},
	}
	for _, check := range spec.Checks {
		decides := usesOf(spec, check.Condition)
		explains := usesOf(spec, check.Condition, check.Failure, check.At)
		e.decides = append(e.decides, decides)
		e.explains = append(e.explains, explains)
		explains.addTo(e.want, spec)
	}
	e.base = sync.OnceValues(e.buildBase)
	for _, scenario := range spec.Scenarios {
		for index, variant := range scenario.Each() {
			build := sync.OnceValues(func() (*stage, error) { return e.buildStage(scenario, variant) })
			if index > 0 && !varies(scenario.Setup) {
				build = e.stages[scenario][0]
			}
			e.stages[scenario] = append(e.stages[scenario], build)
		}
	}
	return e
}

func (e *Exercise) buildBase() (*stage, error) {
	base := &stage{world: lab.New()}
	for dir, mount := range map[string]string{"home": lab.Home, "registry": "/registry"} {
		if err := base.world.Disk().PutTree(mount, course.Below(e.files, dir)); err != nil {
			return nil, e.faultf(e.spec.Setup.Range, "%s/: %v", dir, err)
		}
	}
	if err := base.world.SetFiles(course.Overlay(e.starter, course.Below(e.files, "before"))); err != nil {
		return nil, e.faultf(e.spec.Setup.Range, "start/ and before/: %v", err)
	}
	return base, e.runSetup(base, e.spec.Setup.Run, e.spec.Setup.Range)
}

func (e *Exercise) buildStage(scenario *course.Scenario, variant cty.Value) (*stage, error) {
	base, err := e.base()
	if err != nil || !course.Given(scenario.Setup) {
		return base, err
	}
	var script string
	if err := e.decodeFor(variant, scenario.Setup, &script); err != nil {
		return nil, err
	}
	own := base.clone()
	return own, e.runSetup(own, script, scenario.Setup.Range())
}

func (e *Exercise) runSetup(on *stage, script string, at hcl.Range) error {
	for _, command := range Commands(script) {
		result := on.world.Run(lab.Script{Text: command})
		on.note(result)
		if result.Exit != 0 || result.Halt != nil {
			return e.faultf(at, "setup failed at `%s` (add `|| true` if it should):\n%s", command, Tail(result.Output, 25))
		}
	}
	on.world.Session.Dir = lab.Work
	on.world.Session.Status = 0
	on.world.MarkGenerated()
	return nil
}

// World returns the lab in which the learner's console starts.
func (e *Exercise) World() (*lab.World, error) {
	base, err := e.base()
	if err != nil {
		return nil, err
	}
	return base.world.Clone(), nil
}

// faultf reports a mistake of the exercise's author.
func (e *Exercise) faultf(at hcl.Range, format string, args ...any) error {
	return course.Problem{File: e.spec.File, Line: at.Start.Line, Message: fmt.Sprintf(format, args...)}
}

// inWork returns the learner's name for a file that Terraform, running in dir, has named.
func inWork(dir, name string) string { return strings.TrimPrefix(vfs.Abs(dir, name), lab.Work+"/") }
