//go:build unix

package upgrade

import (
	"regexp"
	"strings"
	"testing"
)

// eachLearner runs a test as the learner of each release's data folder.
func eachLearner(t *testing.T, test func(*testing.T, *visitor)) {
	eachRelease(t, func(t *testing.T, r release) {
		server := serve(t, r.unpack(t, dataZip))
		test(t, server.visit(t, nil))
	})
}

// table joins the columns of each line with one space.
func table(text string) string { return regexp.MustCompile(`[ \t]+`).ReplaceAllString(text, " ") }

func TestABootedServerStillServes(t *testing.T) { eachLearner(t, shipTheNewScript) }

func shipTheNewScript(t *testing.T, learner *visitor) {
	same(t, learner.run(bootScript, visitPage), "First\n")
	says(t, learner.run(bootScript, "terraform plan -var message=Second"), "No changes.")

	learner.edit(bootScript, "main.tf", "  tags = {", "  user_data_replace_on_change = true\n\n  tags = {")
	says(t, learner.run(bootScript, "terraform apply -auto-approve -var message=Third"), "1 added, 0 changed, 1 destroyed")
	same(t, learner.run(bootScript, visitPage), "Third\n")
	same(t, learner.grade(bootScript), "passed")
}

func TestTrafficStillFlows(t *testing.T) {
	eachLearner(t, func(t *testing.T, learner *visitor) {
		canary := []string{"1200 requests, 0 failed", "1.4.0 1080 90%", "1.5.0 120 10%"}
		says(t, table(learner.run(cutOver, "traffic status")), canary...)
		says(t, table(learner.run(cutOver, "traffic watch 60")), canary...)

		learner.edit(cutOver, "terraform.tfvars", "= 10", "= 100")
		says(t, learner.run(cutOver, "terraform apply -auto-approve"), "0 added, 1 changed, 0 destroyed")
		says(t, table(learner.run(cutOver, "traffic watch 60")), "1200 requests, 0 failed", "1.5.0 1200 100%")
	})
}

func TestAWaitingJobAppliesItsSavedPlan(t *testing.T) {
	eachLearner(t, func(t *testing.T, learner *visitor) {
		const live = "aws ssm get-parameter --name /production/checkout/build --query Parameter.Value --output text"
		says(t, learner.run(approval, "gh run list"), "waiting")
		says(t, learner.run(approval, "ci approve 1"), "1 added, 0 changed, 0 destroyed", "Run 1: success")
		same(t, learner.run(approval, live), "build-7\n")

		says(t, learner.run(approval, "ci run push", "ci approve 2"), "0 added, 1 changed, 0 destroyed")
		same(t, learner.run(approval, live), "untested\n")
	})
}

func TestQueuedRunsGoOnInOrder(t *testing.T) {
	eachLearner(t, func(t *testing.T, learner *visitor) {
		const statuses = "hcp runs orders | cut -f3 | xargs"
		same(t, learner.run(runQueue, statuses), "applied discarded planned pending\n")

		learner.run(runQueue, "hcp discard orders")
		says(t, learner.run(runQueue, "hcp confirm orders"), "terraform_data.alerts: Creation complete", "1 added, 0 changed, 0 destroyed")
		same(t, learner.run(runQueue, statuses), "applied discarded discarded applied\n")
		same(t, strings.Count(learner.run(runQueue, "hcp state-versions orders"), "serial"), 2)
		says(t, learner.run(runQueue, "hcp start orders --plan-only"), "2 -> 8")
	})
}

func TestThePlaygroundKeepsWhatItsConsoleMade(t *testing.T) {
	eachLearner(t, func(t *testing.T, learner *visitor) {
		same(t, learner.run(playground, `echo "$PWD $release $(printenv STAGE)"`), "/home/learner/work/site 2 test\n")
		same(t, learner.run(playground, "jq .port settings.json"), "8080\n")
		says(t, learner.run(playground, "cd ..", "terraform apply tfplan"), "0 added, 1 changed, 0 destroyed")
		same(t, learner.run(playground, "aws ssm get-parameter --name /page --query Parameter.Value --output text"), "<h1>Version 2</h1>\n")
		same(t, learner.draft(playground).Files["notes.txt"], "Apply tfplan next.\n")
	})
}

// A page that is open across an upgrade saves before any command has run.
func TestASaveKeepsWhatTheConsoleMade(t *testing.T) {
	eachLearner(t, func(t *testing.T, learner *visitor) {
		learner.edit(playground, "main.tf", `provider "aws"`, "# Edited later.\n"+`provider "aws"`)
		files := learner.run(playground, "cd ..", "cat index.html notes.txt site/settings.json")
		same(t, files, "<h1>Version 2</h1>\nApply tfplan next.\n{\"port\": 8080}\n")
		says(t, learner.run(playground, "mv later.tf.off later.tf", "terraform apply -auto-approve"), `page = "/page"`)
	})
}
