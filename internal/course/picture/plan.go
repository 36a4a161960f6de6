package picture

// Plan is what Terraform meant to do.
type Plan struct {
	Origin
	// Changes are the first few, for a summary.
	Changes []Change `json:"changes"`
	// Diff is the plan as Terraform prints it, which is also its text equivalent.
	Diff string `json:"diff"`
	// Errors are why planning failed. Changes then holds at most a part of the plan.
	Errors []string `json:"errors,omitempty"`
}

// Change is the action planned for one resource instance.
type Change struct {
	Address string `json:"address"`
	Action  string `json:"action"`
	// Cause says why it is replaced, which a long diff can bury.
	Cause string `json:"cause,omitempty"`
}
