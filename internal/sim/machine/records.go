package machine

import (
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
)

// Records is what has been done to machines and outside services, oldest first. Times are in
// seconds since the lab began. An entry never changes once it is added.
type Records struct {
	Provisioners []ProvisionerRun `json:"provisioners"`
	// Requests are those of curl and wget, wherever they ran.
	Requests []Exchange `json:"requests"`
	// Sessions are the commands run on an instance by ssh, Ansible, Systems Manager or `machine run`.
	Sessions []Session `json:"sessions"`
	// Databases are by the database's identifier, and Vaults by host name or instance id.
	Databases map[string]Database `json:"databases"`
	Vaults    map[string]Vault    `json:"vaults"`
}

func (r Records) clone() Records {
	return Records{
		Provisioners: slices.Clip(r.Provisioners),
		Requests:     slices.Clip(r.Requests),
		Sessions:     slices.Clip(r.Sessions),
		Databases:    maps.Clone(r.Databases),
		Vaults:       maps.Clone(r.Vaults),
	}
}

// maxRecords is how many entries of each kind are kept.
const maxRecords = 2000

func appendLatest[T any](all []T, entry T, limit int) []T {
	dropped := max(0, len(all)+1-limit)
	return append(all[dropped:], entry)
}

const maxExcerpt = 4096

// Excerpt bounds a text that is kept in a record.
func Excerpt(text string) string { return text[:min(len(text), maxExcerpt)] }

// ProvisionerRun is one run of a provisioner.
type ProvisionerRun struct {
	Type    string `json:"type"`
	Address string `json:"address"`
	// When is "create" or "destroy".
	When string `json:"when"`
	// Command is the command, the script that was run, or the destination of an upload.
	Command string `json:"command"`
	Output  string `json:"output"`
	// Instance is the machine that was logged in to, as User, by way of Bastion.
	Instance string `json:"instance"`
	User     string `json:"user"`
	Bastion  string `json:"bastion"`
	// Protocol is "ssh", "winrm-http" or "winrm-https".
	Protocol string       `json:"protocol"`
	Failed   bool         `json:"failed"`
	Error    string       `json:"error"`
	Missing  network.Link `json:"missing"`
	Start    float64      `json:"start"`
	End      float64      `json:"end"`
}

// Exchange is one HTTP request and what came of it.
type Exchange struct {
	Time float64 `json:"time"`
	// From is the instance that asked, or "".
	From   string `json:"from"`
	Method string `json:"method"`
	URL    string `json:"url"`
	Host   string `json:"host"`
	Path   string `json:"path"`
	Data   string `json:"data"`
	// Status is 0 if there was no answer, and Missing then says why.
	Status   int          `json:"status"`
	Body     string       `json:"body"`
	Instance string       `json:"instance"`
	Missing  network.Link `json:"missing"`
}

// Session is one command run on an instance from outside.
type Session struct {
	// Via is "ssh", "scp", "ansible", "ssm" or "machine".
	Via      string `json:"via"`
	Instance string `json:"instance"`
	User     string `json:"user"`
	Command  string `json:"command"`
	Exit     int    `json:"exit"`
	// ID and Output are those of a Systems Manager command.
	ID     string  `json:"id"`
	Output string  `json:"output"`
	Time   float64 `json:"time"`
}

// Database is what Flyway has done to a database.
type Database struct {
	// Resource tells the database from an earlier one of the same name.
	Resource   string      `json:"resource"`
	Migrations []Migration `json:"migrations"`
	// Runs counts the runs of `flyway migrate` that connected.
	Runs int `json:"runs"`
}

// Migration is an applied SQL file.
type Migration struct {
	// Version is "" for a repeatable migration.
	Version  string `json:"version"`
	File     string `json:"file"`
	Checksum uint32 `json:"checksum"`
}

// Vault is a Vault server.
type Vault struct {
	Initialized bool `json:"initialized"`
	Sealed      bool `json:"sealed"`
	// Inits counts the attempts to initialise it, refused ones too.
	Inits     int      `json:"inits"`
	Keys      []string `json:"keys"`
	Threshold int      `json:"threshold"`
	RootToken string   `json:"root_token"`
	// Given holds the keys entered towards the next unseal.
	Given []string `json:"given"`
	// Boot is how often its machine had booted when it was unsealed.
	Boot int `json:"boot"`
}

// RecordProvisioner keeps a run.
func (f *Fleet) RecordProvisioner(run ProvisionerRun) {
	run.Command = Excerpt(run.Command)
	run.Output = Excerpt(run.Output)
	run.Error = Excerpt(run.Error)
	f.Provisioners = appendLatest(f.Provisioners, run, maxRecords)
}

// RecordSession keeps a session that has just ended, and takes up any cron job that it left.
func (f *Fleet) RecordSession(session Session) {
	session.Time = f.Seconds()
	session.Command = Excerpt(session.Command)
	session.Output = Excerpt(session.Output)
	f.Sessions = appendLatest(f.Sessions, session, maxRecords)
	if m := f.Machines[session.Instance]; m != nil {
		f.Guest(m).WatchCron()
	}
}

// SetDatabase stores a database's history.
func (f *Fleet) SetDatabase(identifier string, database Database) {
	put(&f.Databases, identifier, database)
}

// SetVault stores a Vault server.
func (f *Fleet) SetVault(name string, vault Vault) { put(&f.Vaults, name, vault) }
