package hcp

// These name the inner parts of State, so that the lab can convert them to and from their stored form.
type (
	RunState           = run
	VariableState      = variable
	ConfigurationState = configuration
	VersionState       = stateVersion
	TaskServiceState   = taskService
)
