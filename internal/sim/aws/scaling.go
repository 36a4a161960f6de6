package aws

// SettleCapacity checks an Auto Scaling group's sizes. A desired capacity that was not asked for
// moves to stay between the other two.
func SettleCapacity(group Attrs, asked bool) error {
	low := group.Int("min_size")
	high := group.Int("max_size")
	desired := group.Int("desired_capacity")
	if !asked {
		desired = min(max(desired, low), high)
	}
	if low < 0 || desired < low || desired > high {
		return Refuse("ValidationError",
			"Desired capacity:%d must be between the specified min size:%d and max size:%d", desired, low, high)
	}
	group.Set("desired_capacity", desired)
	return nil
}
