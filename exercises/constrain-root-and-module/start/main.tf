(include aws-us-east-1.tf)

module "orders" {
  source = "./modules/queue"
  queue  = { name = "orders" }
}
