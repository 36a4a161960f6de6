package workflow

import (
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v4"
)

// Action is the action.yml of an action in the repository.
type Action struct {
	Inputs map[string]struct {
		Default string `yaml:"default"`
	} `yaml:"inputs"`
	Outputs map[string]struct {
		Value string `yaml:"value"`
	} `yaml:"outputs"`
	Runs struct {
		Using string `yaml:"using"`
		Steps Steps  `yaml:"steps"`
	} `yaml:"runs"`
}

// ErrAlias is an action that the lab cannot read, though a runner may.
var ErrAlias = errors.New("a YAML alias in an action")

// ParseAction reads an action, or says why the runner would not load it.
func ParseAction(source string) (*Action, error) {
	root, findings := load(source)
	if root == nil {
		if findings[0].Rule == RuleAlias {
			return nil, ErrAlias
		}
		return nil, errors.New(findings[0].Message)
	}
	action := &Action{}
	if err := root.Decode(action); err != nil {
		return nil, err
	}
	if action.Runs.Using == "" {
		return nil, errors.New("required property is missing: runs.using")
	}
	if readsSecrets(action.Runs.Steps) {
		return nil, errors.New("unrecognized named-value: 'secrets'; pass a secret to an action as an input")
	}
	for _, step := range action.Runs.Steps {
		switch {
		case (step.Run == "") == (step.Uses == ""):
			return nil, fmt.Errorf("line %d: a step needs either run or uses", step.Line)
		case step.Run != "" && step.Shell == "":
			return nil, fmt.Errorf("line %d: required property is missing: shell", step.Line)
		}
	}
	return action, nil
}

var secretReference = regexp.MustCompile(`\$\{\{([^}']*[\s(!])?secrets\.`)

func readsSecrets(steps Steps) bool {
	text, _ := yaml.Marshal(steps) // What was decoded can be encoded.
	return secretReference.Match(text)
}
