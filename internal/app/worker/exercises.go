package worker

import (
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
)

// maxPrepared is more exercises than a course has, unless it is being edited.
const maxPrepared = 250

// child is what a worker process keeps from one job to the next. None of it comes from a learner.
type child struct {
	exercises *simplelru.LRU[exerciseKey, *grade.Exercise]
}

// exerciseKey stands for an exercise's content, of which its version is a hash.
type exerciseKey struct{ id, version string }

func newChild() *child {
	exercises, _ := simplelru.NewLRU[exerciseKey, *grade.Exercise](maxPrepared, nil) // it refuses only a size below one
	return &child{exercises: exercises}
}

// exercise prepares a bundle, or returns what an earlier job made of it.
func (c *child) exercise(bundle course.Bundle) (*grade.Exercise, error) {
	key := exerciseKey{bundle.ID, bundle.Version}
	if known, found := c.exercises.Get(key); found {
		return known, nil
	}
	exercise, err := grade.Prepare(bundle)
	if err != nil {
		return nil, err
	}
	c.exercises.Add(key, exercise)
	return exercise, nil
}
