-- +goose Up

-- What a console shows beside its history: a waiting prompt, pictures, and whether it is a replay.
ALTER TABLE labs ADD COLUMN screen TEXT NOT NULL DEFAULT 'null';

-- The lab that a replay or an example took the place of.
CREATE TABLE earlier_labs (
    learner_id INTEGER NOT NULL REFERENCES learners ON DELETE CASCADE,
    workspace  TEXT NOT NULL,
    history    TEXT NOT NULL,
    world      BLOB,
    screen     TEXT NOT NULL,
    PRIMARY KEY (learner_id, workspace)
) STRICT;
