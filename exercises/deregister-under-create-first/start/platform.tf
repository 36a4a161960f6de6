(include aws.tf)

(include ubuntu-ami.tf)

variable "release" {
  description = "The version of the API to run"
  type        = string
  default     = "4.1"
}
