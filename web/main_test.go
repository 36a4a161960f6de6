package web_test

import (
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/worker"
)

func TestMain(m *testing.M) {
	worker.Main()
	m.Run()
}
