terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
    archive = {
      source  = "hashicorp/archive"
      version = "~> 2.0"
    }
  }
}

(include aws-us-east-1.tf)

variable "distribution_id" {
  description = "The CloudFront distribution in front of the function"
  type        = string
}

variable "memory" {
  description = "The function's memory, in MB"
  type        = number
  default     = 128
}

resource "aws_iam_role" "prices" {
  name = "prices"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}
