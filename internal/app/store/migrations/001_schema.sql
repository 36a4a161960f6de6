-- Times are Unix milliseconds, and 0 means never. Exercises and lessons are named by their permanent ids, with no
-- foreign key, so that a change to the course loses no progress.

-- +goose Up
CREATE TABLE rooms (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    code       TEXT NOT NULL UNIQUE,
    status     TEXT NOT NULL CHECK (status IN ('open', 'closed', 'archived')),
    settings   TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE learners (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    room_id       INTEGER REFERENCES rooms ON DELETE CASCADE,
    name          TEXT NOT NULL,
    name_key      TEXT,
    recovery_hash BLOB UNIQUE,
    joined_at     INTEGER NOT NULL,
    hand_at       INTEGER NOT NULL DEFAULT 0,
    hand_exercise TEXT NOT NULL DEFAULT '',
    hand_message  TEXT NOT NULL DEFAULT '',
    UNIQUE (room_id, name_key)
) STRICT;

-- Two kinds of learner have work but no name, and are in no class: the owner of the data folder, and assistants.
INSERT INTO learners (id, name, joined_at) VALUES (1, '', 0);
CREATE VIEW members AS SELECT * FROM learners WHERE name_key IS NOT NULL;

-- An assistant has a room; the instructor has none, and sees them all.
CREATE TABLE invitations (
    token_hash BLOB PRIMARY KEY,
    role       TEXT NOT NULL CHECK (role IN ('instructor', 'assistant')),
    room_id    INTEGER REFERENCES rooms ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    role       TEXT NOT NULL CHECK (role IN ('instructor', 'assistant', 'learner')),
    room_id    INTEGER REFERENCES rooms ON DELETE CASCADE,
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_learner ON sessions (learner_id);

CREATE TABLE drafts (
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    workspace  TEXT NOT NULL,
    revision   INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    files      TEXT NOT NULL,
    PRIMARY KEY (learner_id, workspace)
) STRICT;

CREATE TABLE snapshots (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    workspace  TEXT NOT NULL,
    reason     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    files      TEXT NOT NULL
) STRICT;
CREATE INDEX snapshots_by_workspace ON snapshots (learner_id, workspace, created_at);

CREATE TABLE attempts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    exercise   TEXT NOT NULL,
    status     TEXT NOT NULL,
    passed     INTEGER NOT NULL,
    checks     INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    verdict    TEXT NOT NULL,
    files      TEXT NOT NULL
) STRICT;
CREATE INDEX attempts_by_exercise ON attempts (learner_id, exercise, created_at);

-- One small row for each exercise begun, so that the board reads no attempts.
CREATE TABLE progress (
    learner_id      INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    exercise        TEXT NOT NULL,
    attempts        INTEGER NOT NULL,
    best            INTEGER NOT NULL,
    failing         TEXT NOT NULL,
    passed_at       INTEGER NOT NULL,
    advanced_at     INTEGER NOT NULL,
    active_at       INTEGER NOT NULL,
    solution_at     INTEGER NOT NULL,
    hints           TEXT NOT NULL,
    override        TEXT NOT NULL CHECK (override IN ('', 'passed', 'failed')),
    override_reason TEXT NOT NULL,
    PRIMARY KEY (learner_id, exercise)
) STRICT, WITHOUT ROWID;

CREATE TABLE lessons_read (
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    lesson     TEXT NOT NULL,
    read_at    INTEGER NOT NULL,
    PRIMARY KEY (learner_id, lesson)
) STRICT, WITHOUT ROWID;

CREATE TABLE labs (
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    workspace  TEXT NOT NULL,
    revision   INTEGER NOT NULL,
    history    TEXT NOT NULL,
    world      BLOB,
    PRIMARY KEY (learner_id, workspace)
) STRICT;

CREATE TABLE notes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    text       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    read_at    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX notes_by_learner ON notes (learner_id);
