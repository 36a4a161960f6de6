//go:build unix

package upgrade

import (
	"os"
	"path/filepath"
	"testing"
)

// shownPlan is the file, beside the plan, that holds what the release's `show -json` made of it.
const shownPlan = "shown.txt"

const planCommon = `terraform {
  backend "local" {
    path = "custom.tfstate"
  }
}

provider "aws" {
  region = "us-east-1"
}

variable "secret" {
  sensitive = true
  default   = "first"
}

resource "aws_ssm_parameter" "secret" {
  name  = "/secret"
  type  = "SecureString"
  value = var.secret
}

resource "aws_ssm_parameter" "drifted" {
  name           = "/drifted"
  type           = "String"
  insecure_value = "configured"
}

resource "terraform_data" "replaced" {
  triggers_replace = var.secret

  lifecycle {
    create_before_destroy = true
  }
}

module "parts" {
  source   = "./part"
  for_each = toset(["a", "b"])
  text     = terraform_data.replaced.id
}

output "secret" {
  value     = var.secret
  sensitive = true
}
`

const planBefore = `resource "terraform_data" "old_name" {}
resource "terraform_data" "forgotten" {}
resource "terraform_data" "destroyed" { count = 2 }
`

const planAfter = `resource "terraform_data" "new_name" {}

moved {
  from = terraform_data.old_name
  to   = terraform_data.new_name
}

removed {
  from = terraform_data.forgotten

  lifecycle {
    destroy = false
  }
}

import {
  to = aws_ssm_parameter.imported
  id = "/imported"
}

resource "aws_ssm_parameter" "imported" {
  name  = "/imported"
  type  = "String"
  value = "outside"
}

data "aws_ssm_parameter" "later" {
  name       = "/secret"
  depends_on = [aws_ssm_parameter.secret]
}

check "replaced" {
  assert {
    condition     = terraform_data.replaced.id != ""
    error_message = "It has no id."
  }
}
`

const planModule = `variable "text" {}

resource "terraform_data" "part" {
  input = var.text
}
`

// recordPlan saves a plan with every kind of change. A plan file has a format of its own, which no lab's version covers.
func recordPlan(t *testing.T, r release) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "part"), 0o755))
	writeFile(t, filepath.Join(dir, "part", "main.tf"), planModule)
	writeFile(t, filepath.Join(dir, "main.tf"), planCommon)
	writeFile(t, filepath.Join(dir, "changing.tf"), planBefore)
	tfdojo(t, dir, "tf", "init")
	tfdojo(t, dir, "tf", "apply", "-auto-approve")
	sh(t, dir, "aws ssm put-parameter --name /imported --type String --value outside")
	sh(t, dir, "aws ssm put-parameter --name /drifted --value outside --overwrite")

	writeFile(t, filepath.Join(dir, "changing.tf"), planAfter)
	tfdojo(t, dir, "tf", "plan", "-var", "secret=second", "-out=tfplan")
	writeFile(t, filepath.Join(dir, shownPlan), tfdojo(t, dir, "tf", "show", "-json", "tfplan"))
	r.pack(t, planZip, dir)
}

func TestASavedPlanOpensWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		r.needs(t, planZip)
		dir := r.unpack(t, planZip)
		today := decode[any](t, tfdojo(t, dir, "tf", "show", "-json", "tfplan"))
		holds(t, "plan", today, decode[any](t, readFile(t, filepath.Join(dir, shownPlan))))

		says(t, tfdojo(t, dir, "tf", "apply", "tfplan"), "1 imported, 1 added, 4 changed, 3 destroyed")
		same(t, tfdojo(t, dir, "tf", "output", "-raw", "secret"), "second")
		says(t, tfdojo(t, dir, "tf", "plan", "-var", "secret=second"), "No changes.")
	})
}
