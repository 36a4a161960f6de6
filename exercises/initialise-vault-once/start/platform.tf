(include aws.tf)

variable "vault_addr" {
  description = "The address of this environment's Vault"
  type        = string
  default     = "https://vault.example.com:8200"
}

resource "aws_secretsmanager_secret" "vault_keys" {
  name = "vault-keys"
}
