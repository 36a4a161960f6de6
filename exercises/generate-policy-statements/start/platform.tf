(include aws.tf)

variable "grants" {
  description = "What the job may use, by bucket name"
  type = map(object({
    prefix = string
    write  = optional(bool, false)
  }))
  default = {
    acme-orders  = { prefix = "daily/" }
    acme-reports = { prefix = "out/", write = true }
  }
}
