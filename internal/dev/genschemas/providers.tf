terraform {
  required_providers {
    aws       = { source = "hashicorp/aws", version = "6.46.0" }
    cloudinit = { source = "hashicorp/cloudinit", version = "2.4.0" }
    local     = { source = "hashicorp/local", version = "2.9.0" }
    null      = { source = "hashicorp/null", version = "3.3.0" }
    random    = { source = "hashicorp/random", version = "3.9.0" }
  }
}

# Brings in the built-in provider.
resource "terraform_data" "any" {}
