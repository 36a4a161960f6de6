variable "runner_cidr" {
  description = "The addresses from which Terraform runs"
  type        = string
  default     = "192.0.2.9/32"
}
