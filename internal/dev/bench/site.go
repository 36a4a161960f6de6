package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// site is a running server.
type site struct {
	process       *exec.Cmd
	url, greeting string
}

func (b *benchmark) serve(flags ...string) (*site, error) {
	data, err := os.MkdirTemp(b.scratch, "data")
	if err != nil {
		return nil, err
	}
	args := append([]string{"serve", "--no-browser", "--addr", "127.0.0.1:0", "--data", data}, flags...)
	s := &site{process: exec.Command(b.tfdojo, args...)}
	s.process.Stderr = os.Stderr
	output, err := s.process.StdoutPipe()
	if err := errors.Join(err, s.process.Start()); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		s.greeting += lines.Text() + "\n"
		if strings.Contains(lines.Text(), "Ctrl+C") {
			s.url = "http://127.0.0.1:" + s.printed(`http://\S+:(\d+)`)
			return s, nil
		}
	}
	return nil, errors.Join(errors.New("the server did not start"), s.process.Wait())
}

func (s *site) printed(pattern string) string {
	return regexp.MustCompile(pattern).FindStringSubmatch(s.greeting)[1]
}

func (s *site) stop() {
	_ = s.process.Process.Signal(os.Interrupt) // it may have died, which the requests have shown
	_ = s.process.Wait()
}

// megabytes is the memory of the server and its workers, with shared pages counted once.
func (s *site) megabytes() float64 {
	ids := []string{strconv.Itoa(s.process.Process.Pid)}
	threads, _ := filepath.Glob("/proc/" + ids[0] + "/task/*/children")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread) // a thread or a worker may end meanwhile
		ids = append(ids, strings.Fields(string(children))...)
	}
	total := 0
	for _, id := range ids {
		summary, _ := os.ReadFile("/proc/" + id + "/smaps_rollup")
		if size := regexp.MustCompile(`(?m)^Pss:\s+(\d+)`).FindSubmatch(summary); size != nil {
			kibibytes, _ := strconv.Atoi(string(size[1]))
			total += kibibytes
		}
	}
	return float64(total) * 1024 / 1e6
}

// visitor is a browser, with its own cookies and connection.
type visitor struct {
	url    string
	client *http.Client
}

func (s *site) visitor() *visitor {
	jar, _ := cookiejar.New(nil) // it never fails
	return &visitor{s.url, &http.Client{Jar: jar, Transport: &http.Transport{}, Timeout: time.Minute}}
}

func (v *visitor) get(path string) ([]byte, error) { return v.send(http.MethodGet, path, nil, nil) }

func (v *visitor) send(method, path string, body []byte, header http.Header) ([]byte, error) {
	request, err := http.NewRequest(method, v.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header
	}
	response, err := v.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s %.200s", method, path, response.Status, answer)
	}
	return answer, err
}

func (v *visitor) api(method, path string, input, output any) error {
	body, err := json.Marshal(input)
	if err != nil {
		return err
	}
	answer, err := v.send(method, "/api/v1"+path, body, http.Header{"Content-Type": {"application/json"}})
	if err != nil || output == nil {
		return err
	}
	return json.Unmarshal(answer, output)
}
