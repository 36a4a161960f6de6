terraform {
  (include aws-required-providers.tf)

  backend "s3" {
    bucket       = "acme-terraform-state"
    key          = "reports.tfstate"
    region       = "us-east-1"
    use_lockfile = true
  }
}

(include aws-us-east-1.tf)
