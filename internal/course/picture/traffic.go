package picture

// Traffic shows who answered the clients' requests, since they started.
type Traffic struct {
	Origin
	Versions []string `json:"versions"`
	Periods  []Period `json:"periods"`
	Text     []string `json:"text"`
}

// Period is a stretch of time, in seconds from the start of the picture.
type Period struct {
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	// Served counts the requests that each of Traffic.Versions answered.
	Served []int `json:"served"`
	Failed int   `json:"failed"`
}
