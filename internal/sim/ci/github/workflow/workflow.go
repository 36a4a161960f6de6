// Package workflow reads GitHub Actions workflow files: it lints and parses them, matches their
// triggers, and evaluates their expressions. It is the only package that knows actionlint.
package workflow

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v4"
)

// IsFile reports whether a path from the repository's root names a workflow.
func IsFile(name string) bool {
	return path.Dir(name) == ".github/workflows" && (path.Ext(name) == ".yml" || path.Ext(name) == ".yaml")
}

// Workflow is one file. Its strings may hold ${{ }} expressions, which a Scope evaluates.
type Workflow struct {
	Name        string      `yaml:"name"`
	On          Triggers    `yaml:"on"`
	Permissions Permissions `yaml:"permissions"`
	Env         yaml.Node   `yaml:"env"`
	Defaults    Defaults    `yaml:"defaults"`
	Concurrency Concurrency `yaml:"concurrency"`
	Jobs        Jobs        `yaml:"jobs"`
}

// Job is one entry of `jobs`.
type Job struct {
	ID              string            `yaml:"-"`
	Line            int               `yaml:"-"`
	Name            string            `yaml:"name"`
	Needs           List              `yaml:"needs"`
	If              string            `yaml:"if"`
	RunsOn          yaml.Node         `yaml:"runs-on"`
	Permissions     Permissions       `yaml:"permissions"`
	Environment     Environment       `yaml:"environment"`
	Concurrency     Concurrency       `yaml:"concurrency"`
	Outputs         map[string]string `yaml:"outputs"`
	Env             yaml.Node         `yaml:"env"`
	Defaults        Defaults          `yaml:"defaults"`
	Steps           Steps             `yaml:"steps"`
	TimeoutMinutes  string            `yaml:"timeout-minutes"`
	ContinueOnError string            `yaml:"continue-on-error"`
	Strategy        Strategy          `yaml:"strategy"`
	Uses            string            `yaml:"uses"`
	Container       yaml.Node         `yaml:"container"`
	Services        yaml.Node         `yaml:"services"`
}

// Step runs a script or uses an action.
type Step struct {
	Line             int               `yaml:"-"`
	ID               string            `yaml:"id"`
	Name             string            `yaml:"name"`
	If               string            `yaml:"if"`
	Run              string            `yaml:"run"`
	Shell            string            `yaml:"shell"`
	WorkingDirectory string            `yaml:"working-directory"`
	Uses             string            `yaml:"uses"`
	With             map[string]string `yaml:"with"`
	Env              yaml.Node         `yaml:"env"`
	ContinueOnError  string            `yaml:"continue-on-error"`
	TimeoutMinutes   string            `yaml:"timeout-minutes"`
}

// Strategy fans a job out over a matrix.
type Strategy struct {
	Matrix      yaml.Node `yaml:"matrix"`
	FailFast    string    `yaml:"fail-fast"`
	MaxParallel string    `yaml:"max-parallel"`
}

// Defaults apply to `run` steps only.
type Defaults struct {
	Run struct {
		Shell            string `yaml:"shell"`
		WorkingDirectory string `yaml:"working-directory"`
	} `yaml:"run"`
}

// Jobs are in the file's order.
type Jobs []*Job

// UnmarshalYAML keeps each job's key and line.
func (j *Jobs) UnmarshalYAML(node *yaml.Node) error {
	for i := 0; i+1 < len(node.Content); i += 2 {
		job := &Job{ID: node.Content[i].Value, Line: node.Content[i].Line}
		if err := node.Content[i+1].Decode(job); err != nil {
			return err
		}
		*j = append(*j, job)
	}
	return nil
}

// Find returns the job with that id, whatever its case.
func (j Jobs) Find(id string) *Job {
	for _, job := range j {
		if strings.EqualFold(job.ID, id) {
			return job
		}
	}
	return nil
}

// Steps are in the file's order.
type Steps []*Step

// UnmarshalYAML keeps each step's line.
func (s *Steps) UnmarshalYAML(node *yaml.Node) error {
	for _, item := range node.Content {
		step := &Step{Line: item.Line}
		if err := item.Decode(step); err != nil {
			return err
		}
		*s = append(*s, step)
	}
	return nil
}

// List is a sequence of strings, which may be written as one string.
type List []string

// UnmarshalYAML accepts both forms.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// Concurrency names a group in which one run or job goes at a time.
type Concurrency struct {
	Group            string `yaml:"group"`
	CancelInProgress string `yaml:"cancel-in-progress"`
	Queue            string `yaml:"queue"`
}

// UnmarshalYAML accepts a bare group name too.
func (c *Concurrency) UnmarshalYAML(node *yaml.Node) error {
	type plain Concurrency
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&c.Group)
	}
	return node.Decode((*plain)(c))
}

// Environment is what a job deploys to.
type Environment struct {
	Name string `yaml:"name"`
}

// UnmarshalYAML accepts a bare name too.
func (e *Environment) UnmarshalYAML(node *yaml.Node) error {
	type plain Environment
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&e.Name)
	}
	return node.Decode((*plain)(e))
}

// The levels of a permission.
const (
	None  = "none"
	Read  = "read"
	Write = "write"
)

// Permissions are the rights of GITHUB_TOKEN by scope. They are nil where none are written.
type Permissions map[string]string

// UnmarshalYAML accepts read-all and write-all too.
func (p *Permissions) UnmarshalYAML(node *yaml.Node) error {
	*p = Permissions{}
	if node.Kind == yaml.ScalarNode {
		(*p)["*"] = strings.TrimSuffix(node.Value, "-all")
		return nil
	}
	return node.Decode((*map[string]string)(p))
}

// Level is None, Read or Write. Naming any scope takes away those not named;
// naming none leaves a new repository's default, which reads contents and packages.
func (p Permissions) Level(scope string) string {
	if p == nil {
		p = Permissions{"contents": Read, "packages": Read}
	}
	for _, key := range []string{scope, "*"} {
		if level, ok := p[key]; ok {
			return level
		}
	}
	return None
}
