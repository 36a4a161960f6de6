package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const oneInstance = `provider "aws" {
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}

resource "aws_instance" "web" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
}
`

func (b *benchmark) write(folder string, files map[string]string) (string, error) {
	dir := filepath.Join(b.scratch, folder)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func (b *benchmark) command(dir string, args ...string) func() error {
	return func() error {
		process := exec.Command(args[0], args[1:]...)
		process.Dir = dir
		process.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + b.scratch, "TF_CLI_CONFIG_FILE=" + filepath.Join(b.reference, "cli.tfrc"),
			"CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true",
		}
		if output, err := process.CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", args, err, output)
		}
		return nil
	}
}

// terraform runs the real one where there is nothing but loopback.
func (b *benchmark) terraform(dir string, args ...string) func() error {
	program := filepath.Join(b.reference, "tools/bin/terraform")
	isolated := []string{"unshare", "-rn", "sh", "-c", `ip link set lo up && exec "$@"`, "-", program}
	return b.command(dir, append(isolated, args...)...)
}

func (b *benchmark) solutionFolder() (string, error) {
	exercise := b.course.Exercise(b.exercise)
	if exercise == nil {
		return "", fmt.Errorf("there is no exercise %q", b.exercise)
	}
	return b.write("solution", exercise.Solution())
}

func (b *benchmark) yardsticks() error {
	dir, err := b.write("instance", map[string]string{"main.tf": oneInstance})
	if err != nil {
		return err
	}
	if err := b.terraform(dir, "init")(); err != nil {
		return err
	}
	b.plan, err = median(3, b.terraform(dir, "plan"))
	if err != nil {
		return err
	}
	dir, err = b.solutionFolder()
	if err != nil {
		return err
	}
	b.tflint, err = median(21, b.command(dir, filepath.Join(b.reference, "tflint/bin/tflint"), "--force"))
	if err != nil {
		return err
	}
	report(row{work: "real `terraform plan`, one `aws_instance`", measured: millis(b.plan)})
	report(row{work: "tflint", measured: millis(b.tflint)})
	return nil
}

func (b *benchmark) check() error {
	dir, err := b.solutionFolder()
	if err != nil {
		return err
	}
	took, err := median(21, b.command(dir, b.tfdojo, "check", b.exercise, "."))
	report(row{
		work:     "`tfdojo check " + b.exercise + "`, whole process",
		measured: fmt.Sprintf("%s, %.2f of tflint", millis(took), ratio(took, b.tflint)),
		target:   "1 at most",
		met:      took <= b.tflint,
	})
	return err
}

func (b *benchmark) start() error {
	var times []time.Duration
	for range 11 {
		began := time.Now()
		site, err := b.serve()
		if err != nil {
			return err
		}
		_, err = site.visitor().get("/")
		times = append(times, time.Since(began))
		site.stop()
		if err != nil {
			return err
		}
	}
	took := percentile(times, 50)
	report(row{
		work:     "start to first page, new data folder",
		measured: fmt.Sprintf("%s, %.2f of tflint", millis(took), ratio(took, b.tflint)),
		target:   "3 at most",
		met:      took <= 3*b.tflint,
	})
	return nil
}
