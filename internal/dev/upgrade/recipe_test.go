//go:build unix

package upgrade

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

var newRelease = flag.String("record", "", "make the -tfdojo build store a new folder of testdata, with this name")

const (
	visitPage  = "curl -sS $(terraform output -raw url)"
	ownComment = "# Mine: <&> é 学习"
	firstRoom  = "/teach/rooms/1"
)

// TestRecord leaves each story half told. The other tests carry them on.
func TestRecord(t *testing.T) {
	if *newRelease == "" {
		t.Skip("needs -record")
	}
	if !filepath.IsAbs(*binary) {
		t.Fatal("-record needs -tfdojo, the absolute path of the released build")
	}
	r := release(*newRelease)
	check(t, os.Mkdir(r.path(""), 0o755)) // Mkdir refuses a release that is already there.
	recordData(t, r)
	recordWorkshop(t, r)
	recordFolder(t, r)
	recordRegistry(t, r)
	recordPlan(t, r)
}

func recordData(t *testing.T, r release) {
	data := t.TempDir()
	server := serve(t, data)
	learner := server.visit(t, nil)
	learner.post(api+"/lessons/changing-user-data/read", nil)
	bootAServer(learner)
	startACanary(learner)
	leaveAJobWaiting(learner)
	learner.run(runQueue, "hcp discard orders")
	fillThePlayground(learner)

	consoles := object{}
	for _, workspace := range []string{bootScript, cutOver, approval, runQueue, playground} {
		consoles[workspace+"/console"] = decode[any](t, learner.get(workspace+"/console"))
	}
	writeFile(t, r.path(consolesFile), encode(t, consoles))
	writeFile(t, r.path(exportFile), learner.get(api+"/export"))
	server.stop(t)
	r.pack(t, dataZip, data)
}

// bootAServer leaves a server whose page is older than its user data, and a draft that does not yet pass.
func bootAServer(learner *visitor) {
	learner.edit(bootScript, "main.tf", "t3.micro", "t3.small")
	learner.post(bootScript+"/reset", nil)
	learner.edit(bootScript, "main.tf", `output "url"`, ownComment+"\n"+`output "url"`)
	same(learner.t, learner.grade(bootScript), "failed")
	learner.post(bootScript+"/hints", object{"check": "serves-new-message"})
	learner.post(bootScript+"/hints", object{"check": "serves-new-message"})
	learner.run(bootScript, "terraform init", "terraform apply -auto-approve -var message=First")
	learner.run(bootScript, "terraform apply -auto-approve -var message=Second")
	same(learner.t, learner.run(bootScript, visitPage), "First\n")
}

func startACanary(learner *visitor) {
	learner.edit(cutOver, "terraform.tfvars", "= false", "= true")
	learner.run(cutOver, "terraform apply -auto-approve", "sleep 300")
	learner.edit(cutOver, "terraform.tfvars", "= 0", "= 10")
	learner.run(cutOver, "terraform apply -auto-approve", "traffic reset", "traffic watch 60")
}

// leaveAJobWaiting publishes another build after the plan, so that only the saved plan gives build-7.
func leaveAJobWaiting(learner *visitor) {
	current := learner.draft(approval)
	solution := decode[draft](learner.t, learner.post(approval+"/solution", nil))
	current.Files = solution.Files
	learner.put(approval+"/draft", current)
	same(learner.t, learner.grade(approval), "passed")
	says(learner.t, learner.run(approval, "ci run push"), "Job apply: waiting")
	learner.run(approval, "aws ssm put-parameter --name /builds/checkout --value untested --overwrite")
}

func fillThePlayground(learner *visitor) {
	learner.post(playground+"/templates/empty/open", nil)
	learner.edit(playground, "main.tf", `provider "aws"`, `resource "aws_ssm_parameter" "page" {
  name           = "/page"
  type           = "String"
  insecure_value = trimspace(file("index.html"))
}

provider "aws"`)
	learner.run(playground,
		"echo '<h1>Version 1</h1>' > index.html",
		"terraform init",
		"terraform apply -auto-approve",
		"echo '<h1>Version 2</h1>' > index.html",
		"terraform plan -out=tfplan",
		"echo 'Apply tfplan next.' > notes.txt",
		`echo 'output "page" { value = "/page" }' > later.tf.off`,
		"mkdir site",
		"cd site",
		`echo '{"port": 8080}' > settings.json`,
		"release=2",
		"export STAGE=test",
	)
}

func recordWorkshop(t *testing.T, r release) {
	data := t.TempDir()
	server := serve(t, data, "--workshop")
	keys := roomKeys{Code: server.printed["Room code"]}
	link := regexp.MustCompile(`/teach/enter\?token=\w+`)

	instructor := server.visit(t, nil)
	instructor.get(link.FindString(server.printed["Instructor link"]))
	instructor.submit(firstRoom+"/agenda", url.Values{
		"lesson":   {"changing-user-data", "blue-green"},
		"exercise": {"ship-new-boot-script", "cut-over-to-green"},
	})
	instructor.submit(firstRoom+"/agenda/steps", url.Values{"title": {"Tea on the terrace"}, "minutes": {"15"}})
	instructor.submit(firstRoom+"/announce", url.Values{"text": {"Lunch is at noon."}})
	instructor.submit(firstRoom+"/solutions", url.Values{"solutions": {"withhold"}})
	keys.Instructor = instructor.cookies()
	keys.AssistantLink = link.FindString(instructor.submit(firstRoom+"/assistants", nil))

	first := server.visit(t, nil)
	first.post(api+"/join", object{"code": keys.Code, "name": "Learner 1"})
	bootAServer(first)
	first.put(api+"/room/hand", object{"exercise": "ship-new-boot-script", "message": "Why is the page old?"})
	instructor.submit(pageOf(instructor, "Learner 1")+"/note", url.Values{"text": {"Read the second plan."}})
	keys.Learner1 = first.cookies()

	second := server.visit(t, nil)
	joined := second.post(api+"/join", object{"code": keys.Code, "name": "Learner 2"})
	second.edit(bootScript, "main.tf", "status-page", "page-of-learner-2")
	instructor.submit(pageOf(instructor, "Learner 2")+"/override", url.Values{
		"exercise": {"ship-new-boot-script"}, "ruling": {"passed"}, "reason": {"Shown at the desk."},
	})
	keys.Learner2 = decode[struct {
		Code string `json:"recovery_code"`
	}](t, joined).Code

	writeFile(t, r.path(keysFile), encode(t, keys))
	server.stop(t)
	r.pack(t, workshopZip, data)
}

// pageOf finds the board's link to a learner.
func pageOf(staff *visitor, name string) string {
	staff.t.Helper()
	link := regexp.MustCompile(`href="(` + firstRoom + `/learners/\d+)[^>]*>(?:<bdi>)?` + name).FindStringSubmatch(staff.get(firstRoom))
	if link == nil {
		staff.t.Fatalf("the board has no link to %s", name)
	}
	return link[1]
}

const folderConfiguration = `terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region = "us-east-1"
}

data "aws_ami" "ubuntu" {
  most_recent = true
  owners      = ["099720109477"]
}

resource "aws_security_group" "web" {
  name = "web"

  ingress {
    from_port   = 80
    to_port     = 80
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }

  egress {
    from_port   = 0
    to_port     = 0
    protocol    = "-1"
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_instance" "web" {
  ami                         = data.aws_ami.ubuntu.id
  instance_type               = "t3.micro"
  vpc_security_group_ids      = [aws_security_group.web.id]
  user_data_replace_on_change = true

  user_data = <<-EOT
    #!/bin/bash
    apt-get update
    apt-get install -y nginx
    echo ${trimspace(file("message.txt"))} > /var/www/html/index.html
  EOT

  provisioner "local-exec" {
    command = "echo ${self.id} >> hosts.txt"
  }
}

output "id" {
  value = aws_instance.web.id
}

output "url" {
  value = "http://${aws_instance.web.public_ip}"
}
`

// recordFolder leaves lab copies of each kind: a new file, an edit of a real one, and a removal.
func recordFolder(t *testing.T, r release) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "main.tf"), folderConfiguration)
	writeFile(t, filepath.Join(dir, "message.txt"), "First\n")
	writeFile(t, filepath.Join(dir, "notes.txt"), "Written in an editor.\n")
	writeFile(t, filepath.Join(dir, "old.txt"), "Removed in the lab only.\n")
	tfdojo(t, dir, "tf", "init")
	tfdojo(t, dir, "tf", "apply", "-auto-approve")
	tfdojo(t, dir, "sh", "-c", "echo 'Added in the lab.' >> notes.txt; rm old.txt")
	tfdojo(t, dir, "tf", "plan", "-replace=aws_instance.web", "-out=tfplan")
	r.pack(t, folderZip, dir)
}
