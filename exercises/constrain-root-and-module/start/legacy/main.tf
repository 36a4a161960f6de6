# Another team's root, which has yet to move to version 6.
terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 5.82"
    }
  }
}

(include aws-us-east-1.tf)

module "invoices" {
  source = "../modules/queue"
  queue  = { name = "invoices", days = 14 }
}
