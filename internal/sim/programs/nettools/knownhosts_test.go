package nettools_test

import (
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

const instance = `
resource "aws_key_pair" "deploy" { public_key = file("~/.ssh/id_ed25519.pub") }

resource "aws_security_group" "ssh" {
  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_instance" "web" {
  ami                    = "ami-12c6146b"
  instance_type          = "t3.micro"
  key_name               = aws_key_pair.deploy.key_name
  vpc_security_group_ids = [aws_security_group.ssh.id]
}

output "ip" { value = aws_instance.web.public_ip }
`

func TestAPersonIsAskedAboutANewHostUntilTheyAgree(t *testing.T) {
	world := lab.New()
	if err := world.SetFiles(map[string]string{"main.tf": instance}); err != nil {
		t.Fatal(err)
	}
	setup := world.Run(lab.Script{Text: "ssh-keygen -q && terraform init && terraform apply -auto-approve"})
	if setup.Exit != 0 {
		t.Fatal(setup.Output)
	}
	const login = "ssh ubuntu@$(terraform output -raw ip) whoami"
	for _, attempt := range []struct {
		answers []string
		want    string
	}{
		{[]string{"no"}, "(yes/no)? no\nHost key verification failed."},
		{[]string{"yes"}, "(yes/no)? yes\nubuntu\n"},
		{nil, "ubuntu\n"},
	} {
		got := world.Run(lab.Script{Text: login, Answers: attempt.answers, Terminal: true})
		if got.NeedsInput || !strings.Contains(got.Output, attempt.want) {
			t.Errorf("with the answers %q: %s", attempt.answers, got.Output)
		}
	}
}
