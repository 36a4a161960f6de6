package browsertest

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web"
)

// Site is the application on a loopback port, with real workers and a data folder of its own.
// The test binary's TestMain must call worker.Main.
type Site struct {
	// URL names Host, and has no final slash.
	URL string

	t         *testing.T
	course    *course.Course
	configure func(*web.Config)
	dir       string
	address   string
	stop      func()
}

// Course loads the course that a txtar file holds, in content/ and exercises/.
func Course(t *testing.T, path string) *course.Course {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	content, err := fs.Sub(files, "content")
	must(t, err)
	exercises, err := fs.Sub(files, "exercises")
	must(t, err)
	loaded, err := course.Load(course.Source{Content: content, Exercises: exercises})
	must(t, err)
	for _, problem := range loaded.Problems {
		t.Fatal(problem)
	}
	return loaded
}

// Serve starts a site that ends with the test. configure, unless nil, is called at every start, once the store is open.
func Serve(t *testing.T, served *course.Course, configure func(*web.Config)) *Site {
	t.Helper()
	site := &Site{t: t, course: served, configure: configure, dir: t.TempDir(), address: "127.0.0.1:0"}
	site.Start()
	t.Cleanup(site.Stop)
	return site
}

// Start starts a stopped site again, on the same port and data folder.
func (s *Site) Start() {
	s.t.Helper()
	listener, err := net.Listen("tcp", s.address)
	must(s.t, err)
	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	s.address = bound.String()
	s.URL = fmt.Sprintf("http://%s:%d", Host, bound.Port())
	config := web.Config{Course: func() *course.Course { return s.course }, Hosts: []string{Host}}
	config.Store, err = store.Open(s.dir)
	must(s.t, err)
	config.Pool, err = worker.New(worker.Options{Workers: 2, CPU: timeout, Wait: timeout})
	must(s.t, err)
	if s.configure != nil {
		s.configure(&config)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- web.New(config).Serve(ctx, listener, web.Site{Listening: bound}) }()
	s.stop = func() {
		cancel()
		must(s.t, <-ended)
		config.Pool.Close()
		must(s.t, config.Store.Close())
	}
}

// Stop ends the server and its workers, and closes the store.
func (s *Site) Stop() {
	if stop := s.stop; stop != nil {
		s.stop = nil
		stop()
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
