package github

// These name the inner parts of State, so that the lab can convert them to and from their stored form.
type (
	RunState        = run
	JobState        = job
	TriggerState    = trigger
	CacheState      = cacheEntry
	ValueState      = value
	ProtectionState = protection
	RunnerState     = runnerSettings
)
