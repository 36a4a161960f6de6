// Dist builds the release archives into dist/, with checksums and third-party notices.
// Run it from the top of the repository, after `npm ci` in web/client: `make dist`.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	version := flag.String("version", "dev", "the version that `tfdojo version` prints")
	all := []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	targets := flag.String("targets", strings.Join(all, " "), "the systems to build for")
	flag.Parse()
	if err := release(*version, strings.Fields(*targets)); err != nil {
		log.Fatal(err)
	}
}

func release(version string, targets []string) error {
	if err := errors.Join(os.RemoveAll("dist"), os.Mkdir("dist", 0o755)); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, target := range targets {
		system, processor, _ := strings.Cut(target, "/")
		name, archive, err := pack(version, system, processor)
		if err == nil {
			err = os.WriteFile(filepath.Join("dist", name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Printf("dist/%s  %.1f MB\n", name, float64(len(archive))/1e6)
	}
	return os.WriteFile("dist/SHA256SUMS", checksums.Bytes(), 0o644)
}

func pack(version, system, processor string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "tfdojo-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = fmt.Sprintf("tfdojo_%s_%s_%s", version, system, processor)
	if err := fill(filepath.Join(stage, name), version, []string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0"}); err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func fill(dir, version string, target []string) error {
	if err := os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o644)); err != nil {
			return err
		}
	}
	text, err := notices(target)
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "THIRD_PARTY_NOTICES.txt"), text, 0o644)); err != nil {
		return err
	}
	_, err = goTool(target, "build", "-trimpath", "-o", dir,
		"-ldflags=-s -w -X github.com/tfdojo/tfdojo/internal/app/cli.release="+version, "./cmd/tfdojo")
	return err
}

func goTool(env []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), env...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

func zipped(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	err := errors.Join(writer.AddFS(files), writer.Close())
	return archive.Bytes(), err
}

func tarred(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressor)
	err := errors.Join(writer.AddFS(files), writer.Close(), compressor.Close())
	return archive.Bytes(), err
}
