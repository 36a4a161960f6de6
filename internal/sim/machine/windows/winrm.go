package windows

import (
	"slices"
	"strings"
)

// configure carries out a line that sets up WinRM, and reports whether it was one.
func (s session) configure(name string, words []string, line string) bool {
	has := func(parts ...string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
	}
	settings := &s.WinRM
	switch {
	case name == "net" && len(words) == 4 && has(" user ", "administrator"):
		settings.Password = words[3]
	case name == "winrm" && has("create", "https"), name == "new-item" && has("wsman:", "https"):
		settings.HTTPS = true
	case (name == "winrm" || name == "set-item") && has("service", "basic"):
		settings.Basic = has("true")
	case (name == "winrm" || name == "set-item") && has("service", "allowunencrypted"):
		settings.Unencrypted = has("true")
	case name == "netsh" && has("advfirewall"), name == "new-netfirewallrule":
		settings.HTTPOpen = settings.HTTPOpen || has("5985") || has("state off")
		settings.HTTPSOpen = settings.HTTPSOpen || has("5986") || has("state off")
	default:
		return changesNothing(name, line)
	}
	return true
}

// changesNothing reports whether a line is a usual step in setting up WinRM whose effect the lab takes for granted.
func changesNothing(name, line string) bool {
	if strings.Contains(line, "new-selfsignedcertificate") {
		return true
	}
	switch name {
	case "winrm", "enable-psremoting", "set-executionpolicy", "$erroractionpreference":
		return true
	case "set-item":
		return strings.Contains(line, "wsman:")
	case "net", "sc", "restart-service", "start-service", "stop-service", "set-service":
		return strings.Contains(line, "winrm")
	}
	return false
}
