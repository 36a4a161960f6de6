package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
)

// Role is what a session may do.
type Role string

// An instructor runs every room; an assistant helps the learners of one.
const (
	RoleInstructor Role = "instructor"
	RoleAssistant  Role = "assistant"
	RoleLearner    Role = "learner"
)

// Session is a signed-in browser. An instructor's has no room. Staff can try the exercises too, so every session has a learner.
type Session struct {
	Role    Role
	Room    RoomID
	Learner LearnerID
}

// hash is how tokens and recovery codes are stored. They are random, so they need no salt or stretching.
func hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func sessionColumns(s *Session) []any { return []any{&s.Role, &s.Room, &s.Learner} }

// StartSession signs a browser in and returns its token.
func (s *Store) StartSession(ctx context.Context, session Session) (string, error) {
	token := rand.Text()
	return token, s.write(ctx, func(tx txn) error { return tx.addSession(token, session) })
}

func (tx txn) addSession(token string, s Session) error {
	return tx.exec(`INSERT INTO sessions VALUES (?, ?, nullif(?, 0), ?, ?)`,
		hash(token), s.Role, s.Room, s.Learner, millis{&tx.now})
}

// Session returns the session of a token.
func (s *Store) Session(ctx context.Context, token string) (Session, error) {
	hashed := hash(token)
	return cached(s, sessionKey{string(hashed)}, func() (Session, error) {
		return one(ctx, s.readers, sessionColumns,
			`SELECT role, coalesce(room_id, 0), learner_id FROM sessions WHERE token_hash = ?`, hashed)
	})
}

// EndSession signs a browser out.
func (s *Store) EndSession(ctx context.Context, token string) error {
	return s.exec(ctx, `DELETE FROM sessions WHERE token_hash = ?`, hash(token))
}

// InviteInstructor returns a token that signs an instructor in once. Any earlier one stops working.
func (s *Store) InviteInstructor(ctx context.Context) (string, error) {
	token := rand.Text()
	return token, s.exec(ctx, `DELETE FROM invitations WHERE role = ?2; INSERT INTO invitations VALUES (?1, ?2, NULL)`,
		hash(token), RoleInstructor)
}

// InviteAssistant returns a token that signs one assistant of a room in, once.
func (s *Store) InviteAssistant(ctx context.Context, room RoomID) (string, error) {
	token := rand.Text()
	return token, s.exec(ctx, `INSERT INTO invitations VALUES (?, ?, ?)`, hash(token), RoleAssistant, room)
}

// DismissAssistants signs out a room's assistants and withdraws their invitations.
func (s *Store) DismissAssistants(ctx context.Context, room RoomID) error {
	return s.exec(ctx, `DELETE FROM invitations WHERE role = ?1 AND room_id = ?2; DELETE FROM sessions WHERE role = ?1 AND room_id = ?2`,
		RoleAssistant, room)
}

// AcceptInvitation uses up an invitation and returns the token of the session that it starts.
func (s *Store) AcceptInvitation(ctx context.Context, invitation string) (string, error) {
	token := rand.Text()
	return token, s.write(ctx, func(tx txn) error {
		session, err := one(ctx, tx, sessionColumns,
			`DELETE FROM invitations WHERE token_hash = ? RETURNING role, coalesce(room_id, 0), ?`, hash(invitation), Local)
		if err == nil && session.Role == RoleAssistant {
			session.Learner, err = one(ctx, tx, scalar[LearnerID],
				`INSERT INTO learners (room_id, name, joined_at) VALUES (?, '', ?) RETURNING id`, session.Room, millis{&tx.now})
		}
		if err != nil {
			return err
		}
		return tx.addSession(token, session)
	})
}
