variable "green_percent" {
  description = "The share of requests that goes to green"
  type        = number
  default     = 0
}

(include shop/weighted-listener.tf)
