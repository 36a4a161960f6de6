package cli

import "github.com/alecthomas/kong"

// longHelp holds the help texts that do not fit in a struct tag, which cannot be wrapped. A tag names one as ${NAME}.
var longHelp = kong.Vars{
	"addr_help":        "Listen here. The default is port 8080 or the next free one, on loopback, or on every interface in a workshop.",
	"allow_host_help":  "Answer to this host name as well as to localhost. Anyone who can reach it shares your progress.",
	"data_help":        "Keep progress in this folder. The default is tfdojo in your configuration folder.",
	"downloads_help":   "Offer the release archives in this folder on the join page.",
	"expressions_help": "Evaluate these as conditions are. With none, show every step and the verdict.",
	"files_help":       "Files or folders. The default is all, except what Terraform and the tools generated.",
	"goal_help":        "The goal, by its number in the task or its id. The default is the first that is not met and has a hint left.",
	"public_url_help":  "The address that learners use, such as that of a reverse proxy.",
	"targets_help":     "Exercises, lessons or tracks to check, or a course's folder. The default is everything.",
	"tls_cert_help":    "Serve HTTPS with this PEM certificate.",
}
