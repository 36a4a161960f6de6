package author

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course"
)

func (c *checker) checkLesson(ctx context.Context, lesson *course.Lesson) {
	page := lesson.Page()
	c.add(page.Problems...)
	c.checkLinks(lesson.File, page.Links, lesson)
	c.checkPassages(lesson)
	c.checkAdvice(lesson)
	c.checkParts(lesson)
	c.checkTerms(lesson)
	c.checkExamples(ctx, lesson)
}

// checkParts asks for what every finished lesson has.
func (c *checker) checkParts(lesson *course.Lesson) {
	page := lesson.Page()
	isShown := func(example *course.Example) bool { return !example.Hidden }
	isQuestion := func(part course.Part) bool { return part.Question != nil }
	isOfficial := func(link course.Link) bool { return strings.HasPrefix(link.To, "https://") }
	need := func(met bool, what string) { c.require(met, lesson.File, 1, "a lesson needs %s", what) }

	need(slices.ContainsFunc(page.Examples, isShown), "an example: a ```sh run block")
	need(slices.ContainsFunc(page.Parts, isQuestion), "a ```question block")
	need(page.Recap != "", `a section "## Recap"`)
	need(slices.ContainsFunc(page.Links, isOfficial), "a link to an official page")
	need(slices.ContainsFunc(lesson.Exercises, answeredInHCL), "an exercise whose answer is HCL")
}

func (c *checker) checkTerms(lesson *course.Lesson) {
	for _, term := range lesson.Terms() {
		for _, first := range c.glossary() {
			if first.ID == term.ID && first.Lesson != lesson {
				c.reportf(lesson.File, lesson.Line(term.Name+":"), "%s already defines the term %q", first.Lesson.File, term.Name)
			}
		}
	}
}

func (c *checker) checkExamples(ctx context.Context, lesson *course.Lesson) {
	all, err := c.pool.Examples(ctx, lesson)
	if err != nil {
		c.reportf(lesson.File, 1, "the examples could not be run: %v", err)
	}
	for index, shown := range all {
		for _, fault := range shown.Faults {
			c.reportf(lesson.File, lesson.Page().Examples[index].Line, "%s", fault)
		}
		if shown.Faults != nil {
			break // those after it continue a lab that has gone wrong
		}
	}
}

func answeredInHCL(exercise *course.Exercise) bool {
	return slices.ContainsFunc(course.Names(course.Below(exercise.Files(), "solution")), func(name string) bool {
		return slices.Contains([]string{".tf", ".hcl", ".tfvars", ".tfrc", ".terraformrc"}, path.Ext(name))
	})
}

// checkLinks follows the links within the course. here is the lesson that holds them, or nil.
func (c *checker) checkLinks(file string, links []course.Link, here *course.Lesson) {
	for _, link := range links {
		target, err := url.Parse(link.To)
		if err != nil || target.Scheme != "https" && (target.Host != "" || !c.exists(target, here)) {
			c.reportf(file, link.Line,
				"the link %s leads nowhere: use https://…, /lessons/ID, /exercises/ID, /glossary#TERM or #HEADING", link.To)
		}
	}
}

func (c *checker) exists(target *url.URL, here *course.Lesson) bool {
	hasSection := func(lesson *course.Lesson) bool {
		return lesson != nil && (target.Fragment == "" || lesson.Page().HasAnchor(target.Fragment))
	}
	switch dir, id := path.Split(target.Path); {
	case target.Path == "":
		return hasSection(here)
	case dir == "/lessons/":
		return hasSection(c.course.Lesson(id)) || c.course.Planned(id)
	case dir == "/exercises/":
		return c.course.Exercise(id) != nil
	case target.Path == "/glossary" && target.Fragment != "":
		return slices.ContainsFunc(c.glossary(), func(term course.Term) bool { return term.ID == target.Fragment })
	case id == "summary" && path.Dir(path.Dir(dir)) == "/tracks":
		return c.course.Track(path.Base(dir)) != nil
	}
	return slices.Contains([]string{"/", "/playground", "/glossary", "/search", "/progress"}, target.Path)
}
