(include aws.tf)

(include ubuntu-ami.tf)

variable "title" {
  description = "The text on the front page"
  type        = string
  default     = "Team wiki"
}
