terraform {
  (include aws-required-providers.tf)
}

variable "name" {
  type    = string
  default = "events"
}
