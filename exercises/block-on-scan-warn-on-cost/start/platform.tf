(include tfe.tf)

resource "tfe_workspace" "production" {
  name              = "production"
  working_directory = "production"

  vcs_repo {
    identifier     = "acme/infrastructure"
    oauth_token_id = "ot-example"
  }
}

resource "tfe_organization_run_task" "scan" {
  name = "scan"
  url  = "https://scan.example.com/hook"
}

resource "tfe_organization_run_task" "cost" {
  name = "cost"
  url  = "https://cost.example.com/hook"
}
