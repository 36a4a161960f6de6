package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/author"
)

// errUnavailable is an answer that needs a provider or a remote module which is not installed.
var errUnavailable = errors.New("needs what is not installed")

// validateAnswers runs the real `terraform validate` on the right answers of the named exercises, or of all.
func (r *recorder) validateAnswers(ids []string, jobs int) error {
	builtin, err := course.Load(course.Builtin())
	if err != nil {
		return err
	}
	aws, err := r.startAccount(firstPort)
	defer aws.stop()
	if err != nil {
		return err
	}
	var (
		group                   errgroup.Group
		mu                      sync.Mutex
		valid, skipped, invalid int
	)
	group.SetLimit(jobs)
	for _, exercise := range builtin.Exercises {
		if len(ids) > 0 && !slices.Contains(ids, exercise.ID) {
			continue
		}
		answers, _ := author.Answers(exercise) // course check reports their faults
		for _, answer := range append(answers, &author.Answer{Name: "solution"}) {
			if answer.Fails != "" {
				continue
			}
			group.Go(func() error {
				err := errUnavailable
				// Real Terraform would ask another host for the modules that an exercise supplies.
				if len(course.Below(exercise.Files(), "registry/modules"))+len(course.Below(exercise.Files(), "registry/git")) == 0 {
					err = r.validate(course.Overlay(exercise.Solution(), answer.Layer), aws)
				}
				mu.Lock()
				defer mu.Unlock()
				switch {
				case err == nil:
					valid++
					return nil
				case errors.Is(err, errUnavailable):
					skipped++
				default:
					invalid++
				}
				fmt.Printf("%s %s: %v\n", exercise.ID, answer.Name, err)
				return nil
			})
		}
	}
	err = group.Wait()
	fmt.Printf("%d valid, %d invalid, %d skipped\n", valid, invalid, skipped)
	if invalid > 0 {
		return errors.New("real Terraform refuses some answers")
	}
	return err
}

func (r *recorder) validate(files course.Files, aws *account) error {
	dir, err := os.MkdirTemp("", "answer-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	work := workingDir{r.executable(), dir, append(r.environment(), "HOME="+dir, aws.reattach)}
	for name, content := range files {
		// The lab's checksums are not those of the real packages.
		if path.Base(name) != ".terraform.lock.hcl" {
			if err := work.Write(name, content); err != nil {
				return err
			}
		}
	}
	for _, root := range roots(files) {
		for _, args := range [][]string{{"init", "-backend=false", "-input=false"}, {"validate"}} {
			switch output, err := work.Terraform(nil, slices.Concat([]string{"-chdir=" + root}, args, []string{"-no-color"})); {
			case err != nil:
				return err
			case strings.Contains(output.Stderr, "Failed to query available provider packages"):
				return errUnavailable
			case output.Exit != 0:
				return fmt.Errorf("%s in %s:%s", args[0], root, output.Stderr)
			}
		}
	}
	return nil
}

var localSource = regexp.MustCompile(`source\s*=\s*"(\.[^"]*)"`)

// roots lists the folders of configuration that no module block calls.
func roots(files course.Files) []string {
	var folders, called []string
	for _, name := range course.Names(files) {
		if strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tf") {
			folders = append(folders, path.Dir(name))
			for _, source := range localSource.FindAllStringSubmatch(files[name], -1) {
				called = append(called, path.Join(path.Dir(name), source[1]))
			}
		}
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool { return slices.Contains(called, folder) })
}
