(include aws.tf)

variable "image" {
  description = "The name of the image to launch"
  type        = string
  default     = "payroll-1.0"
}

variable "subnet" {
  description = "The Name tag of the subnet to launch it in"
  type        = string
  default     = "apps"
}
