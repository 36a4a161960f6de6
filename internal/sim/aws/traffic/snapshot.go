package traffic

// These name the inner parts of State, so that the lab can convert them to and from their stored form.
type (
	CountsState = counts
	PeriodState = period
)
