(include aws.tf)

module "shop" {
  source      = "../../modules/shop"
  environment = "prod"
}
