(include tfe.tf)

data "tfe_workspace" "network" {
  name = "network"
}
