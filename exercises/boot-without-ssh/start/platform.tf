(include aws.tf)

(include ubuntu-ami.tf)

variable "notice" {
  description = "The text on the board"
  type        = string
  default     = "The canteen closes at three"
}
