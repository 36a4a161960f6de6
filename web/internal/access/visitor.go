package access

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
)

const visitorKey = "visitor"

// Visitor is who is asking.
type Visitor struct {
	Learner store.Learner
	// Room is the room that the visitor has joined. It is nil for the single learner and for staff, who see everything.
	Room *workshop.Room
	// Staff is zero for anyone else.
	Staff store.Session
}

// VisitorOf returns whom the route's guard let through. It is zero on a route that needs no session.
func VisitorOf(c echo.Context) Visitor {
	visitor, _ := c.Get(visitorKey).(Visitor)
	return visitor
}

// SeesLesson reports whether the lesson is released to the visitor.
func (v Visitor) SeesLesson(id string) bool { return v.Room == nil || v.Room.LessonReleased(id) }

// SeesExercise reports whether the exercise is released to the visitor.
func (v Visitor) SeesExercise(id string) bool { return v.Room == nil || v.Room.ExerciseReleased(id) }

// MaySeeSolutions is false while the instructor withholds them.
func (v Visitor) MaySeeSolutions() bool { return v.Room == nil || !v.Room.WithholdSolutions }
