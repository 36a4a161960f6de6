package store

import (
	"context"
	"database/sql"
	"sync"
)

// statements runs a pool's queries, parsing each only once. Parsing costs more than most of them take to run.
type statements struct {
	*sql.DB
	byText sync.Map
}

func (s *statements) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if known, found := s.byText.Load(query); found {
		return known.(*sql.Stmt), nil
	}
	statement, err := s.PrepareContext(ctx, query) // it lasts as long as the pool
	if err == nil {
		s.byText.Store(query, statement)
	}
	return statement, err
}

// QueryContext implements querier.
func (s *statements) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := s.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

// transaction holds the writer's only connection, so the pool can prepare what it has not seen only afterwards.
type transaction struct {
	tx     *sql.Tx
	pool   *statements
	unseen []string
}

// statement is closed with the transaction.
func (t *transaction) statement(query string) (*sql.Stmt, error) {
	if known, found := t.pool.byText.Load(query); found {
		return t.tx.Stmt(known.(*sql.Stmt)), nil
	}
	t.unseen = append(t.unseen, query)
	return t.tx.Prepare(query)
}

// QueryContext implements querier.
func (t *transaction) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := t.statement(query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (t *transaction) exec(query string, args ...any) error {
	statement, err := t.statement(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

func (t *transaction) commit() error {
	err := t.tx.Commit()
	for _, query := range t.unseen {
		_, _ = t.pool.prepared(context.Background(), query) // a failure only means parsing it again
	}
	return err
}
