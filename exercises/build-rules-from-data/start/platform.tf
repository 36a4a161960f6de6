(include aws.tf)

variable "partners" {
  type = map(object({
    port  = number
    cidrs = list(string)
  }))
  default = {
    bank    = { port = 443, cidrs = ["198.51.100.0/28", "198.51.100.64/28"] }
    courier = { port = 8443, cidrs = ["203.0.113.0/28"] }
  }
}
