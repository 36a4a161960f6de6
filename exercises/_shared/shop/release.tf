variable "release" {
  description = "The version of the shop to run"
  type        = string
  default     = "1.4.0"
}
