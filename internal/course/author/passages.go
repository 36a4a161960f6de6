package author

import (
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/advice"
)

// minExplanation is the fewest words, beside the heading, that can give an error's cause and its remedy.
const minExplanation = 12

// checkPassages sees that each link to an error's explanation has something to lead to.
func (c *checker) checkPassages(lesson *course.Lesson) {
	passages := lesson.Page().Passages
	for _, heading := range lesson.Errors {
		passage, found := passages[heading]
		if !found {
			c.require(false, lesson.File, lesson.ErrorLine(heading),
				"no passage explains the error %q: write a paragraph that has **%s** with its cause and its remedy, "+
					"outside any question, code block or recap", heading, heading)
			continue
		}
		c.require(explains(passage, passages), lesson.File, passage.Line,
			"this passage only names the error %q: give its cause and its remedy here, or put **%s** in the paragraph that does",
			heading, heading)
	}
}

// explains reports whether a passage has enough words for all the errors that lead to it.
func explains(passage course.Passage, all map[string]course.Passage) bool {
	spare := len(strings.Fields(passage.Text))
	for heading, other := range all {
		if other.ID == passage.ID {
			spare -= len(strings.Fields(heading)) + minExplanation
		}
	}
	return spare >= 0
}

func (c *checker) checkAdvice(lesson *course.Lesson) {
	for id, section := range lesson.Advice {
		line := lesson.Line(id + ":")
		if !isAdviceRule(id) {
			c.reportf(lesson.File, line, "there is no advice rule %q", id)
		}
		if !lesson.Page().HasAnchor(section) {
			c.reportf(lesson.File, line, "this lesson has no heading #%s: give a heading's words in lower case, joined by hyphens", section)
		}
	}
}

func isAdviceRule(id string) bool {
	return slices.ContainsFunc(advice.Rules(), func(rule *advice.Rule) bool { return rule.ID == id })
}
