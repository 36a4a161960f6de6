//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

const greetDraft = "/api/v1/exercises/greet/draft"

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// smallCourse unpacks the course of the server's tests.
func smallCourse(t testing.TB) string {
	dir := t.TempDir()
	sure(0, os.CopyFS(dir, sure(txtar.FS(sure(txtar.ParseFile("../../../web/testdata/server/course.txtar"))))))
	return dir
}

// running is a real `tfdojo serve`, in a process group of its own.
type running struct {
	*exec.Cmd
	url string
	// printed holds its "Name: value" lines.
	printed map[string]string
	stderr  bytes.Buffer
}

func serveCommand(data string, args ...string) *exec.Cmd {
	command := exec.Command("tfdojo", append([]string{"serve"}, args...)...)
	command.Env = append(os.Environ(), "TFDOJO_DATA="+data, "TFDOJO_NO_BROWSER=true", "TFDOJO_ADDR=127.0.0.1:0")
	return command
}

func launch(t testing.TB, command *exec.Cmd) *running {
	t.Helper()
	server := &running{Cmd: command, printed: map[string]string{}}
	command.Stderr = &server.stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lines := bufio.NewScanner(sure(command.StdoutPipe()))
	sure(0, command.Start())
	t.Cleanup(server.kill)
	for lines.Scan() {
		if url, found := strings.CutPrefix(lines.Text(), "tfdojo is running at "); found {
			server.url = url
		} else if name, value, found := strings.Cut(lines.Text(), ": "); found {
			server.printed[name] = value
		} else {
			return server
		}
	}
	t.Fatalf("the server ended with %v: %s", command.Wait(), &server.stderr)
	return nil
}

// kill ends the server alone, not its workers.
func (r *running) kill() {
	_ = r.Process.Kill() // It may have ended already.
	_ = r.Wait()
}

func newClient() *http.Client { return &http.Client{Jar: sure(cookiejar.New(nil))} }

// ask returns the status 0 if there was no whole answer.
func ask(client *http.Client, method, url string, body any) (status int, text string) {
	var payload io.Reader
	if body != nil {
		payload = bytes.NewReader(sure(json.Marshal(body)))
	}
	response, err := client.Do(sure(http.NewRequest(method, url, payload)))
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(answer)
}

func expect(t testing.TB, client *http.Client, method, url string, body any, status int, says string) {
	t.Helper()
	if got, text := ask(client, method, url, body); got != status || !strings.Contains(text, says) {
		t.Fatalf("%s %s answered %d, want %d with %q:\n%.1000s", method, url, got, status, says, text)
	}
}

func draftOf(revision int, text string) store.Draft {
	return store.Draft{Files: store.Files{"main.tf": text}, Revision: int64(revision)}
}

func TestServeRefusesInOneLine(t *testing.T) {
	data := t.TempDir()
	file := filepath.Join(t.TempDir(), "file")
	sure(0, os.WriteFile(file, nil, 0o600))
	first := launch(t, serveCommand(data))
	for says, command := range map[string]*exec.Cmd{
		"already serving the data folder": serveCommand(data),
		"address already in use":          serveCommand(t.TempDir(), "--addr", strings.TrimPrefix(first.url, "http://")),
		"cannot write to the data folder": serveCommand(filepath.Join(file, "data")),
		"missing port":                    serveCommand(t.TempDir(), "--addr", "8080"),
		"is not a course":                 serveCommand(t.TempDir(), "--course", data),
		"cannot use --tls-cert":           serveCommand(t.TempDir(), "--tls-cert", file, "--tls-key", file),
		"--public-url takes":              serveCommand(t.TempDir(), "--public-url", "dojo.example.test"),
		"nothing to back up":              exec.Command("tfdojo", "backup", file+".db", "--data", t.TempDir()),
		"no workshop has run":             exec.Command("tfdojo", "instructor-link", "--data", data),
	} {
		output, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != wrongUse || !bytes.Contains(output, []byte(says)) || bytes.Count(output, []byte("\n")) != 1 {
			t.Errorf("%v gave %v, want one line with %q:\n%s", command.Args, command.ProcessState, says, output)
		}
	}
	expect(t, newClient(), "GET", first.url+"/healthz", nil, 200, "ok")
}

func TestTakenDefaultPortGivesWayToAnother(t *testing.T) {
	var urls [2]string
	for i := range urls {
		command := exec.Command("tfdojo", "--no-browser", "--data", t.TempDir())
		urls[i] = launch(t, command).url
		expect(t, newClient(), "GET", urls[i]+"/healthz", nil, 200, "ok")
	}
	if urls[0] == urls[1] || !strings.HasPrefix(urls[1], "http://127.0.0.1:") {
		t.Errorf("got %v", urls)
	}
}

func TestWorkshopKeepsItsRoomAndItsInstructor(t *testing.T) {
	data := t.TempDir()
	instructor := newClient()
	first := launch(t, serveCommand(data, "--workshop"))
	code := first.printed["Room code"]
	expect(t, instructor, "GET", first.printed["Instructor link"], nil, 200, code)
	expect(t, newClient(), "GET", first.printed["Instructor link"], nil, 403, "works once")
	first.kill()

	second := launch(t, serveCommand(data, "--workshop"))
	if second.printed["Room code"] != code || len(code) != 6 {
		t.Errorf("the code was %q and is %q", code, second.printed["Room code"])
	}
	expect(t, instructor, "GET", second.url+"/teach", nil, 200, code)
	fresh := strings.Fields(string(sure(exec.Command("tfdojo", "instructor-link", "--data", data).Output())))[2]
	expect(t, newClient(), "GET", second.printed["Instructor link"], nil, 403, "works once")
	expect(t, newClient(), "GET", fresh, nil, 200, code)
	second.kill()
	if second.stderr.Len() > 0 {
		t.Errorf("the server logged: %s", &second.stderr)
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer lender.Close()
	certificate := lender.TLS.Certificates[0]
	file := filepath.Join(t.TempDir(), "both.pem")
	sure(0, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))})...), 0o600))
	server := launch(t, serveCommand(t.TempDir(), "--workshop", "--tls-cert", file, "--tls-key", file))
	client := newClient()
	trusting := lender.Client().Transport.(*http.Transport).TLSClientConfig
	client.Transport = &http.Transport{TLSClientConfig: trusting, ForceAttemptHTTP2: true}
	expect(t, client, "GET", server.printed["Instructor link"], nil, 200, "https://127.0.0.1:")
}

func TestCourseFolderIsReloaded(t *testing.T) {
	dir := smallCourse(t)
	server := launch(t, serveCommand(t.TempDir(), "--course", dir))
	expect(t, newClient(), "GET", server.url+"/api/v1/search?q=wombat", nil, 200, `"results":[]`)
	sure(0, os.WriteFile(filepath.Join(dir, "exercises/greet/task.md"), []byte("Greet the wombat.\n"), 0o600))
	eventually(t, "the edit is served", func() bool {
		_, text := ask(newClient(), "GET", server.url+"/api/v1/search?q=wombat", nil)
		return strings.Contains(text, "/exercises/greet")
	})
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", what)
		}
	}
}

func TestTerminationFinishesTheRequestUnderWay(t *testing.T) {
	data := t.TempDir()
	server := launch(t, serveCommand(data, "--course", smallCourse(t)))
	address := strings.TrimPrefix(server.url, "http://")
	body := `{"files": {"main.tf": "# sent while draining"}}`
	connection := sure(net.Dial("tcp", address))
	defer connection.Close()
	fmt.Fprintf(connection, "POST /api/v1/exercises/greet/check HTTP/1.1\r\nHost: localhost\r\n"+
		"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	replies := bufio.NewReader(connection)
	status := func() int {
		response, err := http.ReadResponse(replies, nil)
		sure(0, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	status() // "100 Continue" shows that the handler has begun.

	sure(0, server.Process.Signal(syscall.SIGTERM))
	eventually(t, "the server stops listening", func() bool {
		got, _ := ask(newClient(), "GET", server.url+"/healthz", nil)
		return got == 0
	})
	fmt.Fprint(connection, body)
	got := status()
	if err := server.Wait(); got != http.StatusOK || err != nil {
		t.Fatalf("the request got %d and the server ended with %v", got, err)
	}
	expect(t, newClient(), "GET", launch(t, serveCommand(data)).url+"/api/v1/export", nil, 200, "sent while draining")
}
