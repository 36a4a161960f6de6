package lab

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

const cachedConfig = `
provider "aws" { region = "us-east-1" }
variable "cidr" { default = "10.0.0.0/16" }
variable "token" {
  default   = "secret"
  sensitive = true
}
resource "aws_vpc" "main" { cidr_block = var.cidr }
resource "aws_security_group" "web" {
  vpc_id = aws_vpc.main.id
  ingress {
    from_port   = 80
    to_port     = 80
    protocol    = "tcp"
    cidr_blocks = [var.cidr]
  }
}
resource "random_password" "admin" { length = 12 }
module "note" {
  source   = "./note"
  for_each = toset(["a", "b"])
  text     = { token = var.token, ratio = 1 / 3, ids = toset([aws_vpc.main.id, each.key]) }
}
output "url" { value = "http://${aws_vpc.main.id}/" }
`

const cachedModule = `
variable "text" {}
resource "terraform_data" "note" { input = var.text }
`

// The scripts read again each kind of file that the cache holds, both unchanged and changed.
var cachedScripts = []string{
	"terraform init; terraform validate",
	"terraform plan -out=first; terraform show first; terraform show -json first",
	"terraform apply first; terraform show -json; terraform plan -detailed-exitcode",
	"terraform plan -var cidr=10.1.0.0/16 -out=second; terraform show -json second; terraform apply second",
	"terraform state mv aws_vpc.main aws_vpc.old; terraform taint random_password.admin; terraform apply -auto-approve",
	"sed -i s/80/443/ main.tf; terraform plan -out=third; terraform apply third; terraform output -json",
	"cp .terraform.lock.hcl kept; echo '{' >>.terraform.lock.hcl; terraform plan; mv kept .terraform.lock.hcl",
	"cp terraform.tfstate.backup terraform.tfstate; terraform plan; terraform destroy -auto-approve",
}

func TestNoResultDependsOnTheCache(t *testing.T) {
	transcript := func(cache command.Cache) []string {
		world := New()
		world.cache = cache
		if err := world.SetFiles(map[string]string{"main.tf": cachedConfig, "note/main.tf": cachedModule}); err != nil {
			t.Fatal(err)
		}
		var all []string
		for _, text := range cachedScripts {
			result := world.Run(Script{Text: text})
			stored, err := world.Encode()
			if err != nil || result.Halt != nil {
				t.Fatalf("%s: %v, %v", text, err, result.Halt)
			}
			all = append(all, result.Output, string(stored))
			world = world.Clone()
		}
		return all
	}
	if diff := cmp.Diff(transcript(command.Cache{}), transcript(command.NewCache())); diff != "" {
		t.Errorf("-without +with:\n%s", diff)
	}
}

func TestACloneReusesWhatWasParsedAndAddsNothingToItsOrigin(t *testing.T) {
	origin := New()
	validate := func(world *World, text string) any {
		if err := world.SetFiles(map[string]string{"main.tf": text}); err != nil {
			t.Fatal(err)
		}
		return world.Run(Script{Text: "terraform validate"}).Terraform[0].Config.Files["main.tf"]
	}
	if first := validate(origin, "# starter"); validate(origin.Clone(), "# starter") != first {
		t.Error("the clone parsed the file again")
	}
	if first := validate(origin.Clone(), "# answer"); validate(origin.Clone(), "# answer") == first {
		t.Error("one clone's file reached another")
	}
}
