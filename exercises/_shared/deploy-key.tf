variable "key_file" {
  description = "The path of your private SSH key. Its public half lies beside it."
  type        = string
  default     = "~/.ssh/deploy"
}

resource "aws_key_pair" "deploy" {
  key_name   = "deploy"
  public_key = file("${var.key_file}.pub")
}
