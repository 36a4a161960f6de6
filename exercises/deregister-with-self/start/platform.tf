(include aws.tf)

(include ubuntu-ami.tf)

variable "monitor_url" {
  description = "The monitoring system of this environment"
  type        = string
  default     = "https://monitor.example.com"
}

variable "workers" {
  description = "The names of the workers"
  type        = set(string)
  default     = ["billing", "mail"]
}
