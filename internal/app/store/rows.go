package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// querier is the readers' pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// all reads a query's rows. columns gives the places within a T that a row is scanned into.
func all[T any](ctx context.Context, q querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	// Queries are short, and a cancellable one costs the driver two goroutines.
	rows, err := q.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var row, zero T
	places := columns(&row)
	found := []T{}
	for rows.Next() {
		row = zero
		if err := rows.Scan(places...); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// one reads a query's only row, or returns ErrNotFound.
func one[T any](ctx context.Context, q querier, columns func(*T) []any, query string, args ...any) (T, error) {
	var zero T
	found, err := all(ctx, q, columns, query, args...)
	if err != nil {
		return zero, err
	}
	if len(found) == 0 {
		return zero, ErrNotFound
	}
	return found[0], nil
}

// oneOrZero reads a query's only row, or returns the zero value.
func oneOrZero[T any](ctx context.Context, q querier, columns func(*T) []any, query string, args ...any) (T, error) {
	var zero T
	found, err := all(ctx, q, columns, query, args...)
	if len(found) == 0 {
		return zero, err
	}
	return found[0], nil
}

// scalar is the columns of a row that is one value.
func scalar[T any](v *T) []any { return []any{v} }

// millis is a time as a column: Unix milliseconds, with 0 for the zero time.
type millis struct{ t *time.Time }

func (m millis) Value() (driver.Value, error) {
	if m.t.IsZero() {
		return int64(0), nil
	}
	return m.t.UnixMilli(), nil
}

func (m millis) Scan(src any) error {
	n, ok := src.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", src)
	}
	if n != 0 {
		*m.t = time.UnixMilli(n).UTC()
	}
	return nil
}

// asJSON is a value as a column of JSON text.
type asJSON struct{ v any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.v)
	return string(text), err
}

func (j asJSON) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("JSON is stored as %T", src)
	}
	if text == "null" {
		return nil
	}
	return json.Unmarshal([]byte(text), j.v)
}
