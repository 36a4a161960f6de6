package workshop

import "github.com/tfdojo/tfdojo/internal/app/store"

// Room is a room as it stood at one moment. It is never changed; see Workshop.Change.
type Room struct {
	store.Room
	lessons, exercises map[string]bool
}

func newRoom(stored store.Room) *Room {
	room := &Room{Room: stored, lessons: map[string]bool{}, exercises: map[string]bool{}}
	for _, step := range stored.Agenda {
		if !step.Released || step.Lesson == "" {
			continue
		}
		room.lessons[step.Lesson] = true
		for _, id := range step.Exercises {
			room.exercises[id] = true
		}
	}
	return room
}

// LessonReleased reports whether learners may open a lesson. Without an agenda the whole course is released.
func (r *Room) LessonReleased(id string) bool { return len(r.Agenda) == 0 || r.lessons[id] }

// ExerciseReleased reports whether learners may open an exercise.
func (r *Room) ExerciseReleased(id string) bool { return len(r.Agenda) == 0 || r.exercises[id] }
